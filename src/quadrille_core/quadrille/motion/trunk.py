"""A trunk's travel, pose and offsets. A planar vector here is the complex number x + iy."""

from __future__ import annotations

import cmath
import math

from quadrille.geometry import Array, Pose2, Twist2, wrap
from quadrille.messages.body import NO_OFFSET, Odometry, Offset
from quadrille.spatial import matrix


def travel(pose: Pose2, twist: Twist2, period: float) -> Pose2:
    """Where a twist held for `period` seconds leads: exactly, along its arc."""
    x, y, yaw = pose
    vx, vy, yaw_rate = twist
    half = yaw_rate * period / 2
    chord = period * math.sin(half) / half if half else period
    step = complex(vx, vy) * cmath.rect(chord, yaw + half)
    return Pose2(x + step.real, y + step.imag, wrap(yaw + 2 * half))


def trunk_axes(roll: float, pitch: float, yaw: float) -> tuple[tuple[complex, float], ...]:
    """The trunk's x, y and z axes in its parent frame, each as a planar part and a height."""
    heading = cmath.rect(1.0, yaw)
    cos_r, sin_r, cos_p, sin_p = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
    return (
        (heading * cos_p, -sin_p),
        (heading * complex(sin_p * sin_r, cos_r), cos_p * sin_r),
        (heading * complex(sin_p * cos_r, -sin_r), cos_p * cos_r),
    )


def with_offset(stance: Odometry, offset: Offset) -> Odometry:
    """The pose of a trunk that has this offset. On a slope, the angles simply add."""
    if offset is NO_OFFSET:
        return stance
    x, y, z, roll, pitch, yaw = offset
    pose = stance.odom_from_trunk.compose(Pose2(x, y, yaw))
    return Odometry(
        pose, stance.twist, stance.z + z, stance.roll + roll, stance.pitch + pitch, offset
    )


def without_offset(trunk: Odometry, offset: Offset) -> Odometry:
    """The inverse of `with_offset`."""
    if offset is NO_OFFSET:
        return trunk
    x, y, z, roll, pitch, yaw = offset
    pose = trunk.odom_from_trunk.compose(Pose2(x, y, yaw).inverse())
    return Odometry(pose, trunk.twist, trunk.z - z, trunk.roll - roll, trunk.pitch - pitch)


def odom_from_trunk(odometry: Odometry) -> Array:
    x, y, yaw = odometry.odom_from_trunk
    return matrix(x, y, odometry.z, odometry.roll, odometry.pitch, yaw)


def added(a: Offset, b: Offset, weight: float = 1.0) -> Offset:
    """`a` plus `weight` times `b`."""
    if b is NO_OFFSET:
        return a
    return Offset(*(first + weight * second for first, second in zip(a, b, strict=True)))


def toward(start: Offset, end: Offset, distance: float, angle: float) -> Offset:
    """`end`, or the way there as far as `distance` and `angle` allow."""
    gap = added(end, start, -1.0)
    excess = max(math.hypot(*gap[:3]) / distance, math.hypot(*gap[3:]) / angle)
    return end if excess <= 1 else added(start, gap, 1 / excess)
