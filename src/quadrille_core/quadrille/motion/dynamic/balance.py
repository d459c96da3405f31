"""Keeps a plan of contact forces current, and learns the load that the model leaves out."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.motion.dynamic.footwork import Outlook
from quadrille.motion.dynamic.force_qp import Pyramid
from quadrille.motion.dynamic.mpc import ForcePlan, Horizon, Mpc
from quadrille.motion.dynamic.schedule import Schedule
from quadrille.motion.dynamic.settings import MpcSettings
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.dynamic.whole_body import Inertia

# A payload weighs on the trunk and tips it. What pushes sideways does not last, and is not learnt.
LARGEST_PAYLOAD = GRAVITY * np.array([0.0, 0.0, 0.5, 0.05, 0.05, 0.0])  # N and N m per kg


class Balance:
    def __init__(self, inertia: Inertia, settings: MpcSettings) -> None:
        self._inertia = inertia
        self._settings, self._mpc = settings, Mpc(settings)
        self._payload = np.zeros(6)  # its wrench per unit mass, in the trunk's frame
        self._velocity: Array | None = None
        self._age = math.inf  # s since the last plan
        self.plan = ForcePlan(np.zeros((4, 3)), np.zeros(6), solved=True)
        self.failures = 0

    def age(self, period: float) -> None:
        self._age += period

    def due(self, period: float) -> bool:
        return self._age > self._settings.replan_period - period / 2

    def replan(
        self, schedule: Schedule, levers: Array, foot_accelerations: Array, outlook: Outlook
    ) -> None:
        settings, body, reference = self._settings, outlook.body, outlook.reference
        odom_from_trunk = np.zeros((6, 6))
        odom_from_trunk[:3, :3] = odom_from_trunk[3:, 3:] = body.odom_from_trunk
        self._learn(np.concatenate((body.velocity, body.angular_velocity)), odom_from_trunk)
        swinging = foot_accelerations.reshape(-1, 12) @ self._inertia.of_feet.T
        load = (self._payload - swinging) @ odom_from_trunk.T
        load[:, 2] -= GRAVITY
        wanted = reference.accelerations((schedule.times[1:] + schedule.times[:-1]) / 2)
        response = odom_from_trunk @ self._inertia.response @ odom_from_trunk.T
        horizon = Horizon(schedule.times, schedule.contact, levers, wanted, load, response)
        least, most = GRAVITY * settings.least_load, GRAVITY * settings.most_load
        pyramid = Pyramid.about(outlook.ground.normal, settings.friction, least, most)
        self.plan = self._mpc.plan(horizon, reference.deviation(body, outlook.ground), pyramid)
        self.failures += not self.plan.solved
        self._age = 0.0

    def _learn(self, velocity: Array, odom_from_trunk: Array) -> None:
        """Compares the last plan with what came of it."""
        if self._velocity is not None:
            surprise = velocity - self._velocity - self._age * self.plan.acceleration
            impulse = self._inertia.of_trunk @ (surprise @ odom_from_trunk)
            payload = self._payload + impulse / self._settings.disturbance_time
            self._payload = payload.clip(-LARGEST_PAYLOAD, LARGEST_PAYLOAD)
        self._velocity = velocity
