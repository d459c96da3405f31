"""Thin ROS 2 nodes around the agent and the stage."""

import quadrille  # noqa: F401 - it keeps this package's released names importable too
