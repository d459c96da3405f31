uint8 PATH_COLUMNS=2
string robot
float64[] path  # rows of x and y
Wait[] waits
float64 time    # s into the plan at which it is expected to end
