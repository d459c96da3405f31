# A leg may start once this robot has walked that many of its own.
string robot
int64 legs
