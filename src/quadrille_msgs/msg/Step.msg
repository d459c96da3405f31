# From the stage to one robot. The stage goes on once it has the Answer with the same number.
int64 number
int64 boot    # which start of the robot's software this is meant for
float64 time  # s, simulated
bool halt     # that software is to die, without an answer
Mail mail
