"""Names and qualities of service that more than one process must agree on."""

from __future__ import annotations

import re

from rclpy.qos import DurabilityPolicy, QoSProfile

MAP = "map"  # the one frame that all robots share
ODOM = "odom"

FLEET_STATUS = "/fleet/status"
FLEET_STOP = "/fleet/stop"

QUEUE = 100  # depth of a reliable topic on which no message should be dropped


def latched(depth: int = 1) -> QoSProfile:
    """Reliable, and kept for late listeners."""
    return QoSProfile(depth=depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def fleet_topic(kind: type) -> str:
    """JointPlan travels on /fleet/joint_plan."""
    return "/fleet/" + re.sub(r"(?<!^)(?=[A-Z])", "_", kind.__name__).lower()


def step(robot: str) -> str:
    return f"/{robot}/stage/step"


def answer(robot: str) -> str:
    return f"/{robot}/stage/answer"


def negotiate(robot: str) -> str:
    return f"/{robot}/reasoner/negotiate"


def perform(robot: str) -> str:
    return f"/{robot}/executor/perform"


def stop(robot: str) -> str:
    return f"/{robot}/stop"
