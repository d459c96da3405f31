# Locomotion's answer to a Sense.
string level  # keyframe, kinematic or dynamic
Twist2[<=1] twist
JointCommand[<=1] joints
float64[<=12] limbs  # the joint angles at the cheaper levels, or none
