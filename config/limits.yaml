rates:                     # periods, s
  physics: 0.004           # s between steps of the physics
  control: 0.008           # s between commands to a robot at the dynamic level
  frame: 0.04              # s between frames: /clock, poses.csv and the cheaper levels
  reasoner: 0.12           # s between the reasoner's looks at its claim, peers and scan
  job: 0.08                # s that a search takes on the stage, in simulated time

motion:                    # the same at every level, so that a plan made at one holds at another
  cruise_speed: 0.6        # m/s, of a robot that has no `speed`
  crab_speed: 0.4          # m/s, sideways or backwards
  acceleration: 1.0        # m/s^2 at most, in speeding up and in braking
  yaw_rate: 1.5            # rad/s at most
  yaw_acceleration: 4.0    # rad/s^2 at most
