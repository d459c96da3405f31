# The Cybele language. docs/cybele.md explains these, and motions.cyb holds the bundled motions.

limits:
  size: 500000             # bytes in a script
  nesting: 100             # levels of blocks, brackets and operators
  calls: 200               # function calls inside one another
  steps: 300000            # statements and operations, for a timeline or one horizon of a run
  motions: 5000            # motions, for a timeline or one horizon of a run
  length: 1000             # characters in a text, or items in a list
  duration: 3600.0         # s that one motion or delay may last

weights:                   # the named categories
  urgent: 1.0              # the weight of an urgent motion
  major: 0.8               # the weight of a major motion
  normal: 0.5              # the weight of a normal motion
  minor: 0.2               # the weight of a minor motion
  solo: 0.0                # the weight of a solo motion

gaits:                     # a motion takes `ease` times as long as it would flat out
  # forwards: m a step, m/s flat out, and times as long as flat out
  walk: {step: 0.2, speed: 0.6, ease: 2.0}
  # backwards and sideways: m a step, m/s flat out, and times as long
  crab: {step: 0.2, speed: 0.36, ease: 2.0}
  # running: m a step, m/s flat out, and times as long as flat out
  run: {step: 0.4, speed: 1.3, ease: 1.1}
  # turning: rad a step, rad/s flat out, and times as long
  turn: {step: 1.5707963267949, speed: 1.35, ease: 2.0}

timing:
  transition: 1.5          # s from one state to another, unless the script says
  settle: 0.5              # s back to rest, after a last key pose that is not at rest
  jump: 1.8                # s for each jump, with a pause after it
  wind_down: 0.4           # s, at least, for a motion that gives way to one of weight 1
  blend: 0.4               # s in which a motion's weight fades in, and out
  order: 5.0               # s that a timeline allows for an English order
  acceleration: 0.8        # m/s^2 flat out
  yaw_acceleration: 3.2    # rad/s^2 flat out
  horizon: 120.0           # s of a running script that are scheduled at a time

checks:
  support: 0.005           # m from the centre of mass to the edge of the planted feet
  resting: 0.5             # share of the standing height under which a hip rests on the floor
  reach: 0.003             # m by which a leg may miss its foothold
  ground: 0.015            # m: by which a foot may dip under the floor on its way up
  walking_shift: 0.1       # m that the trunk may be off its standing place while travelling
  walking_tilt: 0.25       # rad that the trunk may tilt while travelling
  rehearsed: 600.0         # s of an endless script that are checked before it starts
