"""How a node says that it has ignored a message."""

from __future__ import annotations

from rclpy.node import Node

QUIET = 1.0  # s between warnings, so that a stream of bad messages cannot flood the log


def refuse(node: Node, what: str, why: object) -> None:
    node.get_logger().warning(f"refused {what}: {why}", throttle_duration_sec=QUIET)
