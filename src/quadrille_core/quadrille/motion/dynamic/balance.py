"""Keeps a plan of contact forces current, and learns the load that the model leaves out."""

from __future__ import annotations

import numpy as np

from quadrille.geometry import Array
from quadrille.motion.dynamic.footwork import Outlook
from quadrille.motion.dynamic.force_qp import Pyramid
from quadrille.motion.dynamic.mpc import ForcePlan, Horizon, Mpc
from quadrille.motion.dynamic.schedule import Schedule
from quadrille.motion.dynamic.settings import MpcSettings
from quadrille.motion.dynamic.vectors import GRAVITY

# A payload weighs on the trunk and tips it. What pushes sideways does not last, and is not learnt.
LASTING = np.array([0.0, 0.0, 1.0, 1.0, 1.0, 0.0])
LARGEST_LOAD = GRAVITY  # m/s^2 or rad/s^2


class Balance:
    def __init__(self, settings: MpcSettings) -> None:
        self._settings, self._mpc = settings, Mpc(settings)
        self._payload = np.zeros(6)  # its acceleration of the body, in the trunk's heading
        self._velocity: Array | None = None
        self._age = self._lifetime = 0.0
        self.plan = ForcePlan(np.zeros((4, 3)), np.zeros(6), solved=True)
        self.failures = 0

    def age(self, period: float) -> None:
        self._age += period

    def due(self, period: float) -> bool:
        return self._age > self._lifetime - period / 2

    def replan(
        self, schedule: Schedule, levers: Array, inverse_inertia: Array, outlook: Outlook
    ) -> None:
        settings, body, reference = self._settings, outlook.body, outlook.reference
        load = self._learn(np.concatenate((body.velocity, body.angular_velocity)), body.yaw)
        middles = (schedule.times[1:] + schedule.times[:-1]) / 2
        horizon = Horizon(
            schedule.times, schedule.contact, levers, reference.accelerations(middles), load
        )
        least, most = GRAVITY * settings.least_load, GRAVITY * settings.most_load
        pyramid = Pyramid.about(outlook.ground.normal, settings.friction, least, most)
        deviation = reference.deviation(body, outlook.ground)
        self.plan = self._mpc.plan(horizon, deviation, inverse_inertia, pyramid)
        self.failures += not self.plan.solved
        self._age, self._lifetime = 0.0, settings.replan_period

    def _learn(self, velocity: Array, yaw: float) -> Array:
        """Compares the last plan with what came of it. Returns the whole load, in `odom`."""
        cos, sin = np.cos(yaw), np.sin(yaw)
        odom_from_heading = np.eye(6)
        odom_from_heading[3:5, 3:5] = ((cos, -sin), (sin, cos))
        if self._velocity is not None:
            surprise = velocity - self._velocity - self._age * self.plan.acceleration
            self._payload += (
                LASTING * (surprise @ odom_from_heading) / self._settings.disturbance_time
            )
            self._payload = self._payload.clip(-LARGEST_LOAD, LARGEST_LOAD)
        self._velocity = velocity
        load: Array = odom_from_heading @ self._payload
        load[2] -= GRAVITY
        return load
