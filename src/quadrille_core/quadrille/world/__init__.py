"""Scenarios, maps and frames."""
