# One frame of the depth sensor.
uint8 POINTS_COLUMNS=3
float64[] points   # rows of x, y and z, trunk frame
float64[3] origin  # of the sensor, trunk frame
float64 pan        # rad, of the head when the frame was taken
float64 tilt
