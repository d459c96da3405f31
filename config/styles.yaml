# Personalities and moods. Any may serve as either, and a scenario can add numbers of its own.
# height, stride, timing, swing_height and pace are factors; pitch and head are rad, downward;
# clearance is m more from walls and peers; variation is the spread of the factors between orders.
styles:
  neutral: {}
  cautious: {height: 0.9, head: 0.15, stride: 0.7, timing: 1.1, swing_height: 1.2, pace: 0.7,
             clearance: 0.25, variation: 0.02}
  brisk: {height: 1.03, stride: 1.1, timing: 0.85, pace: 1.35, clearance: -0.04, variation: 0.02}
  weary: {height: 0.86, pitch: 0.06, head: 0.4, stride: 0.8, timing: 1.2, swing_height: 0.7,
          pace: 0.6, clearance: 0.05, variation: 0.04}
  cheerful: {height: 1.04, pitch: -0.04, head: -0.2, stride: 0.95, timing: 0.9, swing_height: 1.4,
             pace: 1.1, variation: 0.05}
easing: 1.0                # s in which the posture takes up a new style
