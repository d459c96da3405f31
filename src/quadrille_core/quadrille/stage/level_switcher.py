"""Gives each robot on `auto` the body that its control switches ask for, and moves the camera."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import numpy as np

from quadrille.body.model import load_model
from quadrille.errors import InputError
from quadrille.limits import limits
from quadrille.messages.body import NO_OFFSET, Actuation, Camera, Level, Offset
from quadrille.motion.settings import skill_settings
from quadrille.stage.body import Body
from quadrille.stage.handover import Posed, physical_state
from quadrille.stage.kinematic_body import KinematicBody
from quadrille.stage.settings import random_stream
from quadrille.world.scenario import RobotSpec, Site
from quadrille.world.terrain import Terrain

if TYPE_CHECKING:
    from quadrille.stage.gazebo.body import GazeboBody
    from quadrille.stage.gazebo.physics import Physics

NO_CAMERA = Camera((0.0, 0.0, 0.0), (0.0, 0.0, 0.0), field_of_view=0.0)

_log = logging.getLogger(__name__)


class LevelSwitcher:
    """The mover of robots between kinematic bodies and Gazebo, as their levels change.

    `physics` starts Gazebo when it is first called, or raises InputError.
    """

    def __init__(
        self,
        world: Site,
        robots: Mapping[str, RobotSpec],
        seed: int,
        physics: Callable[[], Physics],
    ) -> None:
        self._world, self._robots, self._seed, self._physics = world, robots, seed, physics
        self._terrain, self._frame = Terrain(world, seed), limits().rates.frame
        self.told: Camera | None = None  # for the robots' Sense
        self.handovers = 0
        self._interest: dict[str, float] = {}
        self._rising: dict[str, Posed] = {}  # each as it was when it asked, a frame before
        self._sinking: dict[str, Offset] = {}
        self._has_gazebo = True

    @property
    def camera(self) -> Camera | None:
        return None if self.told is NO_CAMERA else self.told

    def place(self, camera: Camera | None) -> None:
        """Sets the camera, or takes it away. Any thread may call it."""
        self.told = camera or (self.told and NO_CAMERA)

    def hear(self, name: str, actuation: Actuation, body: Body) -> None:
        """Notes a robot's switches before its body acts. One that names its level keeps it."""
        if (switches := actuation.switches) is None or self._robots[name].level is not None:
            return
        self._interest.pop(name, None)
        if switches.interest > 0:
            self._interest[name] = switches.interest
        if not isinstance(body, KinematicBody):
            if switches.level is not Level.DYNAMIC:
                self._sinking[name] = actuation.trunk or NO_OFFSET
        elif switches.level is Level.DYNAMIC and self._has_gazebo:
            self._rising[name] = Posed(body.truth, body.angles)

    def direct(self, bodies: MutableMapping[str, Body]) -> None:
        """Moves bodies into and out of Gazebo, at the start of a frame."""
        for name, before in self._rising.items():
            if self._start_gazebo():
                bodies[name] = self._into_gazebo(name, cast(KinematicBody, bodies[name]), before)
        for name in self._sinking:
            bodies[name] = self._out_of_gazebo(name, cast("GazeboBody", bodies[name]))
        self._rising.clear()
        self._sinking.clear()
        if self._interest and (camera := self.camera) is not None and camera.follows:
            name = max(self._interest, key=self._interest.__getitem__)
            moved = _toward(
                camera, bodies[name].truth[:2], skill_settings().camera_speed * self._frame
            )
            self.told = moved if self.told is camera else self.told

    def _start_gazebo(self) -> bool:
        try:
            if self._has_gazebo:
                self._physics()
        except InputError as error:
            self._has_gazebo = False
            _log.warning(f"warning: robots on auto will stay at the cheaper levels, since {error}")
        return self._has_gazebo

    def _into_gazebo(self, name: str, old: KinematicBody, before: Posed) -> Body:
        spec, now = self._robots[name], Posed(old.truth, old.angles)
        state = physical_state(load_model(spec.model), before, now, self._frame, self._terrain)
        body = self._physics().add(spec, self._chance(name), state)
        if any(old.push_to_come):
            body.push(old.push_to_come)
        return body

    def _out_of_gazebo(self, name: str, old: GazeboBody) -> Body:
        spec = self._robots[name]
        body = KinematicBody(spec, Level.KINEMATIC, self._world, self._chance(name), self._seed)
        body.take_over(old.truth, old.twist, self._sinking[name], old.angles)
        self._physics().remove(old)
        return body

    def _chance(self, name: str) -> np.random.Generator:
        self.handovers += 1
        return random_stream(self._seed, name, f"body {self.handovers}")


def _toward(camera: Camera, point: tuple[float, ...], most: float) -> Camera:
    """Slid sideways, so that it looks nearer to that point of the floor from the same direction."""
    (x, y, z), (east, north, up) = camera.position, camera.target
    share = most / max(math.dist((east, north), point), most)
    dx, dy = share * (point[0] - east), share * (point[1] - north)
    return replace(camera, position=(x + dx, y + dy, z), target=(east + dx, north + dy, up))
