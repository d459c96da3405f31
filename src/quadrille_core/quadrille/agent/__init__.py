"""One robot's planner, executor, reasoner and locomotion."""
