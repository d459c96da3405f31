"""Plans the contact forces, and learns the load that the model leaves out."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.motion.dynamic.contact import ContactObserver
from quadrille.motion.dynamic.footsteps import FootstepInputs
from quadrille.motion.dynamic.force_qp import Pyramid, friction_for
from quadrille.motion.dynamic.mpc import MpcHorizon, Weights, plan_forces
from quadrille.motion.dynamic.reflexes import Reflexes
from quadrille.motion.dynamic.schedule import CYCLE, NEVER, cut_horizon, foresee
from quadrille.motion.dynamic.settings import MpcSettings
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.dynamic.whole_body import WholeBody

# A payload weighs on the trunk and tips it. What pushes sideways does not last, and is not learnt.
LARGEST_PAYLOAD = GRAVITY * np.array([0.0, 0.0, 0.5, 0.05, 0.05, 0.0])  # N and N m per kg


class Balance:
    """Plans the contact forces by MPC, and estimates the payload from what comes of them."""

    def __init__(
        self, body: WholeBody, settings: MpcSettings, contacts: ContactObserver, reflexes: Reflexes
    ) -> None:
        self._contacts, self._reflexes = contacts, reflexes
        self._inertia, self._settings = body.inertia, settings
        self._radius = body.robot.legs[0].foot_radius
        self._stretch = (body.robot.standing_height / settings.reference_height) ** 0.5
        self._most = min(settings.most_load * GRAVITY, body.strongest_push)
        velocity = np.array(settings.velocity_weights)
        self._weights = [
            Weights(np.array(pose), velocity, settings.force_weight)
            for pose in (settings.pose_weights, settings.standing_weights)
        ]
        self._payload = np.zeros(6)  # its wrench per unit mass, in the trunk's frame
        self._expected: Array | None = None  # the velocity that the plan should have led to
        self._odom_from_trunk = np.zeros((6, 6))
        self.failures = 0

    @property
    def payload_lever(self) -> complex:
        """How far the payload moves the centre of gravity, in `odom`."""
        _, _, down, about_x, about_y, _ = (self._odom_from_trunk @ self._payload).tolist()
        return complex(about_y, -about_x) / float(GRAVITY - down)

    def replan(
        self,
        steps: Array,
        footing: Array,
        inputs: FootstepInputs,
        overhang: complex | None,
        tick: float,
    ) -> None:
        """Solves the MPC for the coming frame.

        `overhang` is from the centre to the true centre of mass, and None unless it stands.
        """
        settings, (body, reference, plane, _) = self._settings, inputs
        turn = self._odom_from_trunk
        turn[:3, :3] = turn[3:, 3:] = body.odom_from_trunk
        self._learn(inputs)
        span, longest = settings.horizon * self._stretch, settings.longest_interval * self._stretch
        times, contact = cut_horizon(steps, tick, span, longest)
        self._reflexes.excuse(contact[0])
        self._times = times.tolist()
        path, wanted = reference.foresee(self._times, body, plane, settings.drift_time)
        path[:, 2] += self._radius  # forces act at the soles
        cycle = steps.item(0, CYCLE)
        stride = 0j if cycle >= NEVER else reference.velocity * cycle
        strides = np.array([stride.real, stride.imag, plane.rise(stride)])
        levers, feet = foresee(steps, times, footing, path, strides)
        swinging = (feet.reshape(-1, 3) @ body.odom_from_trunk).reshape(-1, 12)
        load = (self._payload - swinging @ self._inertia.of_feet.T) @ turn.T
        tipping = GRAVITY * (overhang or 0j)
        load += (0.0, 0.0, -GRAVITY, -tipping.imag, tipping.real, 0.0)
        response = turn @ self._inertia.response @ turn.T
        horizon = MpcHorizon(times, contact, levers, wanted, load, response)
        least = GRAVITY * settings.least_load
        needed = friction_for(plane.surface_normal)  # to plan with less is to slide for certain
        friction = min(settings.friction, max(self._contacts.friction, needed))
        pyramid = Pyramid.about(plane.surface_normal, friction, least, self._most)
        self._contacts.normal = plane.surface_normal
        weights = self._weights[overhang is not None]
        plan = plan_forces(horizon, reference.deviation(body, plane), weights, pyramid)
        self._intervals = list(zip(contact, plan.forces, plan.accelerations, strict=True))
        self._spent = [0.0] * len(contact)
        self.failures += not plan.solved

    def take(self, age: float, period: float) -> tuple[NDArray[np.bool_], Array, Array]:
        """The feet that are down, their forces and the body's acceleration, at that age."""
        interval = 0
        while interval + 1 < len(self._spent) and age + period / 2 > self._times[interval + 1]:
            interval += 1
        self._spent[interval] += period
        return self._intervals[interval]

    def _learn(self, inputs: FootstepInputs) -> None:
        """Compares the last plan with what came of it."""
        body = inputs.body
        velocity = np.array(
            [body.travel.real, body.travel.imag, body.climb, *body.angular_velocity.tolist()]
        )
        if self._expected is not None:
            surprise = velocity - self._expected
            for spent, (_, _, acceleration) in zip(self._spent, self._intervals, strict=True):
                if spent:
                    surprise -= spent * acceleration
            impulse = self._inertia.of_trunk @ (surprise @ self._odom_from_trunk)
            payload = self._payload + impulse / self._settings.disturbance_time
            self._payload = np.minimum(np.maximum(payload, -LARGEST_PAYLOAD), LARGEST_PAYLOAD)
        self._expected = velocity
