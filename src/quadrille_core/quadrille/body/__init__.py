"""The robot as its URDF describes it."""
