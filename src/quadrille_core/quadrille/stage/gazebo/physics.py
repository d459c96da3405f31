"""The stage's one handle on Gazebo."""

from __future__ import annotations

from pathlib import Path
from typing import Self

import numpy as np

from quadrille.body.model import RobotModel, load_model
from quadrille.geometry import Pose2
from quadrille.limits import limits
from quadrille.spatial import quaternion
from quadrille.stage.gazebo.body import GazeboBody
from quadrille.stage.gazebo.robot_sdf import robot_sdf
from quadrille.stage.gazebo.scenery import SdfScenery
from quadrille.stage.gazebo.server import GazeboServer
from quadrille.stage.gazebo.solids import solids_of
from quadrille.stage.gazebo.wire import State, Wire
from quadrille.world.scenario import RobotSpec, Site
from quadrille.world.terrain import Terrain


class Physics:
    """The Gazebo simulation and the bodies in it.

    Gazebo runs from entering this context until leaving it. With `external`, someone else starts
    Gazebo, on the world that `write_world` put in that folder.
    """

    def __init__(self, world: Site, seed: int, external: Path | None = None) -> None:
        self._world, self._seed, self._external = world, seed, external
        self._terrain = Terrain(world, seed)
        self.bodies: list[GazeboBody] = []

    def __enter__(self) -> Self:
        solids = solids_of(self._world, self._seed)
        self.server = GazeboServer(self._external)
        try:
            self.wire = Wire(self.server)
            self._scenery = SdfScenery(solids, self.wire)
        except BaseException:
            self.server.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.server.close()

    def add(
        self, spec: RobotSpec, rng: np.random.Generator, state: State | None = None
    ) -> GazeboBody:
        """Puts a robot into the world: in that state, or else standing at its start."""
        model = load_model(spec.model)
        description = robot_sdf(f"robot {spec.name}", model, visible=self._external is not None)
        state = state or standing_state(model, spec.at, self._terrain)
        body = GazeboBody(
            self.wire, self.wire.add(description, state, model.joint_names), model, rng
        )
        self.bodies.append(body)
        return body

    def remove(self, body: GazeboBody) -> None:
        self.bodies.remove(body)
        self.wire.remove(body.number)

    def step(self, period: float) -> None:
        """Advances every body. Raises PhysicsError if Gazebo has died or hangs."""
        self._scenery.follow([report.state.position for report in self.wire.reports.values()])
        self.wire.step(max(round(period / limits().rates.physics), 1))
        for body in self.bodies:
            body.stepped(period)


def standing_state(model: RobotModel, at: Pose2, terrain: Terrain) -> State:
    """The state of a robot at rest, with a level trunk and each foot on the ground under it."""
    feet = model.standing_feet.copy()
    ground = terrain.height(at.apply(feet[:, :2]))
    level = (ground.min() + ground.max()) / 2
    feet[:, 2] += ground - level
    return State(
        position=np.array([at.x, at.y, level + model.standing_height]),
        orientation=np.array(quaternion(0, 0, at.yaw)),
        velocity=np.zeros(3),
        angular_velocity=np.zeros(3),
        joint_position=model.kinematics.inverse(feet),
        joint_velocity=np.zeros(12),
    )
