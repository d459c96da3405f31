"""Whether the kinematic level's feet stay put, and its walk is statically stable."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np
import shapely

from quadrille.agent.locomotion import Locomotion
from quadrille.bench.figure import Figure
from quadrille.bench.trial import make_scenario
from quadrille.body.model import load_model
from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.messages.body import Level
from quadrille.spatial import matrix, to_parent
from quadrille.stage.kinematic_body import KinematicBody
from quadrille.stage.local import LocalTransport
from quadrille.stage.observer import Observer
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run

SUMMARY = "foot slip and static balance at the kinematic level"

MODELS = ("default", "go2", "go1", "a1", "anymal_c")
WALKS = ("walk to (4, 3)", "walk to (4, 4.5)", "walk to (3, 3.5)")
OTHERS = (
    "trot to (8, 5)",
    "turn left",
    "step left 0.5 m",
    "back up 1 m",
    "run to (22, 3)",
    "walk to (21, 3)",
)


class Footing(Observer):
    """Measures the body's true pose and joints. Only which feet are down is the robot's word."""

    def __init__(self, model: str) -> None:
        self._model = load_model(model)
        self._landed: list[Array | None] = [None] * 4
        self._angles = self._model.standing_pose
        self.slip = 0.0  # m that any foot strayed from where it landed
        self.margin = math.inf  # m of the centre of gravity inside the feet that are down
        self.joint_speed = 0.0  # share of a motor's limit

    def on_frame(self, run: Run) -> None:
        if not run.live:
            return
        model, body = self._model, cast(KinematicBody, run.stage.bodies["ada"])
        angles, pose = body.angles, matrix(*body.truth)
        points = np.vstack([model.kinematics.feet(angles), model.centre_of_gravity(angles)])
        *feet, centre = to_parent(pose, points)
        down = locomotion_of(run, "ada").mechanism.clock.contacts()
        for leg, (foot, landed) in enumerate(zip(feet, self._landed, strict=True)):
            self._landed[leg] = (foot if landed is None else landed) if down[leg] else None
            if down[leg] and landed is not None:
                self.slip = max(self.slip, math.dist(foot, landed))
        self.margin = min(self.margin, _margin(centre, list(itertools.compress(feet, down))))
        speeds = np.abs(angles - self._angles) / limits().rates.frame
        self.joint_speed = max(self.joint_speed, float(np.max(speeds / model.velocity_limits)))
        self._angles = angles


def measure(quick: bool) -> Iterator[Figure]:
    for model in MODELS[: 1 if quick else None]:
        walking, others = follow(model, WALKS), follow(model, OTHERS)
        slip = 1000 * max(walking.slip, others.slip)
        yield Figure(f"{model}: worst slip in a step", slip, "mm", at_most=5)
        yield Figure(f"{model}: least margin in a walk", 1000 * walking.margin, "mm", at_least=0)
        fastest = max(walking.joint_speed, others.joint_speed)
        yield Figure(f"{model}: fastest joint", round(100 * fastest, 3), "% of its limit", 100)


def follow(model: str, orders: Sequence[str]) -> Footing:
    robot = {"name": "ada", "at": [2, 3, 0], "model": model}
    given = [{"robot": "ada", "do": text} for text in orders]
    scenario = make_scenario({"floor": [25, 9], "robots": [robot], "orders": given})
    footing = Footing(model)
    with Run(scenario, RunOptions(None, "local", 0, Level.KINEMATIC), [footing]) as run:
        run.step_to_end()
    if failed := [order for order in run.result().orders if order.status != "done"]:
        raise RuntimeError(f'"{failed[0].text}" was not done: {failed[0].reason}')
    return footing


def locomotion_of(run: Run, robot: str) -> Locomotion:
    return cast(Locomotion, cast(LocalTransport, run.transport).hosts[robot].agent.locomotion)


def _margin(centre: Array, feet: Sequence[Array]) -> float:
    """Negative outside their polygon, and with fewer than three."""
    if len(feet) < 3:
        return -math.inf
    polygon = shapely.MultiPoint(np.array(feet)[:, :2]).convex_hull
    point = shapely.Point(centre[:2])
    return float(polygon.boundary.distance(point)) * (1 if polygon.contains(point) else -1)
