# One turn of a level lidar over the trunk's centre, with the fields of sensor_msgs/LaserScan.
float64 angle_min        # rad, of the first ray, to the left of straight ahead
float64 angle_increment  # rad between rays
float64[] ranges         # m; range_max where a ray met nothing
float64 range_max        # m
