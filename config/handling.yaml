# Handling objects: see docs/handling.md. Units are metres, seconds, radians and kilograms.
goals:
  contact: 0.025   # m: surfaces that are measured to be nearer than this touch
  at: 0.1          # m within which a thing is at a point
  exactly: 0.04       # m within which it is "exactly" at a point
  beside: 0.3      # m: the widest gap that is still "beside" or "left of"
  driven: 0.5      # the share of a screw's length that must be in

posture:
  stiffnesses: [0.5, 1.0, 2.5]   # of the trunk against the limb: each gives a posture
  trunk_range: [0.12, 0.09, 0.13, 0.3, 0.3]   # m and rad of the trunk's offset: x, y, z, roll and pitch
  joint_margin: 0.04             # rad kept from a joint's limits
  balance: 0.045                 # m by which the centre of mass is inside the other three feet
  clearance: 0.022               # m kept from the surroundings
  berths: [0.016, 0.0]           # m more clearance on the way to the work, in order of preference
  own_clearance: 0.008           # m kept from the robot's own trunk
  slack: 0.007                   # m by which the clearances may fall short along a path
  accuracy: 0.003                # m within which a goal is met
  strength: 0.6                  # share of a joint's effort limit that a load may take
  limb_share: 0.04               # share of the robot's mass that moves with a foot
  swings_aside: 0.04             # m: a wider thing in the gripper brushes past the trunk
  brush: 0.012                   # m by which a tall thing may brush it, where it has no other way
  comfort: {limits: 0.5, torsion: 4.0, shift: 20.0, knee: 1.0}   # weights of each discomfort

reach:
  hover: 0.004        # m between a foot and what it is to grasp
  drop: 0.004         # m from which a thing is let go
  approach: 0.05      # m of straight way, to and from a contact
  step: 0.025         # m between the postures of a straight stroke
  raised: 0.04        # m: the height of a foot that has just left the ground
  speed: 0.28         # m/s, a foot's mean in free space
  contact_speed: 0.12  # m/s, a foot's mean to and from a contact
  gentle: 0.4         # times those speeds, for "gently"
  turning: 1.8        # rad/s, a joint's mean at most
  shifting: 0.12      # m/s, the trunk's mean
  careful: 1.3        # times as long that a move takes on real legs
  balancing: 0.06     # m/s of the trunk on real legs: its speed eats into the margin of balance
  shortest: 0.3       # s of the shortest move
  overlap: 0.35       # share of a move's time by which the next one starts early
  settle: 0.16        # s before and after a gripper works
  lift_time: 0.6      # s to shift the weight and raise a foot, or to stand again
  servo_gain: 4.0     # 1/s at which a foot's measured error is taken up
  servo_limit: 0.04   # m: the most of a foot's error that is taken up
  room: 0.02          # m left around a thing that is put down
  tries: 3            # at a reach or a grasp

stance:
  clearance: 0.06     # m between the legs and anything else
  turning_room: 0.14  # m beyond the turning circle, where a route may end
  peer_room: 0.3      # m more from a partner, for the guard
  line_up: 0.2        # m behind the stance, from where it follows the side
  speed: 0.2          # m/s, mean, of the last steps
  turning: 0.7        # rad/s, of the last steps
  dock_gap: 0.09      # m between the footprints of two robots
  crouch: 0.3         # share of its height by which a robot lowers its tray
  fixes: 10           # that a robot on real legs averages before it works
  most_tried: 40      # stances for which a whole reach is planned
  search: 0.16        # m around where a thing was thought to be

push:
  stroke: 0.16        # m of one push
  most_strokes: 40    # in one task
  run_up: 0.03        # m before a thing at which a push begins
  knock: 0.05         # m of a knock's stroke
  crank: 0.018        # m: the radius of a crank
  pitch: 0.012        # m by which a screw is expected to go in for each turn
  handle: 0.25        # m: the height at which a door is held or knocked on
  wave: 0.06          # m by which a foot waves

teamwork:
  period: 0.24        # s between messages while there is news or a deal
  quiet_period: 4.0   # s between messages otherwise
  fresh: 4.0          # s for which news is fresh
  lease: 8.0          # s of silence after which a deal has lapsed
  patience: 60.0      # s to wait for a busy partner
  loading: 300.0      # s to wait to be loaded
