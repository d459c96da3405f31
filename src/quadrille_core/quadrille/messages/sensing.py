"""What passes to and from the depth sensor, and what a task may ask of it."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.geometry import Array, Pose2
from quadrille.messages.base import Message

Vector = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Gaze(Message):
    """Turns the sensor head, which takes one frame when it gets there."""

    pan: float  # rad to the left, about the trunk's vertical
    tilt: float  # rad downward from the sensor's mounting
    columns: int
    rows: int
    zoom: float = 1.0  # 2 crops the frame to the middle half of its width and height


@dataclass(frozen=True, slots=True, eq=False)
class Depth(Message):
    """One frame, as of the Sense that carries it."""

    gaze: Gaze
    depths: Array  # m along the optical axis, row by row from the top left; 0 is no return


@dataclass(frozen=True, slots=True, eq=False)
class Cloud(Message):
    """Returns from a real robot's lidar or depth camera, as of the latest Sense."""

    points: Array  # (n, 3), trunk frame
    origin: Vector = (0.0, 0.0, 0.0)  # of the sensor, trunk frame


@dataclass(frozen=True, slots=True)
class Horizon(Message):
    """How much of the trajectory is seen to be clear. Locomotion stops there, as at a permit."""

    time: float  # s along its trajectory


@dataclass(frozen=True, slots=True)
class Look(Message):
    """Takes a fine frame of a point of the map frame. Looked answers it."""

    id: int
    target: Vector


@dataclass(frozen=True, slots=True)
class Looked(Message):
    """The answer to a Look."""

    id: int
    failure: str = ""


@dataclass(frozen=True, slots=True)
class Watch(Message):
    """Keeps the head on a point of the map frame whenever the way ahead can spare it."""

    target: Vector | None


@dataclass(frozen=True, slots=True)
class Find(Message):
    """Asks the pattern matcher for an object's pose. Sighting answers it."""

    id: int
    kind: str
    size: Vector
    near: Vector  # where its centre roughly is, map frame
    radius: float = 0.25  # m from `near`, horizontally, within which to search


@dataclass(frozen=True, slots=True)
class Sighting(Message):
    """The answer to a Find.

    Without a pose, `hidden` tells a place that could not be seen from one that is empty.
    """

    id: int
    map_from_object: Pose2 | None = None  # its yaw is known only up to the shape's symmetry
    z: float = 0.0  # m, of its centre
    map_from_trunk: Pose2 | None = None  # as believed then: relative to this the pose is exact
    hidden: bool = False
    reason: str = ""
