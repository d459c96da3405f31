# Timing that all three levels share. A leg's own phase is the gait's phase plus its offset. It
# touches down at 0 and lifts off at `duty`. Every foot must be down at the gait's phase 0, where
# it starts and stops.
reference_height: 0.31     # m standing. Lengths scale with a robot's height, times with its root.

gaits:
  trot:
    period: 0.4            # s
    duty: 0.6              # share of the period that a foot is down
    offsets: [0.0, 0.5, 0.5, 0.0]    # FL, FR, RL, RR
    swing_height: 0.06     # m
    sweep: 0.22            # m that a planted foot may sweep back before the steps quicken
    top_pace: 1.6          # the most that they quicken by
  walk:
    period: 0.8
    duty: 0.8
    offsets: [0.5, 0.0, 0.75, 0.25]
    swing_height: 0.05
    sweep: 0.2
    top_pace: 2.0
