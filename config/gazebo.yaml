start_timeout: 180.0       # s of wall time for Gazebo and the stage to find each other
step_timeout: 60.0         # s of wall time with no answer, after which Gazebo counts as hung

foot_friction: 1.5         # of a foot; a contact takes the lower of its two surfaces' figures
shell_friction: 0.4        # friction of the rest of a robot
wall_height: 1.0           # m, of a map's or a floor's walls
wall_thickness: 0.2        # m, round a `floor`
scenery_reach: 0.9         # m: floor, walls and obstacles are in the physics when a body is this near
scenery_slack: 0.2         # m that a body may move before the scenery near it is looked at again

noise:                     # standard deviations of one reading, unless said otherwise
  tilt: 0.002              # rad, of the IMU's roll and pitch
  yaw_drift: 0.0005        # rad after one second, as a random walk
  gyroscope: 0.01          # rad/s, of a reading
  gyroscope_bias: 0.001    # rad/s, drawn once for each robot
  accelerometer: 0.1       # m/s^2, of a reading
  accelerometer_bias: 0.02 # m/s^2, drawn once for each robot
  joint_position: 0.0005   # rad, of a reading
  joint_velocity: 0.05     # rad/s, of a reading
  joint_effort: 0.1        # N m, of a reading
