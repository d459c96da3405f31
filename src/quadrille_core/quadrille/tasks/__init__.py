"""Tasks, and the plan steps that carry them out."""
