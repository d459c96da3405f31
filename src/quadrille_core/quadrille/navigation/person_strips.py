"""The strip of floor that a person is about to walk, and whether a robot will be in it."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

import numpy as np

from quadrille.geometry import Array, Footprint
from quadrille.navigation.clearance import Clearance, clearance_at
from quadrille.navigation.people_tracker import TrackedBody
from quadrille.navigation.settings import settings

LENGTH = 8.0  # m of a strip, unless a wall ends it sooner
TIME_MARGIN = 1.0  # s


class Strip(NamedTuple):
    """A straight stretch of floor that starts at the front of a person or a vehicle."""

    front: complex
    heading: complex  # a unit vector
    speed: float
    half_width: float
    depth: float  # m from their front to their back
    length: float

    def row(self, margin: float) -> tuple[float, float, float, float, float, float]:
        """The strip and its owner, as a barrier of navigation.shapes."""
        middle = self.front + self.heading * (self.length - self.depth) / 2
        half_length, yaw = (self.length + self.depth) / 2, cmath.phase(self.heading)
        return (middle.real, middle.imag, yaw, half_length, self.half_width, margin)

    def offsets(self, poses: Array, footprint: Footprint) -> tuple[Array, Array]:
        """How far each pose is ahead of them, and how far its footprint is beside the strip."""
        local = (poses[:, 0] + 1j * poses[:, 1] - self.front) * self.heading.conjugate()
        turns = poses[:, 2] - cmath.phase(self.heading)
        extent = footprint.length * np.abs(np.sin(turns)) + footprint.width * np.abs(np.cos(turns))
        beside = np.abs(local.imag) - self.half_width - extent / 2
        return local.real, np.where(local.real < self.length + footprint.radius, beside, math.inf)

    def passes(self, ahead: Array, times: Array, reach: float) -> np.typing.NDArray[np.bool_]:
        """Whether they are within `reach` of each distance along the strip at about each time."""
        earliest, latest = self.speed * (times - TIME_MARGIN), self.speed * (times + TIME_MARGIN)
        return np.asarray((ahead - reach < latest) & (ahead + reach > earliest - self.depth))


def strip_of(body: TrackedBody, heading: complex, walls: Clearance) -> Strip:
    """The strip that a body would take along that heading."""
    radius = settings().people.radius
    if body.is_round:
        front, half_width, depth = body.centre + heading * radius, radius, 2 * radius
    else:
        local = (body.points @ (1, 1j) - body.centre) * heading.conjugate()
        middle = complex(local.real.max(), (local.imag.max() + local.imag.min()) / 2)
        front, depth = body.centre + middle * heading, float(np.ptp(local.real))
        half_width = max(float(np.ptp(local.imag)) / 2, radius)
    length = 0.0
    while length < LENGTH:
        spot = front + heading * length
        if (room := clearance_at(walls, spot.real, spot.imag)) < radius / 5:
            break
        length += room
    return Strip(front, heading, abs(body.velocity), half_width, depth, min(length, LENGTH))
