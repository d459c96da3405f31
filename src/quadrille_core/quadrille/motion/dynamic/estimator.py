"""Where the trunk is in `odom`, from the IMU and the legs alone."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2, Twist2
from quadrille.jit import compiled
from quadrille.messages.body import Imu, Odometry
from quadrille.motion.dynamic.contact import NONE_FELT
from quadrille.motion.dynamic.limbs import Limbs
from quadrille.motion.dynamic.settings import EstimatorSettings
from quadrille.motion.dynamic.triples import ZERO, add, dot, put, quaternion, rotate, triple
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.spatial import roll_pitch_yaw

MOST_SQUASH = 0.6  # of a foot's radius


class Estimator:
    """A complementary filter: the accelerometer predicts, and the feet that are down correct."""

    def __init__(
        self, start: Pose2, settings: EstimatorSettings, foot_radius: float = math.inf
    ) -> None:
        self._tuning = (
            settings.landing_time,
            settings.slip_speed,
            settings.correction_time,
            settings.speed_lag,
            foot_radius,
        )
        # How long each foot has been down, and its height as it first bore weight.
        self._stance = np.array((np.full(4, math.inf), np.full(4, math.nan)))
        self._state = np.zeros((10, 3))
        self.motion = self._state[:2]
        self.position, self.velocity = self.motion
        self.footing = self._state[2:6]  # where each ball's centre was when it was last down
        self.position[:2] = start.x, start.y

    @property
    def unrolled(self) -> Array:
        """The footing less all rolling, which stays the same while a foot does not slip."""
        return np.asarray(self.footing - self._state[6:])

    def settle(self, limbs: Limbs, height: float) -> None:
        """Takes the feet to be on the ground where they are, and the trunk to be at `height`."""
        self.position[2] = height
        self.footing[:] = self.feet(limbs)

    def feet(self, limbs: Limbs) -> Array:
        """Where the balls' centres (4, 3) are now."""
        return _shifted(limbs.feet, self.position)

    def move(self, correction: Array) -> None:
        _move(self.position, self.footing, correction)

    def update(
        self,
        imu: Imu,
        limbs: Limbs,
        contact: NDArray[np.bool_],
        period: float,
        felt: tuple[bool, ...] = (),
    ) -> None:
        """A foot in `contact` is not believed if its sensor has `felt` nothing.

        If none of them has, it is the sensors that are doubted.
        """
        _filter(
            self._state, self._stance, limbs.orientation, limbs.feet, limbs.sole_velocities,
            limbs.rolling, limbs.drifts, imu.acceleration, contact, felt or NONE_FELT, period,
            self._tuning,
        )  # fmt: skip

    def odometry(self, limbs: Limbs) -> Odometry:
        roll, pitch, yaw = roll_pitch_yaw(limbs.orientation)
        (x, y, z), (east, north, _) = self.motion.tolist()
        cos, sin = math.cos(yaw), math.sin(yaw)
        yaw_rate = limbs.angular_velocity.item(2)
        twist = Twist2(cos * east + sin * north, cos * north - sin * east, yaw_rate)
        return Odometry(Pose2(x, y, yaw), twist, z, roll, pitch)


@compiled
def _shifted(points: Array, shift: Array) -> Array:
    """NumPy takes several times as long to broadcast so small a sum."""
    moved = np.empty((4, 3))
    for leg in range(4):
        put(moved[leg], add(triple(shift), triple(points[leg]), 1.0))
    return moved


@compiled
def _move(position: Array, footing: Array, correction: Array) -> None:
    put(position, add(triple(position), triple(correction), 1.0))
    for leg in range(4):
        put(footing[leg], add(triple(footing[leg]), triple(correction), 1.0))


@compiled
def _filter(
    state: Array, stance: Array, orientation: Array, feet: Array, sole_velocities: Array,
    rolling: Array, drifts: Array, accelerometer: Array, contact: NDArray[np.bool_],
    felt: tuple[bool, ...], period: float, tuning: tuple[float, float, float, float, float],
) -> None:  # fmt: skip
    landing_time, slip_speed, correction_time, speed_lag, foot_radius = tuning
    down_for, landed_at, doubted = stance[0], stance[1], True
    for leg in range(4):
        doubted &= not (contact[leg] and felt[leg])
    x, y, z = rotate(quaternion(orientation), triple(accelerometer))
    velocity = add(triple(state[1]), (x, y, z - GRAVITY), period)
    slips, weights = ZERO, 0.0
    for leg in range(4):
        believed = contact[leg] and (doubted or felt[leg])
        down_for[leg] = down_for[leg] + period if contact[leg] else 0.0
        height = state[0, 2] + period * velocity[2] + feet[leg, 2]
        if not contact[leg] or math.isnan(landed_at[leg]):
            landed_at[leg] = height if believed else math.nan
        if down_for[leg] > landing_time and believed:
            # A ball that is squashed rolls on a smaller radius, which is 3% of a run's speed.
            squash = min(max((landed_at[leg] - height) / foot_radius, 0.0), MOST_SQUASH)
            slip = add(velocity, triple(sole_velocities[leg]), 1.0)
            slip = add(slip, triple(rolling[leg]), squash)
            slip = add(slip, triple(drifts[leg]), -speed_lag)
            weight = 1 / (1 + dot(slip, slip) / slip_speed**2)
            slips, weights = add(slips, slip, weight), weights + weight
    velocity = add(velocity, slips, -min(period / correction_time, 1.0) / max(weights, 1.0))
    position = add(triple(state[0]), velocity, period)
    put(state[0], position)
    put(state[1], velocity)
    for leg in range(4):
        if contact[leg]:
            put(state[2 + leg], add(position, triple(feet[leg]), 1.0))
            put(state[6 + leg], add(triple(state[6 + leg]), triple(rolling[leg]), period))
