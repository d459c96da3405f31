# A trunk's velocity in its own frame: x is forward and y is left.
float64 vx        # m/s
float64 vy        # m/s
float64 yaw_rate  # rad/s
