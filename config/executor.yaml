status_period: 0.5         # s between reports while nothing changes
still_speed: 0.05          # m/s; slower than this is standing still
still_yaw_rate: 0.15       # rad/s
patience: 10.0             # s for which a running order waits for a robot that cannot walk
longest_queue: 1000        # orders; more are refused
remembered_orders: 1000    # ended orders whose ids are known, so that a repeat is not run again

navigator:
  tolerance: 0.1           # m and rad from the goal
  corrections: 2           # further tries, when the robot finds that it is not at the goal
