# A workshop and a store, with one door between them.
# ada and bo meet at the door, where ada's rush job goes first. cy and di cross in the workshop,
# and then cy crosses bo's way. ada trots under Gazebo's physics.
format: 1
floor: [14, 9]
time_limit: 120

places:
  dispatch: [1.3, 4.5, 3.1416]
  press: [6.0, 6.9, 1.5708]
  bench: [2.2, 2.1, -1.5708]
  charger: [6.2, 1.2, 0]
  shelves: [12.2, 6.2, 0]

obstacles:
  - {name: wall_north, box: [0.2, 3.85, 1.2], at: [8, 7.075]}
  - {name: wall_south, box: [0.2, 3.85, 1.2], at: [8, 1.925]}
  - {name: lathe_bed, box: [2.2, 0.9, 1.0], at: [2.2, 8.4]}
  - {name: press_frame, box: [1.2, 0.9, 1.6], at: [6.0, 8.4]}
  - {name: workbench, box: [2.6, 0.8, 0.8], at: [2.2, 0.6]}
  - {name: charging_post, box: [0.3, 0.6, 0.5], at: [7.6, 1.2]}
  - {name: rack_east, box: [0.6, 3.6, 1.8], at: [13.6, 6.6]}
  - {name: rack_north, box: [3.6, 0.6, 1.8], at: [10.8, 8.6]}
  - {name: pallet_a, box: [1.2, 0.8, 0.6], at: [10.0, 0.9]}
  - {name: pallet_b, box: [1.2, 0.8, 0.9], at: [12.6, 1.2, 0.35]}

robots:
  - {name: ada, at: [4.6, 4.5, 0], level: dynamic, priority: rush}
  - {name: bo, at: [11.2, 3.6, 3.1416], level: kinematic}
  - {name: cy, at: [1.4, 2.2, 0.785], level: kinematic, priority: high}
  - {name: di, at: [1.4, 6.8, -0.785], level: keyframe, priority: low}

orders:
  - {robot: ada, do: go to shelves}
  - {robot: bo, do: go to dispatch}
  - {robot: cy, do: go to press}
  - {robot: di, do: go to charger}
  - {robot: cy, do: go to bench}
