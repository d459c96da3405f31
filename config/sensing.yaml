# The depth sensor, and what a robot makes of it. docs/sensing.md explains how these fit together.

sensor:
  range: 12.0              # m to which it sees
  near: 0.03               # m: anything nearer reads as this
  horizontal_fov: 2.1      # rad of view across
  vertical_fov: 1.3        # rad of view from top to bottom
  noise: 0.001             # m, standard deviation at no distance
  noise_growth: 0.002      # m more noise for each square metre of depth
  pan: 2.4                 # rad that it turns to either side
  tilt: 1.0                # rad either way from its mounting
  slew: 10.0               # rad/s at which it turns
  most_pixels: 76800       # in a frame that is asked for
  rendered_columns: 448    # of Gazebo's camera, with sensor:=gazebo

frames:                    # the robot asks for each frame, at the resolution that it needs
  columns: 112             # of a frame
  rows: {keyframe: 16, kinematic: 32, dynamic: 64}  # of a frame, by level
  fine_rows: 64            # rows at any level, once the ground is not as the map says
  most_rows: 128           # rows at speed, to see far enough
  stride: {keyframe: 0.45, kinematic: 0.3, dynamic: 0.2}   # m walked between frames
  fine_stride: 0.1         # m walked between frames, once the ground is not as the map says
  idle_period: 2.0         # s between frames while standing
  patience: 1.0            # s after which a frame that did not come is asked for again

surprise:                  # how far a return may be from the map and still confirm it
  height: 0.012            # m above or below the map within which a return confirms it
  height_growth: 0.006     # m more height for each metre of range
  # m to the side within which a return confirms the map, for localisation's error
  place: 0.05
  place_growth: 0.015      # m more to the side for each metre of range
  least_returns: 2         # that must disagree with the map before it is doubted
  peer: 0.35               # m round a peer's outline within which a return is taken for the peer
  headroom: 0.75           # m over the trunk's ground above which nothing is in the way

height_map:
  cell: 0.025              # m along a cell's side
  cells: 256               # cells along each side of the height map
  reach: 2.5               # m from the sensor within which returns are kept
  change: 0.02             # m: a reading this far from a cell's height replaces it
  drift_gain: 0.5          # share of the odometry's error in height that each frame removes

footholds:
  edge: 0.03               # m of height within the margin that make a spot unsafe
  margin: 0.025            # m beyond the foot's radius that must be level

walls:
  rise: 0.235              # m: just under the 0.25 of a wall, since the rays may miss its top
  cell: 0.04               # m along a side of the cells in which walls are kept
  tile: 0.6                # m: the longest piece that is reported as one obstruction
  margin: 0.04             # m that the footprint keeps from sensed walls, whatever the route
  drop_margin: 0.15        # m that it keeps from a sensed drop or pit, likewise
  resolved: 0.9            # m within which a step can be told from a wall
  suspect: 0.06            # m of relief, farther off than `resolved`, that the robot can stop short of
  least_target: 0.17       # m: the view counts as clear as far as the rows are this close
  lookahead: 1.0           # s beyond the stopping distance that the head keeps in view

profile:                   # of the ground along the course, for rules/obstacles.rules
  ahead: 0.9               # m beyond the footprint and the stopping distance
  step: 0.045              # m: a lesser edge is roughness
  bump: 0.012              # m: a lesser edge is nothing
  slope: 0.07              # rad: a lesser slope is level
  forget: 3.0              # s after which the same firing is recorded again

stairs:
  reach: 3.2               # m from the sensor within which flights are recognised and tracked
  brink: 0.26              # m from the footprint at which an unmapped drop that shows no stairs is a wall
  creep: 0.25              # m/s at which the robot nears such a drop, to look over it
  tilt: 0.3                # rad further down that it then looks

matcher:
  columns: 160             # of the frame in which an object is looked for
  rows: 120                # of the frame in which an object is looked for
  tolerance: 0.003         # m between a return and the model, beyond the sensor's noise
  least_returns: 12        # on an object, for it to be found
  least_agreement: 0.85    # share of the rays through the model that must end on it
