# Routes, traffic and the guard. docs/traffic.md explains how these fit together.

tracking:                    # following a trajectory
  acceleration: 0.8          # m/s^2 that trajectories plan with; the rest corrects errors
  braking: 0.8               # m/s^2 with which a robot stops at the end of its permit
  headroom: 0.93             # share of the crab speed and the yaw rate that trajectories use
  position_gain: 1.8         # 1/s: speed of correction for each metre off the reference
  yaw_gain: 3.0              # 1/s: rate of correction for each radian off it
  lag: 0.07                  # m behind its reference at which a robot makes the reference wait
  rest_error: 0.035          # m and rad within which a standing robot stops correcting
  astray: 0.15               # m off its reference beyond which a robot plans from where it is
  spare_speed: 0.15          # m/s that a robot is taken to gain while a search runs

routes:                      # searching for a way alone
  spacing: 0.3               # m between the nodes of the roadmap
  wall_margin: 0.08          # m beyond the turning circle, where a robot may turn freely
  comfort_margin: 0.17       # m beyond the turning circle, kept wherever there is room
  squeeze_margin: 0.05       # m between the footprint and a wall, in a passage too narrow to turn in
  narrow_cost: 6.0           # of a metre in a narrow passage, against 1 for open floor
  narrow_speed: 0.3          # m/s in a narrow passage
  unfamiliar_cost: 1.06      # of a metre that this robot has not travelled before, against 1
  rough_cost: 1.6            # of a metre of rough ground, or of a step up or across, against 1
  climb_cost: 4.0            # extra energy of a metre of height on a ramp, in metres of open floor

guard:                       # keeping robots apart
  gap: 0.15                  # m between footprints
  docking_gap: 0.06          # m between two robots that both consent
  docking_speed: 0.08        # m/s, once they are nearer than the usual gap
  tolerance:                 # m by which a robot may stray from its claim, by level
    keyframe: 0.04           # m of straying at the key-frame level
    kinematic: 0.04          # m of straying at the kinematic level
    dynamic: 0.08            # m of straying under dynamics
  lookahead: 1.3             # s of travel claimed beyond the stopping distance
  latest_message: 1.0        # s: the delay allowed for, before a peer is near enough to be asked
  silence: 2.5               # s unheard after which a peer is lost
  creep_speed: 0.15          # m/s, right beside a body that is not heard
  wary_speed: 0.5            # m/s, while a lost peer has not been seen
  wary_time: 30.0            # s for which the wary speed lasts, if other peers are still heard
  reaction: 0.3              # s from seeing to braking
  overlap: 0.05              # m within the gap at which two held claims count as one place
  already_close: 0.02        # m within turning distance of a peer, after which only footprints count

scans:                       # the guard's reading of the range sensor. A stranger is an unheard body
  last_resort: 0.12          # m nearer than which no sensed body is approached, whoever owns it
  sensed_margin: 0.06        # m kept beyond the gap from a stranger, for what lies between its returns
  slide: 0.005               # m nearer that a robot may come while sliding past a return
  no_slide: 0.04             # m beyond the gap within which it may not slide nearer
  spare: 0.15                # m beyond the gap left by two robots that each stop in half of the rest
  watched: 2.35              # m beyond the gap and two stopping distances within which strangers count
  beside: 1.15               # m beyond the gap, from the robot's centre, that is right beside it
  listening: 1.5             # s for which it stands to hear from a stranger that turns up beside it
  explained: 0.25            # m beyond a heard peer's turning circle within which a return is that peer
  match: 0.08                # m from a footprint within which a return is on it
  sure: 4                    # returns on one footprint that show a lost peer to be there
  fringe: 1.0                # m at the end of the sensor's range in which nothing counts as seen empty
  cell: 0.25                 # m: a stranger is remembered as one point in each cell of this side
  settling: 1.0              # s for which a stranger stands before routes go round it
  largest_robot: 0.9         # m across: a longer chain of returns that stays put is a wall
  link: 0.08                 # m between two returns of one chain, at no range
  link_growth: 0.04          # m more between them for each metre of range
  moved: 0.12                # m into space that was seen empty at which a return shows motion
  still: 5.0                 # s without motion after which a body may be taken for a wall

people:                      # and vehicles. rules/people.rules chooses what to do beyond this
  space: 0.3                 # m round someone, within which a robot comes no nearer
  speed: 1.5                 # m/s at which anyone may set off toward a robot, at any moment
  reaction: 0.2              # s from a step of theirs to the robot's braking
  creep_speed: 0.08          # m/s to which a robot has slowed before someone is within that space
  radius: 0.25               # m of the round outline by which a person who stands is known
  roundness: 0.016           # m by which returns may stray from that circle, root mean square
  link: 0.12                 # m between two returns on one body, at no range
  sweep_period: 0.48         # s between looks for people far off, while nothing unmapped is near
  heeded: 4.0                # m within which routes go round someone who stands
  horizon: 5.0               # s ahead for which people are taken to keep their velocity
  memory: 120.0              # s for which one who stands out of sight is remembered

sharing:                     # news of unmapped obstacles
  memory: 600.0              # s for which a report is heeded and passed on; 0 shares nothing
  repeat_period: 5.0         # s between repeats of unchanged news
  most_reports: 200          # in one message: the newest

radio:                       # beacons
  neighbourhood: 20.0        # m; a peer that falls silent farther off has merely left
  busy_period: 0.24          # s between beacons while a peer is near enough to need answers
  quiet_period: 0.48         # s between beacons with no peer that near, or if it and they are all parked

negotiation:                 # settling who goes first
  horizon: 15.0              # s: the δt of the collision-course test
  route_horizon: 45.0        # s of timed route in a beacon
  time_margin: 0.9           # s kept before and after a peer when planning
  conflict_margin: 0.2       # s within which two routes conflict
  slack: 0.09                # m kept beyond the guard's distance when planning
  validity: 3.0              # s for which a right of way holds
  longest_detour: 90.0       # s by which giving way may delay a robot, at most
  disturbance: 12.0          # s charged to a revision that others must then make room for
  near_completion: 0.8       # share of the way after which a robot is near completion
  review_period: 2.0         # s between looks for a better route, while giving way
  patience: 15.0             # s that an order waits for a stopped or lost robot to clear the way
  busy_patience: 120.0       # s that it waits for one that is at work there
  zone_patience: 900.0       # s within which a closed zone must be due to reopen, for it to wait

passing:                     # two robots abreast in a corridor
  speed: 0.6                 # m/s at most, in a lane that leaves no room to turn
  sway: 0.06                 # m kept between the two beyond the guard's gap, for errors of heading
  overtaking: 1.3            # times a peer's speed from which a robot overtakes it

knots:                       # joint plans, for robots that are stuck
  stall: 5.0                 # s held by the guard before a robot calls a knot
  revisions: 8               # revisions with no progress after which a robot calls a knot
  dithering: 8.0             # s that those revisions must have taken, at least
  reach: [2.5, 6.0, 20.0]    # m within which robots are drawn in, at the first, second and later tries
  most_members: 32           # robots in one knot, at most
  effort: 150000000          # roadmap nodes that one search may visit

crowds:                      # rolling plans, for many robots at once
  least_members: 8           # robots within reach that make a crowd
  reach: 10.0                # m within which they are counted
  delay: 4.0                 # s that giving way in a crowd must cost, for a robot to ask for a plan
  most_members: 256          # robots in one plan, at most
  horizon: 90.0              # s that a plan looks ahead
  renewal: 15.0              # s after which a plan that ends short of a goal is made again
  disturbance: 45.0          # s charged to a plan for each parked robot that it moves
  patience: 90.0             # s with no progress after which a robot calls a knot instead
  effort: 50000              # steps of search for each travelling member
