# Turns the sensor head, which takes one frame when it gets there.
float64 pan   # rad to the left
float64 tilt  # rad downward from the sensor's mounting
int64 columns
int64 rows
float64 zoom  # 2 crops the frame to the middle half of its width and height
