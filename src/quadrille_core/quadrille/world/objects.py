"""The objects of a scene: their kinds, their shapes and where they are."""

from __future__ import annotations

import cmath
import functools
import itertools
import math
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.spatial import angles_of, pose_at, to_child
from quadrille.world.cuboids import Cuboid, Point3, point3

BOARD = 0.01  # m: the thickness of a box's sides and of a shelf's boards
POST = 0.03  # m: the side of a table's or a chair's leg, and the thickness of its top
SEAT_SHARE = 0.5  # of a chair's height


class Kind(StrEnum):
    """The kinds of object, each of which has its own shape."""

    TABLE = "table"
    BOX = "box"  # open at the top
    SHELF = "shelf"  # open toward its own -y
    CHAIR = "chair"  # its back is at its own -x
    WALL = "wall"
    DOOR = "door"  # hinged at its own -x end
    LID = "lid"  # on a box, hinged along its own +y edge
    BLOCK = "block"
    TOOL = "tool"
    BALL = "ball"
    SCREW = "screw"
    BEAM = "beam"


CONTAINERS = (Kind.BOX, Kind.SHELF)
WIDE_OPEN = {Kind.DOOR: math.pi / 2, Kind.LID: 1.75}  # rad
AJAR = 0.06  # rad: a door or lid that has swung less is shut


@dataclass(frozen=True)
class Thing:
    """An object, as it truly is or as a robot believes it to be."""

    name: str
    kind: Kind
    size: Point3
    mass: float
    centre: Point3  # map frame; of a door or a lid, when it is shut
    yaw: float = 0.0
    tilt: tuple[float, float] = (0.0, 0.0)  # roll and pitch
    fixed: bool = False  # it never moves
    hinged: bool = False
    swing: float = 0.0  # rad open
    support: str = ""  # the object that it rests on or in; empty for the ground or a robot
    inside: bool = False  # whether in its support rather than on it
    carrier: str = ""  # the robot that has it
    limb: str = ""  # of that robot, whose gripper holds it; empty on the tray
    rough: bool = False  # known only to about a hand's breadth
    missing: bool = False  # looked for there in vain

    @functools.cached_property
    def pose(self) -> Array:
        """The (4, 4) map_from_thing, of its centre."""
        shut = pose_at(self.centre, self.yaw, self.tilt[1], self.tilt[0])
        if not self.hinged:
            return shut
        if self.kind is Kind.DOOR:
            hinge = np.array([-self.size[0] / 2, 0.0, 0.0])
            return np.asarray(shut @ pose_at(hinge, yaw=self.swing) @ pose_at(-hinge))
        hinge = np.array([0.0, self.size[1] / 2, -self.size[2] / 2])
        return np.asarray(shut @ pose_at(hinge, roll=-self.swing) @ pose_at(-hinge))

    @property
    def position(self) -> Array:
        return self.pose[:3, 3]

    @property
    def at(self) -> Pose2:
        return Pose2(float(self.pose[0, 3]), float(self.pose[1, 3]), angles_of(self.pose)[2])

    @property
    def bounds(self) -> Cuboid:
        return Cuboid(pose_at(self.centre) if self.kind is Kind.BALL else self.pose, self.size)

    @functools.cached_property
    def solids(self) -> tuple[Cuboid, ...]:
        """Its shape in the map frame. A ball is given as the cube around it."""
        return tuple(part.seen_from(self.bounds.pose) for part in shape_of(self.kind, self.size))

    @property
    def loose(self) -> bool:
        return not (self.fixed or self.hinged)

    @property
    def is_open(self) -> bool:
        return self.swing > AJAR

    def surface(self, inside: bool = False) -> Cuboid:
        """The level rectangle, of no height, on which it supports other things."""
        length, width, height = self.size
        if inside:
            return self._sheet(BOARD - height / 2, length - 2 * BOARD, width - 2 * BOARD)
        if self.kind is Kind.CHAIR:
            return self._sheet((SEAT_SHARE - 0.5) * height, length - 2 * POST, width)
        return self._sheet(height / 2, length, width)

    def placed(self, pose: Array) -> Thing:
        roll, pitch, yaw = angles_of(pose)
        return replace(self, centre=point3(pose[:3, 3]), yaw=yaw, tilt=(roll, pitch))

    def nearest(self, point: Array) -> Array:
        """Its point that is nearest to that one."""
        if self.kind is Kind.BALL:
            away = point - self.position
            radius = self.size[0] / 2
            return np.asarray(self.position + away * radius / max(math.hypot(*away), radius))
        points = (solid.nearest(point) for solid in self.solids)
        return min(points, key=lambda found: math.dist(found, point))

    def shifted(self, by: Array) -> Thing:
        return replace(self, centre=point3(self.centre + by))

    def swung_toward(self, held: Array, hand: Array) -> Thing:
        """A door or a lid, turned so that its point `held` comes nearest to `hand`."""
        length, width, height = self.size
        shut = pose_at(self.centre, self.yaw)
        points = to_child(shut, np.array([held, hand]))
        if self.kind is Kind.DOOR:
            was, now = (complex(x + length / 2, y) for x, y, _ in points)
        else:
            was, now = (complex(width / 2 - y, z + height / 2) for _, y, z in points)
        swing = self.swing + cmath.phase(now * was.conjugate())
        return replace(self, swing=min(max(swing, 0.0), WIDE_OPEN[self.kind]))

    def _sheet(self, z: float, length: float, width: float) -> Cuboid:
        return Cuboid(self.pose @ pose_at((0.0, 0.0, z)), (length, width, 0.0))


@functools.cache
def shape_of(kind: Kind, size: Point3) -> tuple[Cuboid, ...]:
    """The boxes that make an object, about its own centre."""
    length, width, height = size
    if kind is Kind.TABLE:
        return _on_legs(size, height)
    if kind is Kind.CHAIR:
        back = (1 - SEAT_SHARE) * height
        rest = Cuboid(pose_at(((POST - length) / 2, 0, (height - back) / 2)), (POST, width, back))
        return (*_on_legs(size, SEAT_SHARE * height), rest)
    if kind in CONTAINERS:
        opening = (2, 1) if kind is Kind.BOX else (1, -1)
        faces = itertools.product((2, 1, 0), (-1, 1))
        return tuple(_board(size, *face) for face in faces if face != opening)
    return (Cuboid(np.eye(4), size),)


def _board(size: Point3, axis: int, side: int) -> Cuboid:
    centre, extent = np.zeros(3), np.array(size)
    centre[axis], extent[axis] = side * (size[axis] - BOARD) / 2, BOARD
    return Cuboid(pose_at(centre), point3(extent))


def _on_legs(size: Point3, top: float) -> tuple[Cuboid, ...]:
    length, width, height = size
    x, y, leg = (length - POST) / 2, (width - POST) / 2, top - POST
    legs = (
        Cuboid(pose_at((i * x, j * y, (leg - height) / 2)), (POST, POST, leg))
        for i, j in itertools.product((-1, 1), repeat=2)
    )
    return (Cuboid(pose_at((0, 0, top - (POST + height) / 2)), (length, width, POST)), *legs)
