"""A robot's body in Gazebo."""

from __future__ import annotations

import numpy as np
import pinocchio

from quadrille.body.model import RobotModel
from quadrille.geometry import Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.body import Actuation, JointCommand, Level, Sense
from quadrille.motion.dynamic.mechanism import DynamicMechanism
from quadrille.motion.dynamic.vectors import shortened
from quadrille.motion.mechanism import Intent
from quadrille.stage.body import Truth
from quadrille.stage.gazebo.sensors import Sensors
from quadrille.stage.gazebo.wire import Report, Wire
from quadrille.world.scenario import Size

PUSH_TIME = 0.1  # s


class Brake:
    """What a robot's firmware does when its software dies: slows down at the limit, and stands."""

    def __init__(self, model: RobotModel, twist: Twist2) -> None:
        self._mechanism = DynamicMechanism(model, Pose2(0.0, 0.0), twist)
        self._twist, self._time = twist, 0.0

    def command(self, sense: Sense, period: float) -> JointCommand | None:
        motion, (forward, left, yaw_rate) = limits().motion, self._twist
        velocity = complex(forward, left)
        velocity -= shortened(velocity, motion.acceleration * period)
        yaw_rate -= shortened(yaw_rate, motion.yaw_acceleration * period).real
        self._twist = Twist2(velocity.real, velocity.imag, yaw_rate)
        self._time += period
        self._mechanism.observe(self._time, sense)
        return self._mechanism.act(Intent(self._twist), period).joints


class GazeboBody:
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
        rotation = pinocchio.Quaternion(state.orientation).matrix()
        return Truth(*state.position.tolist(), *pinocchio.rpy.matrixToRpy(rotation).tolist())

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
        self._brake = self._brake or Brake(self._model, self.twist)
        if (command := self._brake.command(self._sense, period)) is not None:
            self._wire.servo(self.number, command)

    def push(self, impulse: Size) -> None:
        step = limits().rates.physics
        steps = max(round(PUSH_TIME / step), 1)
        self._wire.push(self.number, np.divide(impulse, steps * step), steps)
