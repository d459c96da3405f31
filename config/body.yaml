leg_extension: 0.68   # standing: hip to foot, as a share of thigh plus calf
sensor_tilt: 0.35     # rad downward, of the depth sensor given to a URDF that has none
