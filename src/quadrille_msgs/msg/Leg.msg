uint8 PATH_COLUMNS=2
string robot
float64[] path  # rows of x and y
Wait[] waits
