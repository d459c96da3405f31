# The control switches, as the sophistication rules have set them.
string level
bool limbs        # false out of sight, where they are not computed
float64 interest  # the camera moves toward the robot with the most
