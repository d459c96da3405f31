# Where a child frame stands in its parent.
float64 x    # m
float64 y    # m
float64 yaw  # rad
