# Postures, hops and the motion processes. A share is of the robot's standing height.
sitting:
  front: 1.12              # share: the height of the front hips
  rear: 0.42               # share: the height of the rear hips
  back: 0.2                # share by which the trunk moves back over its feet
  time: 1.2                # s to get there, or to stand up from it
# as for sitting: the hips' heights, the shift back, and the time
lying: {front: 0.42, rear: 0.42, back: 0.0, time: 1.2}
hop:
  crouch: 0.25             # share by which the trunk dips before and after
  crouch_time: 0.3         # s of the dip, and of the recovery
  highest: 0.5             # share: the highest hop
head:
  pan: 3.1416              # rad that the head turns to either side
  tilt: 1.2                # rad that the head turns up or down
  speed: 4.0               # rad/s at which the head turns
trunk_speed: 0.6           # m/s at most, at which the trunk's offset changes
trunk_turning: 2.5         # rad/s at most, at which the trunk's offset changes
shift_time: 0.4            # s to move the weight off a leg, at the cheaper levels
shift_margin: 0.1          # share by which the centre of gravity is then inside the other feet
walk_margin: 0.04          # share by which the centre of gravity is kept inside the feet in a walk
walk_crouch: 0.12          # share by which the trunk is lower in a walk, at the kinematic level
lift_speed: 0.3            # of a stepping foot at most, over what the knee could swing it at
lift_time: 0.3             # s for a freed leg to take up its command, and to be put down
reached_angle: 0.06        # rad within which a freed leg's joints have reached their command
reached_speed: 0.05        # m/s and rad/s under which the trunk has come to its offset
foothold:                  # at the kinematic level
  reach: 0.35              # share: how far a foot may be put from its usual place
  edge: 0.03               # m that a foot keeps from an edge of the site's ground
  drop: 0.025              # m of height that make an edge

rules_period: 0.24         # s between runs of the locomotion and sophistication rules
terrain:                   # how their `terrain` fact is measured, along the course
  ahead: 1.0               # m that are looked at
  lead_time: 0.8           # s more that are looked at, at the present speed
  spacing: 0.06            # m between samples
  rough: 0.03              # m between two samples that make the ground rough
  step: 0.06               # m between two samples that make a step
  slope: 0.1               # rise over run that makes a slope
least_stay: 1.0            # s at a level before a robot drops to a cheaper one
felt_push: 0.1             # m/s of velocity that it did not ask for, at the cheaper levels
least_speed: 0.05          # m/s and rad/s under which a motion does not name a skill
style_range: [0.4, 2.5]    # within which each of a style's factors is held
style_time: 0.6            # s over which a style's height changes
camera_speed: 2.0          # m/s at which a camera that follows moves toward the action
