format: 1
floor: [8, 5]
time_limit: 30
places: {dock: [5, 2.5]}
robots:
  - {name: ada, at: [2.5, 2.5], level: keyframe, priority: high}
  - {name: bo, at: [5, 2.5, 3.14], level: keyframe}
orders:
  - {robot: ada, do: go to the dock}
  - {robot: bo, do: "go to (2.5, 2.5)"}
