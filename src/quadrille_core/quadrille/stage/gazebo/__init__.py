"""Rigid-body physics for robots at the dynamic level, in a Gazebo that steps with the stage."""
