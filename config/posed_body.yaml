# The simulated body of the key-frame and kinematic levels.
drift:                     # standard deviations of each body's own lasting odometry errors
  distance: 0.0015         # share of the distance walked
  turn: 0.0015             # share of the angle turned
  veer: 0.0004             # rad for each metre
ride:
  lag: 0.1                 # s: time constant with which the trunk follows the ground
  climb_rate: 2.0          # m/s at most, at which the trunk follows the ground
  tilt: 0.6                # rad at most, by which the trunk tilts with the ground
push:
  duration: 0.1            # s over which an impulse arrives
  recovery: 3.0            # m/s^2 at which the legs absorb a push
  top_speed: 1.5           # m/s that a push can add
