# The conceptual model of each robot: what it is for, and what it can do.
# An entry under `models` or `robots` replaces single values of the default, in that order.
default:
  role: general
  skills: [travel, posture, reach, push, grasp, screw]
  preferred_limb: FR
  grip_size: 0.12          # m: the widest that a gripper opens
  payload: 2.0             # kg that a gripper lifts, and that the tray carries
  push_limit: 15.0         # kg that it can push alone

# "grasp" and "screw" also need a link with "gripper" in its name on a front foot of the URDF.
models: {}                 # by a scenario's `model`, or by the stem of its URDF
robots: {}                 # by name, as in  ada: {role: courier, skills: [travel]}
