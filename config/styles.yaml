# Personalities and moods. Any may serve as either, and a scenario can add numbers of its own.
styles:
  neutral: {}              # the plain style, which changes nothing
  cautious: {height: 0.9, head: 0.15, stride: 0.7, timing: 1.1, swing_height: 1.2, pace: 0.7,
             clearance: 0.25, variation: 0.02}
  brisk: {height: 1.03, stride: 1.1, timing: 0.85, pace: 1.35, clearance: -0.04, variation: 0.02}
  weary:
    height: 0.86           # times the standing height
    pitch: 0.06            # rad by which the trunk tilts nose down
    head: 0.4              # rad by which the head hangs
    stride: 0.8            # times the length of a stride
    timing: 1.2            # times the period of a stride
    swing_height: 0.7      # times the height to which a foot is lifted
    pace: 0.6              # times the cruising speed
    clearance: 0.05        # m more from walls and peers
    variation: 0.04        # the spread of the factors between orders
  cheerful: {height: 1.04, pitch: -0.04, head: -0.2, stride: 0.95, timing: 0.9, swing_height: 1.4,
             pace: 1.1, variation: 0.05}
easing: 1.0                # s in which the posture takes up a new style
