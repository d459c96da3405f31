# The simulated lidar, which feeds the guard. `ranging` in hardware.yaml filters what it sees.
range: 8.0                 # m beyond which a ray returns nothing
noise: 0.01                # m, the standard deviation of each range
rays: 360                  # in one turn, evenly spaced
height: 0.1                # m of its level plane over the trunk's centre
