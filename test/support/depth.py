"""Takes depth frames of a scene with no run, for the tests of perception."""

import math
from types import SimpleNamespace

import numpy as np

from quadrille.agent.sensing.sensor_requests import SensorRequests
from quadrille.body.model import load_model
from quadrille.geometry import Pose2
from quadrille.messages.sensing import Find
from quadrille.perception.optics import optics_of
from quadrille.stage.depth.sensor import DepthSensors
from quadrille.world.scenario import Site
from quadrille.world.terrain import Terrain


class Studio:
    """The robot `eye` and any `peers`, each at an (x, y, yaw) on the floor, unless it `climbs`."""

    def __init__(self, at, obstacles=(), things=(), peers=(), seed=0, climbs=False):
        self._climbs = climbs
        self.model = load_model("default")
        self.optics = optics_of(self.model)
        self.site = Site(floor=(8.0, 6.0), obstacles=tuple(obstacles))
        names = ["eye", *(f"peer{k}" for k in range(len(peers)))]
        self.bodies = {
            name: self._body(pose) for name, pose in zip(names, [at, *peers], strict=True)
        }
        self.sensors = DepthSensors(
            self.site, dict.fromkeys(names, self.model), seed, lambda: things
        )

    @property
    def trunk(self):
        return self.bodies["eye"].truth

    def move(self, at):
        self.bodies["eye"] = self._body(at)

    def frame(self, gaze):
        """The frame, and the pose of the sensor that took it."""
        self.sensors.turn("eye", gaze, 0.0)
        depth = self.sensors.frames(math.inf, self.bodies)["eye"]
        return depth, self.optics.pose(self.trunk, depth.gaze)

    def true_depths(self, gaze):
        trunks = np.array([body.truth for body in self.bodies.values()])
        return self.sensors.cast("eye", self.optics.pose(self.trunk, gaze), gaze, trunks)

    def find(self, kind, size, near, radius=0.25):
        requests = SensorRequests(self.optics)
        requests.take(0.0, Find(1, kind, size, near, radius))
        x, y, *_, yaw = self.trunk
        (sighting,) = requests.answer(*self.frame(requests.gaze(self.trunk)), Pose2(x, y, yaw))
        return sighting

    def _body(self, at):
        x, y, yaw = map(float, at)
        z = Terrain.walkable(self.site).height_at(x, y) * self._climbs + self.model.standing_height
        return SimpleNamespace(truth=(x, y, z, 0.0, 0.0, yaw))
