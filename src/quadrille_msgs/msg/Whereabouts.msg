# Of two accounts of an object, the one with the higher version holds.
string name
int64 version
Pose2 at
float64 z
float64 swing
string support
bool inside
string carrier
string limb
bool missing
