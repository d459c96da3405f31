# One member's account of itself, in a script or a group.
Address address
string show
string robot
float64 stamp      # on its own clock
int64 rulings_heard
Pose2 pose
float64 speed
float64 progress   # s of its part that it has played
float64 top_speed
float64 radius     # m, of its turning circle and the guard's tolerance
int64[] answers    # open questions that it has an answer to
bool finished
string failure
float64[] lags     # from the conductor: for each of the cast, the least age of a pulse when heard
Ruling[] rulings   # from the conductor
