# The last beacon heard from a neighbour, which acknowledges the claim in it.
string robot
int64 boot
int64 sequence
