"""Thin ROS 2 nodes around the agent and the stage."""
