# From a body that takes a trunk velocity.
Pose2 odom_from_trunk
Twist2 twist
float64 z  # m, of the trunk over the floor
float64 roll
float64 pitch
Offset offset  # the part of that pose which is Actuation.trunk
