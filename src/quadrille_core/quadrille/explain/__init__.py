"""Answers to questions, from a live robot's memory or from the records of a run."""
