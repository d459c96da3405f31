friction: 0.8     # of the floor, and of an obstacle that states none
tile: 0.2         # m: rough ground is level tiles of about this side, each of a random height
