# The dynamic level. Nothing here depends on a robot's mass, and lengths marked "heights" are
# multiples of its standing height. Six-vectors are x, y, z, roll, pitch, yaw.
mpc:
  reference_height: 0.31   # m standing. The horizon and intervals scale with the root of the height
  horizon: 0.36            # s that are planned ahead
  longest_interval: 0.064  # s; intervals also end at every lift-off and touch-down
  pose_weights: [30, 30, 300, 100, 100, 30]  # costs of an error of pose
  # costs of an error of pose, while it takes no steps
  standing_weights: [300, 300, 600, 100, 100, 60]
  velocity_weights: [3, 3, 3, 0.3, 0.3, 0.5]  # costs of an error of velocity
  force_weight: 0.01       # cost of the feet's forces
  friction: 0.7            # coefficient that is assumed of the ground
  least_load: 0.02         # share of the robot's weight, on each foot that is down
  most_load: 1.5           # times the robot's weight on a foot, or what its motors can give if less
  drift_time: 0.16         # s for which an unwanted velocity is expected to last
  disturbance_time: 0.8    # s in which an unknown load is learnt

reference:
  leash: 0.14              # heights that the reference may lead the body by
  trim: 0.08               # share of its speed that it may add, to make up for lagging
  trim_time: 0.6           # s: time constant of the trim
  yaw_leash: 0.15          # rad that the reference may lead the body by
  acceleration_time: 0.08  # s over which changes in the wanted twist are smoothed
  anticipation: 0.15       # s for which changes in the wanted twist are expected to go on
  slope_time: 0.15         # s in which height and tilt follow the ground
  banking: 0.5             # share of the ground's sideways slope that the trunk takes on
  lean_acceleration: [2.0, 15.0]    # m/s^2 and rad/s^2 of an offset that are fed forward

stepping:
  least_speed: 0.005       # m/s and rad/s: a smaller wish means "stand"
  settled_speed: 0.12      # m/s, above which a robot that is stepping goes on
  balance_margin: 0.25     # heights that the capture point may leave the feet's middle by
  lost_margin: 0.03        # heights that it may leave three feet by, before the fourth comes down
  capture_gain: 0.6        # share of the capture point's offset that a foothold takes up
  # A foot in the air changes its aim by no more in a frame than this acceleration, in gravities,
  swerve: 7.0              # would carry it before it lands
  stagger_speed: 0.4       # m/s of unwanted velocity, beyond which the steps quicken
  hurry: 0.15              # share by which they quicken, for each m/s beyond that
  drag_speed: 1.0          # m/s of unwanted velocity, beyond which feet may be dragged up
  reach: 0.75              # heights from a foot's standing place to its farthest foothold
  landing_depth: 0.003     # heights below the expected ground at which a swing ends
  sweep: 1.3               # times the gait's sweep, before the steps quicken
  knee_lever: 0.6          # of the shorter link: a foot's upward speed for each rad/s of a joint
  most_lean: 0.08          # heights that the trunk may be off its feet's middle while it steps
  hop_speed: 0.3           # m/s, above which a hop waits
  search: 0.45             # heights by which a foothold may be moved to safe ground
  # share of a foothold's move that a foot in the air starts its next search from
  commitment: 0.9
  tall_edge: 0.2           # heights of an edge that a foot rises straight up to clear
  tallest: 0.65            # heights that a foot is ever lifted over
  caution: 0.3             # share by which steps take longer at a tall edge
  caution_time: 1.0        # s in which the caution wears off

stairs:
  near: 2.4                # heights from the trunk within which a flight sets footholds and timing
  nose_margin: 0.085       # m from a tread's nose to the nearest foothold
  riser_margin: 0.045      # m from a riser to the nearest foot
  preference: 0.1          # treads by which a foot favours the higher of two, which it can reach
  sidestep: 0.7            # share of a foothold's move across its diagonal that a sidestep undoes
  clearance: 0.14          # heights by which a foot passes over the higher of two treads
  headroom: 0.03           # heights by which the trunk's ramp begins early, to lift its chin
  stretch: 0.88            # share of thigh plus calf beyond which a leg is overstretched
  sag: 0.2                 # heights at most by which an end of the trunk sinks to spare such a leg
  lock_gain: 1.5           # share by which the steps quicken, for each tread that they lag by
  longest_wait: 0.17       # treads that early steps wait for; earlier ones hurry to the next chance
  # The times below are in roots of the standing height over gravity, which is 0.18 s for a Go2.
  periods: [2.8, 4.8]      # the shortest and the longest stride that takes one tread
  slow_period: 3.5         # of a stride, when the robot is too slow for that
  lead: 0.55               # by which the trunk pitches early, since it follows its ramp with a lag
  foresight: 1.5           # by which the trunk sinks before a leg would be overstretched

support:
  margin: 0.13             # heights by which the centre of gravity is kept inside the feet
  release: 0.6             # share of the margin at which a leg is let go
  shift_time: 0.11         # s: time constant of a shift of weight
  least_shift: 0.0002      # m: a smaller shift of weight counts as none
  overhang_time: 0.2       # s over which a limb's and a load's pull on the centre is smoothed
  return_time: 1.5         # s after which a foot that is being put down bears weight where it is
  down: 0.03               # heights from its place at which a foot that is being put down bears weight
  kneel_time: 1.8          # s to rock back from sitting on to the rear shins
  kneel_pitch: 0.6         # rad nose up, on the rear shins
  kneel_margin: 0.25       # of a shin, by which the weight is behind the rear feet as it rears
  kneel_speed: 6.0         # rad/s at most, of a joint on the way to kneeling

servo:                     # each joint's gains are these times its inertia
  frequency: 40.0          # rad/s: the natural frequency of a joint in swing
  damping_ratio: 0.7       # of a joint in swing
  stance_damping: 0.5      # of the damping in swing; a leg that is down has no stiffness
  firmness: 1.2            # weights times heights per rad, of a free leg and in getting up
  firm_time: 0.04          # s: damping over stiffness, of a free leg and in getting up
  free_speed: 4.0          # rad/s at most, at which a free leg catches up with its command
  free_time: 0.05          # s in which a free leg's target closes on its command
  load_time: 0.25          # s in which a free leg learns what it holds
  heaviest_load: 0.15      # rad of sag that a free leg may make up for

estimator:
  correction_time: 0.1     # s in which the legs correct the IMU's velocity
  landing_time: 0.03       # s after touch-down for which a foot is not believed
  speed_lag: 0.004         # s by which the joints' speeds are older than their angles
  slip_speed: 0.25         # m/s of disagreement at which a foot counts half
  floor_tolerance: 0.1     # heights: feet this near the known ground are taken to be on it
  floor_time: 0.5          # s in which the known ground corrects the height

heavy_legs:                # ANYmal's and Solo's, whose swings shake the trunk
  share: 0.085             # of the mass that moves with the feet, above which legs are heavy
  pose_weights: [30, 30, 440, 50, 300, 30]          # in place of the MPC's
  velocity_weights: [32, 32, 1.3, 0.13, 0.07, 0.06] # in place of the MPC's
  force_weight: 0.007      # in place of the MPC's
  period: 0.74             # times the trot's
  duty: 0.875              # times the trot's
  swing_height: 0.5        # times the trot's

contact:
  touch: 0.08              # share of the robot's weight with which a foot touches the ground
  bearing: 0.15            # share of the weight that a foot must bear for its sliding to be a slip
  slip_speed: 0.15         # m/s at which a foot slides
  slip_time: 0.02          # s for which it must slide, since a foot that lands skids a little
  least_friction: 0.08     # coefficient below which the ground is never taken to be
  learning_time: 0.03      # s of slipping in which the friction is learnt
  friction_time: 20.0      # s in which the friction that a slip has shown is raised by 1 again
  rotor_time: 10.0         # s of swings from which the rotors' inertia is learnt

reflexes:
  fastest: 0.8             # roots of gravity times height: the speed above which there are none
  least_way: 0.05          # heights from its foothold, within which what a foot meets is no surprise
  strike: 0.08             # share of the robot's weight against a swing, which means an edge
  lift: 0.2                # heights by which a foot that is against an edge aims higher
  wary_time: 2.0           # s in which the wariness from a strike wears off
  wary_height: 0.5         # heights by which the feet of a wary robot are lifted
  patience: 0.02           # s after the end of its swing at which a foot in the air is late
  reach_speed: 1.0         # roots of gravity times height, at which a late foot reaches down
  reach_time: 0.25         # s after which a late foot is taken to be down
  press: 0.1               # share of the weight with which a foot that is landing presses at least

falls:
  tilt: 1.0                # rad, past which the robot has fallen
  height: 0.25             # heights of the trunk over its lowest foot, below which it has fallen
  still_time: 0.4          # s for which it lies still before it tries to get up
  attempts: 4              # to get up, after which it stays down
  # The times below are in roots of the standing height over gravity, which is 0.18 s for a Go2.
  tuck_time: 4.0           # to tuck the legs in, in roots of the standing height over gravity
  rise_time: 6.0           # to rise, in roots of the standing height over gravity
  stood: 0.3               # heights from their standing places within which the feet must end
  # Turns from the tucked pose, in rad: the hip outward, then thigh and calf as they fold.
  roll_over:               # the moves that right a robot on its back
    - {upper: [-0.3, 1.7, -0.4], lower: [0.0, -0.3, -0.6], time: 2.7}
    - {upper: [0.7, 1.4, -1.6], lower: [0.8, 0.9, -0.5], time: 2.7}
    - {upper: [0.1, 1.5, -1.4], lower: [-1.0, 1.1, -0.1], time: 2.7}
    - {upper: [0.0, 0.0, 0.0], lower: [0.0, 0.0, 0.0], time: 2.7}
  from_side: 1             # the moves that a robot on its side leaves out
