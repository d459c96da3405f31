"""Performances: Cybele scripts, groups, style and speech."""
