# Locomotion's answer to a Sense.
string level  # keyframe, kinematic or dynamic
Twist2[<=1] twist
JointCommand[<=1] joints
float64[<=12] limbs  # the joint angles at the cheaper levels, or none
Offset[<=1] trunk
Extras[<=1] extras
Switches[<=1] switches  # from a robot on auto
Gaze[<=1] gaze  # once for each frame that the depth sensor is to take
