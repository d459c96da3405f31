# How objects behave on the stage. Units are metres, seconds, radians and kilograms.
reach: 1.2            # m from a trunk, within which its feet are checked against an object
grip:
  range: 0.018        # m from the ball of the foot, within which a closing gripper takes hold
  stretch: 0.06       # m by which a blocked object may lag before it slips out
  lift: 3.0           # kg: a heavier object is dragged, not lifted
  swivel: 2.5         # rad/s at which a hanging object turns to lie along the trunk
push:
  cone: 0.8           # rad: a foot that moves within this of the face's normal does not slip
  patch: 0.04         # m: a push this near the line through the centre does not turn the object
  heaviest: 40.0      # kg: a heavier object does not move
  rolling: 0.4        # m/s^2 at which a ball slows
screw:
  bite: 0.015         # m: a screw that is let go this near a wall, and square to it, stays there
  square: 0.35        # rad within which a screw counts as square
  seat: 0.04          # m between a tool's tip and the screw's head
  pitch: 0.012        # m for each turn of the crank
physics:
  reach: 1.6          # m from a dynamic robot, within which objects are bodies in Gazebo
  slack: 0.4          # m farther, before they are taken out again
  friction: 0.6       # coefficient of an object in Gazebo
  rest_speed: 0.03    # m/s under which an object is at rest
  reseat: 0.008       # m by which a held object's corner may stray before the swivel levels it
