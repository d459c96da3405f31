"""What a robot makes of its depth sensor: the ground, unmapped walls and objects."""
