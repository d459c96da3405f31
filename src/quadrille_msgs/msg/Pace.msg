# Multiplies a robot's speed, within its limits.
float64 factor
