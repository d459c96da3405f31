"""What the feet feel of the ground, from the joints' torques and speeds."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.body import Sense
from quadrille.motion.dynamic.limbs import least_squares
from quadrille.motion.dynamic.settings import ContactSettings
from quadrille.motion.dynamic.triples import ZERO, Triple, add, dot, put, triple
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.motion.dynamic.whole_body import WholeBody

NEAR_STOP = 0.01  # rad
NEAR_TOP_SPEED = 0.95
OPPOSED = 0.8  # the least cosine between a slide and the friction against it
FULL_GRIP = 1.0  # the friction of ground on which no foot has lately slipped
NONE_FELT = (False,) * 4

Flags = NDArray[np.bool_]  # one for each foot


class ContactObserver:
    """Estimates the ground's force on each foot, which feet touch it, and its friction.

    The force is what the legs' dynamics leave unexplained of the measured torques. A URDF leaves
    out the rotors' inertia, so that is learnt from the legs in swing. A foot that slides shows the
    friction, as the ratio of its force along the ground to that into it.
    """

    def __init__(self, body: WholeBody, settings: ContactSettings) -> None:
        self._body, self._settings, robot = body, settings, body.robot
        self.forces = np.zeros((4, 3))  # per unit of the robot's mass, with the axes of `odom`
        self.velocities = np.zeros((4, 3))  # of the soles, in `odom`
        self.touching: Flags = np.ones(4, np.bool_)
        self.firm: Flags = np.ones(4, np.bool_)  # touching, and not slipping
        self.numb = True  # whether the body reports no torques
        self.delay = 0.0  # s from these readings until a command can answer them
        self.normal = UP  # of the ground, which the force plan keeps up to date
        self.friction = FULL_GRIP
        ends = (robot.lower_limits + NEAR_STOP, robot.upper_limits - NEAR_STOP)
        self._limits = np.array((*ends, robot.velocity_limits * NEAR_TOP_SPEED))
        self._free_for, self._swung_for, self._slid_for = np.zeros((3, 4))  # control steps
        self._rotor_fit = np.zeros(2)  # sums of torque times acceleration, and of its square
        self._speeds, self._begun = np.zeros(15), False  # the gyroscope's, then the joints'
        self._rotor_time, self._mass = settings.rotor_time, robot.mass
        self._touch = (settings.touch * GRAVITY, settings.slip_speed)
        self._slip = (settings.bearing * GRAVITY, settings.slip_speed, settings.slip_time)

    def update(self, sense: Sense, planned: Flags, velocity: Array, period: float) -> None:
        """After the body's `update`, with the feet `planned` to be down and the trunk's velocity.

        A foot in swing touches if its sensor says so; with none, if a force has stopped its fall.
        A leg with a joint at its stop or top speed shows no force, and touches if it last did.
        """
        body, imu, joints = self._body, sense.imu, self._body.joints
        assert imu is not None
        accelerations = _differentiate(self._speeds, imu.angular_velocity, joints.velocity, period)
        begun, self._begun = self._begun, True
        self.numb, self.delay = not any(joints.effort.tolist()), sense.delay
        if not begun or period <= 0:
            return
        torques = body.external_torques(imu.acceleration, accelerations)
        _count(
            self._limits, joints.position, joints.velocity, planned, self._free_for, self._swung_for
        )
        _forces(
            body.limbs.columns, torques, accelerations, self._free_for, self._swung_for,
            self._rotor_fit, math.exp(-period / self._rotor_time), self._mass, body.regulariser,
            self.forces,
        )  # fmt: skip
        _touches(
            self.forces, self.normal, velocity, body.limbs.sole_velocities, self._free_for, planned,
            sense.contacts or NONE_FELT, self._touch, self.velocities, self.touching,
        )  # fmt: skip
        if not self.numb:
            self._learn_friction(period)

    def _learn_friction(self, period: float) -> None:
        settings = self._settings
        shown = _slips(
            self.forces, self.velocities, self.normal, self.touching, self._slip, period,
            self._slid_for, self.firm,
        )  # fmt: skip
        self.friction = min(self.friction + period / settings.friction_time, FULL_GRIP)
        if shown < self.friction:
            share = min(period / settings.learning_time, 1.0)
            self.friction += share * min(max(shown, settings.least_friction) - self.friction, 0.0)


@compiled
def _differentiate(last: Array, gyroscope: Array, speeds: Array, period: float) -> Array:
    """The rates of change (15,) since the `last` readings, which it then replaces."""
    rates = np.empty(15)
    for index in range(15):
        speed = gyroscope[index] if index < 3 else speeds[index - 3]
        rates[index] = (speed - last[index]) / period if period > 0 else 0.0
        last[index] = speed
    return rates


@compiled
def _count(
    limits: Array, angles: Array, speeds: Array, planned: Flags, free_for: Array, swung_for: Array
) -> None:
    """Counts the readings for which each leg has had no joint at a limit, and has been in swing."""
    for leg in range(4):
        free_for[leg] += 1
        swung_for[leg] = 0 if planned[leg] else swung_for[leg] + 1
        for joint in range(3 * leg, 3 * leg + 3):
            within = limits[0, joint] < angles[joint] < limits[1, joint]
            if not within or abs(speeds[joint]) > limits[2, joint]:
                free_for[leg] = 0


@compiled
def _forces(
    columns: Array, torques: Array, accelerations: Array, free_for: Array, swung_for: Array,
    fit: Array, kept: float, mass: float, regulariser: float, forces: Array,
) -> None:  # fmt: skip
    """Renews the least-squares `fit` of the rotors' inertia, and the `forces` that it leaves."""
    fit[0], fit[1] = kept * fit[0], kept * fit[1]
    for joint in range(12):
        if min(free_for[joint // 3], swung_for[joint // 3]) > 1:
            fit[0] -= torques[joint] * accelerations[3 + joint]
            fit[1] += accelerations[3 + joint] * accelerations[3 + joint]
    inertia = fit[0] / fit[1] if fit[0] > 0 else 0.0
    for leg in range(4):
        torque = add(triple(torques[3 * leg :]), triple(accelerations[3 + 3 * leg :]), inertia)
        a, b, c = triple(columns[leg, 0]), triple(columns[leg, 1]), triple(columns[leg, 2])
        rows = (a[0], b[0], c[0]), (a[1], b[1], c[1]), (a[2], b[2], c[2])
        force = least_squares(rows[0], rows[1], rows[2], add(ZERO, torque, 1 / mass), regulariser)
        put(forces[leg], force if free_for[leg] > 1 else ZERO)


@compiled
def _touches(
    forces: Array, normal: Array, velocity: Array, soles: Array, free_for: Array, planned: Flags,
    felt: tuple[bool, ...], thresholds: tuple[float, float], velocities: Array, touching: Flags,
) -> None:  # fmt: skip
    """Renews the soles' `velocities`, and which are `touching`."""
    least_force, falling_speed = thresholds
    for leg in range(4):
        down, touches = planned[leg], touching[leg]
        put(velocities[leg], add(triple(velocity), triple(soles[leg]), 1.0))
        if free_for[leg] > 1:
            pressed = dot(triple(forces[leg]), triple(normal)) > least_force
            touches = pressed and (down or velocities[leg, 2] > -falling_speed)
        touching[leg] = touches if felt == NONE_FELT else felt[leg] or (touches and down)


@compiled
def _slips(
    forces: Array, velocities: Array, normal: Array, touching: Flags, thresholds: Triple,
    period: float, slid_for: Array, firm: Flags,
) -> float:  # fmt: skip
    """Renews `firm`. Returns the least friction that a slipping foot shows, or inf.

    A foot slips once it has slid for a while, under load and against its force.
    """
    (bearing, least_speed, least_time), up, least = thresholds, triple(normal), math.inf
    for leg in range(4):
        force, slide = triple(forces[leg]), triple(velocities[leg])
        load = dot(force, up)
        drag = add(force, up, -load)
        size, speed = math.sqrt(dot(drag, drag)), math.sqrt(dot(slide, slide))
        opposed = -dot(slide, drag) > OPPOSED * speed * size
        sliding = load > bearing and speed > least_speed and opposed
        slid_for[leg] = slid_for[leg] + 1 if sliding else 0
        slipping = slid_for[leg] > least_time / period
        firm[leg] = touching[leg] and not slipping
        if slipping:
            least = min(least, size / load)
    return least
