top_speed: 3.0             # m/s, of a robot that has no `speed`
motor_share: 0.9           # of a joint's top speed, that carrying a foot forward may take

localiser:                 # standard deviations, but for the first two
  blend: 0.25              # s: time constant with which a fix's correction is let in
  gate: 8.0                # a fix this many deviations off means that the robot was moved
  start: {position: 0.004, yaw: 0.003}    # m and rad, of a start that the scenario gives
  fix: {position: 0.02, yaw: 0.0175}  # m and rad, of a fix
  posed:                   # odometry of a body that takes a trunk velocity
    scale: 0.002           # lasting error, as a share of the distance
    scale_change: 0.0001   # change of the lasting error over a metre
    metre: {position: 0.001, yaw: 0.0015}     # random error over a metre or a radian
    second: {position: 0.0002, yaw: 0.0001}   # random error over a second
  dynamic:                 # leg odometry and a gyroscope
    scale: 0.04
    scale_change: 0.006
    metre: {position: 0.012, yaw: 0.005}  # random error over a metre or a radian
    second: {position: 0.003, yaw: 0.004}  # random error over a second
