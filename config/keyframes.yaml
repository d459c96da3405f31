# Gait scripts of the key-frame level: one leg's key poses, which each leg plays at its own phase.
# A key is [when, reach, lift]:
#   when   share of the stance or of the swing, from 0 up to but not including 1
#   reach  along the foot's sweep, from 0.5 (ahead) to -0.5 (behind); speed and turning scale it
#   lift   share of the gait's swing_height
# A gait with no script of its own plays `default`.
default:
  stance:                  # key poses while the foot is down: [when, reach, lift]
    - [0.0, 0.5, 0.0]
    - [0.25, 0.25, 0.0]
    - [0.5, 0.0, 0.0]
    - [0.75, -0.25, 0.0]
  swing:                   # key poses while the foot is in the air: [when, reach, lift]
    - [0.0, -0.5, 0.0]
    - [0.12, -0.54, 0.25]
    - [0.5, 0.0, 1.0]
    - [0.88, 0.54, 0.22]

scripts:
  walk:
    stance:                # key poses while the foot is down, in this gait
      - [0.0, 0.5, 0.0]
      - [0.25, 0.25, 0.0]
      - [0.5, 0.0, 0.0]
      - [0.75, -0.25, 0.0]
    swing:                 # key poses while the foot is in the air, in this gait
      - [0.0, -0.5, 0.0]
      - [0.35, -0.3, 1.0]
      - [0.7, 0.35, 0.8]
