"""A robot's four nodes, and the stage's."""
