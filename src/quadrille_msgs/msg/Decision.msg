# A rule's firing, or what the software decided by itself.
float64 t  # s on the robot's clock
string robot
string ruleset
string rule
string action
diagnostic_msgs/KeyValue[] facts  # each value is JSON
string[] peers
string file
int64 line
