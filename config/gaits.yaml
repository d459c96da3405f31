# Timing that all three levels share. A leg's own phase is the gait's phase plus its offset. It
# touches down at 0 and lifts off at `duty`. A gait that is used from rest must have every foot down
# at its phase 0, where it starts and stops.
reference_height: 0.31     # m standing. Lengths scale with a robot's height, times with its root.

gaits:
  trot:
    period: 0.4            # s of one stride
    duty: 0.58             # share of the period that a foot is down
    offsets: [0.0, 0.5, 0.5, 0.0]    # phases of FL, FR, RL and RR
    swing_height: 0.06     # m by which a foot is lifted
    sweep: 0.22            # m that a planted foot may sweep back before the steps quicken
    top_pace: 1.6          # the most that the steps quicken by
  walk:
    period: 1.1
    duty: 0.84
    offsets: [0.545, 0.045, 0.795, 0.295]
    swing_height: 0.05
    sweep: 0.2
    top_pace: 1.7
    speeds: [0.0, 0.42]    # m/s. Outside this range the robot trots instead.
    sway: 0.035            # m that the trunk moves away from the side that steps
  run:
    period: 0.3
    duty: 0.38
    offsets: [0.0, 0.5, 0.5, 0.0]
    swing_height: 0.045
    sweep: 0.3
    top_pace: 1.4
    speeds: [1.0, 10.0]
  climb:
    period: 0.5
    duty: 0.6
    offsets: [0.0, 0.5, 0.5, 0.0]
    swing_height: 0.1
    sweep: 0.2
    top_pace: 1.3
    speeds: [0.0, 0.9]
