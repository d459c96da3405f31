friction: 0.8     # of the floor, and of an obstacle that states none
tile: 0.2         # m: rough ground is level tiles of about this side, each of a random height

passable:         # what a robot can cross, at every level. A leg is its thigh and calf together
  step: 0.48      # legs: the highest step, and the greatest rise of stairs; never over 0.25 m
  gap: 0.6        # legs: the widest gap; never over 0.4 m
  rough: 0.3      # legs: the highest bumps
  tread: 0.24     # m: the shortest tread of stairs
  side: 0.12      # m of a flight to spare, on each side of the footprint
  slope: 0.55     # rad: the steepest ramp
  grip: 0.785     # rad of slope for each unit of friction, which leaves a margin against slipping

stairs:
  least_rise: 0.06  # m: lower steps make no flight, unless they are steeper than a ramp may be
  most_tread: 0.6   # m: longer steps make no flight
  approach: 0.25    # m from its footprint to the nearest riser, where a robot lines up
  bay: 1.3          # m before there, where it waits for its turn
  speed: 0.4        # m/s on a flight
  steep: 0.35       # rad: a steeper ramp is also taken straight up or down
