# What a robot has found out about objects, and what it wants of its partners.
Address address
string robot
int64 boot
int64 sequence
Whereabouts[] things
Deal[] deals
