"""What the feet feel of the ground, from the joints' torques and speeds."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.body import Sense
from quadrille.motion.dynamic.limbs import Limbs, least_squares
from quadrille.motion.dynamic.settings import ContactSettings
from quadrille.motion.dynamic.triples import ZERO, add, dot, put, triple
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.motion.dynamic.whole_body import WholeBody

NEAR_STOP = 0.01  # rad
NEAR_TOP_SPEED = 0.95
OPPOSED = 0.8  # the least cosine between a slide and the friction against it
FULL_GRIP = 1.0  # the friction of ground on which no foot has lately slipped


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
        self.touching: NDArray[np.bool_] = np.ones(4, np.bool_)
        self.slipping: NDArray[np.bool_] = np.zeros(4, np.bool_)
        self.numb = True  # whether the body reports no torques
        self.delay = 0.0  # s from these readings until a command can answer them
        self.normal = UP  # of the ground, which the force plan keeps up to date
        self.friction = FULL_GRIP
        ends = (robot.lower_limits + NEAR_STOP, robot.upper_limits - NEAR_STOP)
        self._limits = np.array((*ends, robot.velocity_limits * NEAR_TOP_SPEED))
        self._free_for, self._swung_for, self._slid_for = np.zeros((3, 4))  # control steps
        self._rotor_fit = np.zeros(2)  # sums of torque times acceleration, and of its square
        self._speeds: Array | None = None

    def update(
        self, sense: Sense, planned: NDArray[np.bool_], velocity: Array, period: float
    ) -> None:
        """After the body's `update`, with the feet `planned` to be down and the trunk's velocity.

        A foot in swing touches if its sensor says so; with none, if a force has stopped its fall.
        A leg with a joint at its stop or top speed shows no force, and touches if it last did.
        """
        body, settings, joints = self._body, self._settings, self._body.joints
        assert sense.imu is not None
        speeds = np.concatenate((sense.imu.angular_velocity, joints.velocity))
        before, self._speeds = self._speeds, speeds
        self.numb, self.delay = not joints.effort.any(), sense.delay
        if before is None or period <= 0:
            return
        accelerations = (speeds - before) / period
        torques = body.external_torques(sense.imu.acceleration, accelerations)
        readable = _readable(self._limits, joints.position, joints.velocity, self._free_for)
        self._swung_for = (self._swung_for + 1) * ~planned
        kept = math.exp(-period / settings.rotor_time)
        airborne = readable & (self._swung_for > 1)
        _take_off_rotors(torques, accelerations[3:], airborne, self._rotor_fit, kept)
        _forces(body.limbs, torques / body.robot.mass, readable, body.regulariser, self.forces)
        pressed = self.forces @ self.normal > settings.touch * GRAVITY
        self.velocities = velocity + body.limbs.sole_velocities
        pressed &= planned | (self.velocities[:, 2] > -settings.slip_speed)
        self.touching = np.where(readable, pressed, self.touching)
        if any(sense.contacts):
            self.touching = np.array(sense.contacts) | (self.touching & planned)
        if not self.numb:
            self._feel_slips(period)

    def _feel_slips(self, period: float) -> None:
        settings = self._settings
        thresholds = (settings.bearing * GRAVITY, settings.slip_speed)
        ratios = _sliding(self.forces, self.velocities, self.normal, thresholds)
        self._slid_for = (self._slid_for + 1) * (ratios < math.inf)
        self.slipping = self._slid_for > settings.slip_time / period
        self.friction = min(self.friction + period / settings.friction_time, FULL_GRIP)
        if self.slipping.any():
            shown = max(float(ratios[self.slipping].min()), settings.least_friction)
            share = min(period / settings.learning_time, 1.0)
            self.friction += share * min(shown - self.friction, 0.0)


@compiled
def _readable(limits: Array, angles: Array, speeds: Array, free_for: Array) -> NDArray[np.bool_]:
    """The legs that had no joint at a limit, at this reading or the last."""
    free_for += 1
    for joint in range(12):
        within = limits[0, joint] < angles[joint] < limits[1, joint]
        if not within or abs(speeds[joint]) > limits[2, joint]:
            free_for[joint // 3] = 0
    return free_for > 1


@compiled
def _take_off_rotors(
    torques: Array, accelerations: Array, airborne: NDArray[np.bool_], fit: Array, kept: float
) -> None:
    """Renews the least-squares `fit` of one inertia, and corrects the `torques` by it."""
    fit *= kept
    for joint in range(12):
        if airborne[joint // 3]:
            fit[0] -= torques[joint] * accelerations[joint]
            fit[1] += accelerations[joint] ** 2
    if fit[0] > 0:
        torques += fit[0] / fit[1] * accelerations


@compiled
def _forces(
    limbs: Limbs, torques: Array, readable: NDArray[np.bool_], regulariser: float, forces: Array
) -> None:
    for leg in range(4):
        rows = limbs.columns[leg].T
        a, b, c = triple(rows[0]), triple(rows[1]), triple(rows[2])
        force = least_squares(a, b, c, triple(torques[3 * leg :]), regulariser)
        put(forces[leg], force if readable[leg] else ZERO)


@compiled
def _sliding(
    forces: Array, velocities: Array, normal: Array, thresholds: tuple[float, float]
) -> Array:
    """The friction that each foot shows, if it slides under load against its force. Else inf."""
    (bearing, least_speed), up, ratios = thresholds, triple(normal), np.full(4, math.inf)
    for leg in range(4):
        force = triple(forces[leg])
        load = dot(force, up)
        drag = add(force, up, -load)
        slide = triple(velocities[leg])
        size, speed = math.sqrt(dot(drag, drag)), math.sqrt(dot(slide, slide))
        if load > bearing and speed > least_speed and -dot(slide, drag) > OPPOSED * speed * size:
            ratios[leg] = size / load
    return ratios
