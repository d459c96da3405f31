"""Gaits and the three motion control mechanisms."""
