# An arrow of a semantic net.
string predicate
string role
string target
bool nested  # whether the target is a predicate of the same net
