# What a robot remembers, and the tolerances of its answers. See docs/explaining.md.

memory:                  # entries that a live robot keeps; a run's records keep all
  decisions: 500         # kept of each ruleset, so that a busy one cannot crowd out the others
  events: 500            # kept of each other kind: order reports, outlooks and states
  steps: 100             # semantic nets of plan steps
  rule_texts: 20         # versions of each rule file

outlook:
  period: 0.24           # s between looks at whether the outlook has changed
  eta_drift: 1.0         # s by which the arrival may slip before that is said
  route_spacing: 0.5     # s of travel between the points of a route

contact: 0.012           # m above the lowest foot within which a foot bears weight
airborne: 0.06           # m above the ground from which even the lowest foot does not
reach: 0.01              # m within which a foot counts as being at a point
grip: 0.08               # m from a gripper's frame to an object that it holds
