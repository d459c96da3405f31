"""A robot's body in Gazebo."""

from __future__ import annotations

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.body import Actuation, Level, Sense
from quadrille.spatial import roll_pitch_yaw
from quadrille.stage.body import Truth
from quadrille.stage.gazebo.brake import Brake
from quadrille.stage.gazebo.sensors import Sensors
from quadrille.stage.gazebo.wire import Report, Wire
from quadrille.world.scenario import Size

PUSH_TIME = 0.1  # s


class GazeboBody:
    """The Body of a robot at the dynamic level, which Gazebo simulates."""

    level = Level.DYNAMIC

    def __init__(
        self, wire: Wire, number: int, model: RobotModel, rng: np.random.Generator
    ) -> None:
        self._wire, self._model = wire, model
        self.number = number
        self._sensors = Sensors(rng, self.report)
        self._sense = self._sensors.read(self.report, limits().rates.control)
        self._brake: Brake | None = None

    @property
    def report(self) -> Report:
        """The whole truth, for records and benchmarks."""
        return self._wire.reports[self.number]

    @property
    def truth(self) -> Truth:
        state = self.report.state
        x, y, z = state.position.tolist()
        return Truth(x, y, z, *roll_pitch_yaw(state.orientation))

    @property
    def angles(self) -> Array:
        return self.report.state.joint_position

    @property
    def twist(self) -> Twist2:
        """The trunk's true velocity."""
        state = self.report.state
        forward, left = Pose2(0.0, 0.0, -self.truth.yaw).apply(state.velocity[:2]).tolist()
        return Twist2(forward, left, float(state.angular_velocity[2]))

    def stepped(self, period: float) -> None:
        """Physics has advanced by `period` seconds."""
        self._sense = self._sensors.read(self.report, period)

    def sense(self) -> Sense:
        return self._sense

    def act(self, actuation: Actuation, period: float) -> None:
        if actuation.joints is None:
            self.brake(period)
        else:
            self._brake = None
            self._wire.servo(self.number, actuation.joints)

    def brake(self, period: float) -> None:
        self._brake = self._brake or Brake(self._model, self.twist, self._sense)
        self._wire.servo(self.number, self._brake.command(self._sense, period))

    def push(self, impulse: Size) -> None:
        step = limits().rates.physics
        steps = max(round(PUSH_TIME / step), 1)
        self._wire.push(self.number, np.divide(impulse, steps * step), steps)
