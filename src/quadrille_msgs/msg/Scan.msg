# What the range sensor sees all round, less what the map explains.
uint8 POINTS_COLUMNS=2
float64[] points  # rows of x and y, trunk frame
float64 range     # m to which free space is known
