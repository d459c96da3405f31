"""Plans the contact forces, and learns the load that the model leaves out."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.motion.dynamic.contact import ContactObserver
from quadrille.motion.dynamic.footsteps import FootstepInputs
from quadrille.motion.dynamic.force_qp import Pyramid, friction_for
from quadrille.motion.dynamic.mpc import MpcHorizon, Weights, plan_forces
from quadrille.motion.dynamic.reflexes import Reflexes
from quadrille.motion.dynamic.schedule import CYCLE, NEVER, cut_horizon, foresee
from quadrille.motion.dynamic.settings import MpcSettings
from quadrille.motion.dynamic.triples import ZERO, Triple, add, put, triple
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
        self._velocity: Array | None = None  # the body's, as the last plan began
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
        self._odom_from_trunk = turn = _on_six_vectors(body.odom_from_trunk)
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
        tipping = GRAVITY * (overhang or 0j)
        load = _loads(turn, self._payload, self._inertia.of_feet, feet, tipping)
        response = _turned(turn, self._inertia.response)
        horizon = MpcHorizon(times, contact, levers, wanted, load, response)
        least, normal = GRAVITY * settings.least_load, plane.surface_normal
        needed = friction_for(normal)  # to plan with less is to slide for certain
        friction = min(settings.friction, max(self._contacts.friction, needed))
        pyramid = Pyramid.about(normal, friction, least, self._most)
        self._contacts.normal = normal
        weights = self._weights[overhang is not None]
        plan = plan_forces(horizon, reference.deviation(body, plane), weights, pyramid)
        self._contact, self._plan = contact, plan
        self._spent = [0.0] * len(contact)
        self.failures += not plan.solved

    def take(self, age: float, period: float) -> tuple[NDArray[np.bool_], Array, Array]:
        """The feet that are down, their forces and the body's acceleration, at that age."""
        interval = 0
        while interval + 1 < len(self._spent) and age + period / 2 > self._times[interval + 1]:
            interval += 1
        self._spent[interval] += period
        plan = self._plan
        return self._contact[interval], plan.forces[interval], plan.accelerations[interval]

    def _learn(self, inputs: FootstepInputs) -> None:
        """Compares the last plan with what came of it."""
        body = inputs.body
        velocity = np.array(
            [body.travel.real, body.travel.imag, body.climb, *body.angular_velocity.tolist()]
        )
        if self._velocity is not None:
            _learn_payload(
                self._payload, self._velocity, velocity, np.array(self._spent),
                self._plan.accelerations, self._odom_from_trunk, self._inertia.of_trunk,
                self._settings.disturbance_time,
            )  # fmt: skip
        self._velocity = velocity


@compiled
def _on_six_vectors(rotation: Array) -> Array:
    turn = np.zeros((6, 6))
    for row in range(3):
        for column in range(3):
            turn[row, column] = turn[3 + row, 3 + column] = rotation[row, column]
    return turn


@compiled
def _product(matrix: Array, vector: Array) -> Array:
    """Numba's own `@` is slow to compile."""
    product = np.zeros(len(matrix))
    for row in range(len(matrix)):
        for column in range(len(vector)):
            product[row] += matrix[row, column] * vector[column]
    return product


@compiled
def _turned(turn: Array, matrix: Array) -> Array:
    """turn @ matrix @ turn.T"""
    result = np.empty((6, 6))
    for column in range(6):
        product = _product(turn, _product(matrix, turn[column]))
        for row in range(6):
            result[row, column] = product[row]
    return result


@compiled
def _loads(turn: Array, payload: Array, of_feet: Array, feet: Array, tipping: complex) -> Array:
    """The wrenches (n, 6) of the payload, of gravity, and of those accelerations of the `feet`."""
    loads, swinging = np.empty((len(feet), 6)), np.empty(12)
    gravity = (0.0, 0.0, -GRAVITY, -tipping.imag, tipping.real, 0.0)
    for interval in range(len(feet)):
        for leg in range(4):
            put(swinging[3 * leg :], _unturned(turn, triple(feet[interval, leg])))
        wrench = _product(of_feet, swinging)
        for part in range(6):
            wrench[part] = payload[part] - wrench[part]
        wrench = _product(turn, wrench)
        for part in range(6):
            loads[interval, part] = wrench[part] + gravity[part]
    return loads


@compiled
def _unturned(turn: Array, a: Triple) -> Triple:
    return add(add(add(ZERO, triple(turn[0]), a[0]), triple(turn[1]), a[1]), triple(turn[2]), a[2])


@compiled
def _learn_payload(
    payload: Array, before: Array, velocity: Array, spent: Array, accelerations: Array,
    turn: Array, inertia: Array, time: float,
) -> None:  # fmt: skip
    """Adds what the plan's accelerations, for the times `spent`, leave of a change of velocity."""
    surprise = np.empty(6)
    for part in range(6):
        surprise[part] = velocity[part] - before[part]
    for interval in range(len(spent)):
        for part in range(6 if spent[interval] else 0):
            surprise[part] -= spent[interval] * accelerations[interval, part]
    put(surprise, _unturned(turn, triple(surprise)))
    put(surprise[3:], _unturned(turn, triple(surprise[3:])))
    impulse = _product(inertia, surprise)
    for part in range(6):
        most = LARGEST_PAYLOAD[part]
        payload[part] = min(max(payload[part] + impulse[part] / time, -most), most)
