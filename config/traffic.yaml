# Routes, traffic and the guard. docs/traffic.md explains how these fit together.

tracking:                    # following a trajectory
  acceleration: 0.8          # m/s^2 that trajectories plan with; the rest corrects errors
  braking: 0.8               # m/s^2
  headroom: 0.93             # share of the crab speed and the yaw rate that trajectories use
  position_gain: 1.8         # 1/s
  yaw_gain: 3.0              # 1/s
  lag: 0.07                  # m behind its reference at which a robot makes the reference wait
  rest_error: 0.035          # m and rad within which a standing robot stops correcting

routes:
  spacing: 0.3               # m between the nodes of the roadmap
  wall_margin: 0.08          # m beyond the turning circle, where a robot may turn freely
  comfort_margin: 0.17       # m beyond the turning circle, kept wherever there is room
  squeeze_margin: 0.05       # m between the footprint and a wall, in a passage too narrow to turn in
  narrow_cost: 6.0           # of a metre in such a passage, against 1 for open floor
  narrow_speed: 0.3          # m/s there
  unfamiliar_cost: 1.06      # of a metre that this robot has not travelled before
  rough_cost: 1.6            # energy of a metre of rough ground, or of a step up or across
  climb_cost: 4.0            # extra energy of a metre of height on a ramp, in metres of open floor

guard:
  gap: 0.15                  # m between footprints
  docking_gap: 0.06          # m between two robots that both consent
  docking_speed: 0.08        # m/s, once they are nearer than the usual gap
  tolerance:                 # m by which a robot may stray from its claim, by level
    keyframe: 0.04
    kinematic: 0.04
    dynamic: 0.08
  lookahead: 1.3             # s of travel claimed beyond the stopping distance
  latest_message: 1.0        # s: the delay allowed for, before a peer is near enough to be asked
  silence: 2.5               # s unheard after which a peer is lost
  creep_speed: 0.15          # m/s, right beside a body that is not heard
  wary_speed: 0.5            # m/s, while a lost peer has not been seen
  wary_time: 30.0            # s for which that lasts, if other peers are still heard
  reaction: 0.3              # s from seeing to braking

radio:
  neighbourhood: 20.0        # m; a peer that falls silent farther off has merely left
  busy_period: 0.24          # s between beacons while a peer is near enough to need answers
  quiet_period: 0.48         # with no peer that near

negotiation:
  horizon: 15.0              # s: the δt of the collision-course test
  route_horizon: 45.0        # s of timed route in a beacon
  time_margin: 0.9           # s kept before and after a peer when planning
  conflict_margin: 0.2       # s within which two routes conflict
  slack: 0.09                # m kept beyond the guard's distance when planning
  validity: 3.0              # s for which a right of way holds
  longest_detour: 90.0       # s
  disturbance: 12.0          # s charged to a revision that others must then make room for
  near_completion: 0.8       # share of the way
  review_period: 2.0         # s between looks for a better route, while giving way
  patience: 15.0             # s that an order waits for a stopped or lost robot to clear the way
  busy_patience: 120.0       # s that it waits for one that is at work there

knots:
  stall: 5.0                 # s held by the guard before a robot calls a knot
  revisions: 8               # or revisions that bring it no nearer its goal,
  dithering: 8.0             # over at least this many seconds
  reach: [2.5, 6.0, 20.0]    # m within which robots are drawn in, at the first, second and later tries
  most_members: 32
  effort: 150000000          # roadmap nodes that one search may visit
