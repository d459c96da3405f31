"""Each robot's sensor head, which turns where it is told and then takes a frame."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.sensing import Depth, Gaze
from quadrille.perception.optics import Optics, optics_of, pose_matrix
from quadrille.perception.settings import sensing_settings
from quadrille.stage.body import Body
from quadrille.stage.depth import rays
from quadrille.stage.depth.scene import Scenery, pose_of, robot_solids, size_of, thing_solids
from quadrille.stage.settings import random_stream
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import Thing
from quadrille.world.scenario import Site

OWN_MARGIN = 0.02  # m
FIRST_FRAME = Gaze(0.0, 0.0, 32, 8)  # unasked, so that the robot learns that it has a sensor


class Renderer(Protocol):
    """Takes the frames in place of the ray caster."""

    def show(self, now: float, trunks: Mapping[str, Array], eyes: Mapping[str, Array]) -> None:
        """Every frame of the stage: where each trunk and each sensor is, as (4, 4) poses."""

    def depths(self, robot: str, gaze: Gaze) -> Array | None:
        """The true depths (rows, columns) of what was last shown. None while it is starting."""


@dataclass(slots=True)
class _Head:
    index: int
    optics: Optics
    rng: np.random.Generator
    gaze: Gaze = FIRST_FRAME


class DepthSensors:
    """Every robot's simulated depth sensor. `things()` gives the objects as they are now."""

    def __init__(
        self,
        world: Site,
        models: Mapping[str, RobotModel],
        seed: int,
        things: Callable[[], Iterable[Thing]] = tuple,
    ) -> None:
        self._settings, self._things = sensing_settings().sensor, things
        self._scenery = Scenery(world, seed, self._settings.range)
        self._heads = {
            name: _Head(index, optics_of(model), random_stream(seed, name, "depth"))
            for index, (name, model) in enumerate(models.items())
        }
        self._shapes = np.array([robot_solids(model) for model in models.values()])
        # Frames take their noise from a random stretch of this, which is quicker than drawing it.
        self._normals = np.random.default_rng(seed).standard_normal(3 * self._settings.most_pixels)
        self._due: dict[str, float] = {}
        self.renderer: Renderer | None = None

    def switch_on(self, robot: str) -> None:
        self._heads[robot].gaze, self._due[robot] = FIRST_FRAME, -math.inf

    def turn(self, robot: str, gaze: Gaze, now: float) -> None:
        head = self._heads[robot]
        old, head.gaze = head.gaze, head.optics.feasible(gaze)
        angle = max(abs(head.gaze.pan - old.pan), abs(head.gaze.tilt - old.tilt))
        self._due[robot] = now + angle / self._settings.slew

    def frames(self, now: float, bodies: Mapping[str, Body]) -> dict[str, Depth]:
        """The depth frames of the heads that have arrived, by robot."""
        ready = [name for name, due in self._due.items() if due <= now]
        if not ready and self.renderer is None:
            return {}
        truths = (value for name in self._heads for value in bodies[name].truth)
        trunks = np.fromiter(truths, float, 6 * len(self._heads)).reshape(-1, 6)
        if self.renderer is not None:
            poses = {name: pose_matrix(*trunks[head.index]) for name, head in self._heads.items()}
            self.renderer.show(now, poses, {name: self._eye(name, trunks) for name in poses})
        frames = {}
        for name in ready:
            gaze, eye = self._heads[name].gaze, self._eye(name, trunks)
            depths = self.cast(name, eye, gaze, trunks)
            if self.renderer is not None and gaze is not FIRST_FRAME:
                if (rendered := self.renderer.depths(name, gaze)) is None:
                    continue
                depths = np.where(self._own(name, rendered, eye, trunks), depths, rendered)
            frames[name] = self._measure(name, depths)
            del self._due[name]
        return frames

    def _own(self, robot: str, depths: Array, eye: Array, trunks: Array) -> NDArray[np.bool_]:
        """The pixels that show the robot or its load. Gazebo's camera cannot leave those out."""
        head = self._heads[robot]
        points = head.optics.points(Depth(head.gaze, depths.ravel()), eye)
        map_from_trunk = pose_matrix(*trunks[head.index])
        parts = [
            Cuboid(map_from_trunk @ pose_of(row), size_of(row)) for row in self._shapes[head.index]
        ] + [thing.bounds for thing in self._things() if thing.carrier == robot]
        gaps = np.min([part.distance(points) for part in parts], axis=0)
        return np.asarray(gaps < OWN_MARGIN).reshape(depths.shape)

    def _eye(self, robot: str, trunks: Array) -> Array:
        head = self._heads[robot]
        return head.optics.pose(tuple(trunks[head.index].tolist()), head.gaze)

    def _measure(self, robot: str, depths: Array) -> Depth:
        head, sensor = self._heads[robot], self._settings
        start = int(head.rng.random() * (len(self._normals) - depths.size))
        normals = self._normals[start : start + depths.size]
        noise = (sensor.noise, sensor.noise_growth, sensor.near, sensor.range)
        return Depth(head.gaze, rays.measured(depths, normals, *noise))

    def cast(self, robot: str, eye: Array, gaze: Gaze, trunks: Array) -> Array:
        """The true depths (rows, columns). A robot sees neither itself nor its load."""
        head, reach = self._heads[robot], self._settings.range
        depths = np.empty((gaze.rows, gaze.columns))
        view = (depths, eye, *head.optics.spread(gaze))
        rays.draw_floor(*view, self._scenery.pits)
        rays.draw(*view, self._scenery.near(eye[0, 3], eye[1, 3]), reach, False)
        if shapes := [thing_solids(thing) for thing in self._things() if thing.carrier != robot]:
            rays.draw(*view, np.concatenate(shapes), reach, False)
        if len(trunks) > 1:
            rays.draw_robots(*view, reach, trunks, self._shapes, head.index)
        return depths
