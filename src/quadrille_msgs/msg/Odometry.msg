# From a body that takes a trunk velocity.
Pose2 odom_from_trunk
Twist2 twist
