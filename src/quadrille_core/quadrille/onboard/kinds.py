"""The choices of `quadrille robot`, apart so that its help needs no heavy import."""

from enum import StrEnum


class BodyKind(StrEnum):
    """The bodies that come with Quadrille. A plugin may add others."""

    BASE = "base"  # takes cmd_vel and gives odom
    GO2 = "go2"  # on the vendor's gait
    GO2_JOINTS = "go2-joints"


class SensorKind(StrEnum):
    """What a real robot's range sensor publishes: a laser scan, a point cloud, or nothing."""

    SCAN = "scan"
    CLOUD = "cloud"
    NONE = "none"
