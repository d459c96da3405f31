leg_extension: 0.68   # standing: hip to foot, as a share of thigh plus calf
knee_load: 0.6        # share of a knee's effort that half the weight may take, or it stands taller
most_extension: 0.8   # the tallest that weak knees make it stand, as a share of thigh plus calf
sensor_tilt: 0.35     # rad downward, of the depth sensor given to a URDF that has none
