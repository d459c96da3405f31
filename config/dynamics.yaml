# The dynamic level. Nothing here depends on a robot's mass, and lengths marked "heights" are
# multiples of its standing height. Six-vectors are x, y, z, roll, pitch, yaw.
mpc:
  horizon: 0.36            # s
  longest_interval: 0.064  # s; intervals also end at every lift-off and touch-down
  replan_period: 0.04      # s, and at every lift-off and touch-down
  pose_weights: [30, 30, 300, 100, 100, 30]
  velocity_weights: [3, 3, 3, 0.3, 0.3, 0.5]
  force_weight: 0.01
  friction: 0.7            # assumed of the ground
  least_load: 0.02         # of the robot's weight, on each foot that is down
  most_load: 1.5
  disturbance_time: 0.8    # s in which an unknown load is learnt

reference:
  leash: 0.04              # m that the reference may lead the body by
  yaw_leash: 0.15          # rad
  acceleration_time: 0.08  # s over which changes in the wanted twist are smoothed
  anticipation: 0.15       # s for which they are expected to go on
  slope_time: 0.15         # s in which height and tilt follow the ground

stepping:
  least_speed: 0.005       # m/s and rad/s: a smaller wish means "stand"
  settled_speed: 0.12      # m/s, above which a robot that is stepping goes on
  balance_margin: 0.25     # heights that the capture point may leave the feet's middle by
  capture_gain: 0.6        # share of the capture point's offset that a foothold takes up
  reach: 0.75              # heights from a foot's standing place to its farthest foothold
  landing_depth: 0.003     # heights below the expected ground at which a swing ends

servo:                     # each joint's gains are these times its inertia
  frequency: 40.0          # rad/s, in swing
  damping_ratio: 0.7
  stance_damping: 0.5      # of the damping in swing; a leg that is down has no stiffness

estimator:
  correction_time: 0.1     # s in which the legs correct the IMU's velocity
  landing_time: 0.03       # s after touch-down for which a foot is not believed
  slip_speed: 0.25         # m/s of disagreement at which a foot counts half
  floor_tolerance: 0.015   # m: feet this near the floor's level are taken to be on it
  floor_time: 0.5          # s in which that corrects the height

fallen_tilt: 1.0           # rad, past which the legs go limp
fallen_height: 0.3         # heights of the trunk over its lowest foot, below which they do too
