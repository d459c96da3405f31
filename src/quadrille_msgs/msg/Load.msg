# The objects that the robot carries, by name.
string[] held  # by each leg's gripper; empty for nothing
string[] tray
float64 mass   # kg, in all
