# A square set of four. Any one of them can be given the script, and calls the others to it.
format: 1
floor: [7, 7]
time_limit: 150
robots:
  - {name: ada, at: [3.5, 1.9, 1.5708]}
  - {name: bo, at: [5.1, 3.5, 3.1416]}
  - {name: cy, at: [3.5, 5.1, -1.5708]}
  - {name: dee, at: [1.9, 3.5, 0]}
orders:
  - {robot: ada, script: quadrille.cyb}
