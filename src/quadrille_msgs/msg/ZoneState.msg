# The highest version wins, and closed wins a tie.
string zone
bool closed
int64 version
