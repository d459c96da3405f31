# What the head, the light and the grippers should do.
float64 pan    # rad to the left, from the depth sensor's mounting
float64 tilt   # rad downward
float64 light  # 0 to 1
bool[] grips   # for each leg, whether its gripper should be closed
