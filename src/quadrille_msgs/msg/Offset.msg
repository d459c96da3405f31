# Where the trunk is, in the frame that it would have if it just stood or walked there.
float64 x
float64 y
float64 z
float64 roll
float64 pitch
float64 yaw
