float64[4] orientation       # quaternion x, y, z, w of the trunk, with a drifting yaw
float64[3] angular_velocity  # rad/s, trunk frame
float64[3] acceleration      # m/s^2, trunk frame, with gravity's reaction
