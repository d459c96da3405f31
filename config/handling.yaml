# Handling objects: see docs/handling.md. Units are metres, seconds, radians and kilograms.
goals:
  contact: 0.025   # surfaces that are measured to be nearer than this touch
  at: 0.1          # of a point
  exactly: 0.04
  beside: 0.3      # the widest gap that is still "beside" or "left of"
  driven: 0.5      # the share of a screw's length that must be in

posture:
  stiffnesses: [0.5, 1.0, 2.5]   # of the trunk against the limb: each gives a posture
  trunk_range: [0.12, 0.09, 0.13, 0.3, 0.3]   # of its offset: x, y, z, roll and pitch
  joint_margin: 0.04             # kept from a joint's limits
  balance: 0.045                 # by which the centre of mass is inside the other three feet
  clearance: 0.022               # kept from the surroundings
  berths: [0.016, 0.0]           # more than that, in order of preference, on the way to the work
  own_clearance: 0.008           # kept from the robot's own trunk
  slack: 0.007                   # by which those three may fall short along a path
  accuracy: 0.003                # within which a goal is met
  strength: 0.6                  # share of a joint's effort limit that a load may take
  limb_share: 0.04               # of the robot's mass, that moves with a foot
  swings_aside: 0.04             # a wider thing in the gripper brushes past the trunk
  brush: 0.012                   # by which a tall one may too, where it has no other way
  comfort: {limits: 0.5, torsion: 4.0, shift: 20.0, knee: 1.0}   # weights of each discomfort

reach:
  hover: 0.004        # between a foot and what it is to grasp
  drop: 0.004         # from which a thing is let go
  approach: 0.05      # straight, to and from a contact
  step: 0.025         # between the postures of a straight stroke
  raised: 0.04        # of a foot that has just left the ground
  speed: 0.28         # m/s, a foot's mean in free space
  contact_speed: 0.12
  gentle: 0.4         # times those
  turning: 1.8        # rad/s, a joint's mean at most
  shifting: 0.12      # m/s, the trunk's
  careful: 1.3        # times as long that a move takes on real legs,
  balancing: 0.06     # and m/s of the trunk then: its speed eats into the margin of balance
  shortest: 0.3       # s of a move
  overlap: 0.35       # share of a move's time by which the next one starts early
  settle: 0.16        # s before and after a gripper works
  lift_time: 0.6      # s to shift the weight and raise a foot, or to stand again
  servo_gain: 4.0     # 1/s at which a foot's measured error is taken up
  servo_limit: 0.04
  room: 0.02          # left around a thing that is put down
  tries: 3

stance:
  clearance: 0.06     # between the legs and anything else
  turning_room: 0.14  # beyond the turning circle, where a route may end
  peer_room: 0.3      # and so much more from a partner, for the guard
  line_up: 0.2        # behind the stance, from where it follows the side
  speed: 0.2          # m/s, mean, of the last steps
  turning: 0.7        # rad/s
  dock_gap: 0.09      # between the footprints of two robots
  crouch: 0.3         # share of its height by which a robot lowers its tray
  fixes: 10           # that a robot on real legs averages before it works
  most_tried: 40      # stances for which a whole reach is planned
  search: 0.16        # around where a thing was thought to be

push:
  stroke: 0.16
  most_strokes: 40
  run_up: 0.03
  knock: 0.05
  crank: 0.018        # radius
  pitch: 0.012        # by which a screw is expected to go in for each turn
  handle: 0.25        # the height at which a door is held or knocked on
  wave: 0.06

teamwork:
  period: 0.24        # s between messages while there is news or a deal
  quiet_period: 4.0
  fresh: 4.0          # s for which news is fresh
  lease: 8.0          # s of silence after which a deal has lapsed
  patience: 60.0      # s to wait for a busy partner
  loading: 300.0      # s to wait to be loaded
