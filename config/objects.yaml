# How objects behave on the stage. Units are metres, seconds, radians and kilograms.
reach: 1.2            # from a trunk, within which its feet are checked against an object
grip:
  range: 0.018        # from the ball of the foot, within which a closing gripper takes hold
  stretch: 0.06       # by which a blocked object may lag before it slips out
  lift: 3.0           # a heavier object is dragged, not lifted
  swivel: 2.5         # rad/s at which a hanging object turns to lie along the trunk
push:
  cone: 0.8           # a foot that moves within this of the face's normal does not slip
  patch: 0.04         # a push this near the line through the centre does not turn the object
  heaviest: 40.0
  rolling: 0.4        # m/s^2 at which a ball slows
screw:
  bite: 0.015         # a screw that is let go this near a wall, and square to it, stays there
  square: 0.35
  seat: 0.04          # between a tool's tip and the screw's head
  pitch: 0.012        # for each turn of the crank
physics:
  reach: 1.6          # from a dynamic robot, within which objects are bodies in Gazebo
  slack: 0.4          # farther, before they are taken out again
  friction: 0.6
  rest_speed: 0.03
  reseat: 0.008       # by which a held object's corner may stray before the swivel levels it
