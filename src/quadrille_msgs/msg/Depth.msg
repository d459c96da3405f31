# One frame of the depth sensor.
Gaze gaze
float64[] depths  # m along the optical axis, row by row from the top left; 0 is no return
