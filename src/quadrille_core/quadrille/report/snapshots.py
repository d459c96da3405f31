"""The fleet at one instant, as the records and the displays take it from the stage."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.spatial.transform import Rotation

from quadrille.body.model import RobotModel, load_model
from quadrille.geometry import Array
from quadrille.messages.body import Level
from quadrille.spatial import angles_of
from quadrille.stage.body import Body
from quadrille.stage.stage import Stage
from quadrille.world.objects import Thing

if TYPE_CHECKING:
    from quadrille.stage.gazebo.body import GazeboBody


@dataclass(frozen=True, eq=False)
class FleetSnapshot:
    """The fleet at one instant, in the scenario's order. A pose is x, y, z, roll, pitch, yaw."""

    time: float
    trunks: Array  # (robots, 6)
    angles: Array  # (robots, 12)
    levels: tuple[str, ...]
    objects: Array  # (movable objects and then people, 6)
    work: Array  # J done so far by each robot's motors; NaN unless it is in the physics
    lights: Array  # (robots,), from 0 to 1
    heads: Array | None = None  # (robots, 2) of pan and tilt; None if all look straight ahead

    @property
    def head_angles(self) -> Array:
        return np.zeros((len(self.trunks), 2)) if self.heads is None else self.heads


def take_snapshot(stage: Stage) -> FleetSnapshot:
    bodies = stage.bodies.values()
    things = (stage.objects.things[o.name] for o in stage.scenario.world.objects if not o.fixed)
    return FleetSnapshot(
        stage.time,
        np.array([body.truth for body in bodies]),
        np.array([body.angles for body in bodies]),
        tuple(body.level.value for body in bodies),
        np.vstack([object_rows(things), stage.people.rows()]),
        np.array([_work(body) for body in bodies]),
        np.array(list(stage.lights.values())),
        np.array(stage.heads()),
    )


def object_rows(things: Iterable[Thing]) -> Array:
    return np.array([[*thing.pose[:3, 3], *angles_of(thing.pose)] for thing in things]).reshape(
        -1, 6
    )


def _work(body: Body) -> float:
    return cast("GazeboBody", body).report.work if body.level is Level.DYNAMIC else np.nan


def models_of(stage: Stage) -> dict[str, RobotModel]:
    return {name: load_model(spec.model) for name, spec in stage.robots.items()}


def movable_objects(stage: Stage) -> list[str]:
    """The names of the rows of a snapshot's `objects`."""
    things = [thing.name for thing in stage.scenario.world.objects if not thing.fixed]
    return things + [person.name for person in stage.scenario.people]


def with_quaternions(poses: Array) -> Array:
    """(n, 7): each position, then its quaternion x, y, z, w."""
    if not len(poses):
        return np.zeros((0, 7))
    return np.asarray(np.c_[poses[:, :3], Rotation.from_euler("xyz", poses[:, 3:]).as_quat()])
