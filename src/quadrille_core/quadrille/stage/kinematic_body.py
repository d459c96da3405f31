"""The body of the key-frame and kinematic levels: no physics, only the twist that it is told."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from quadrille.body.model import RobotModel, load_model
from quadrille.data import Settings, load_settings
from quadrille.geometry import STILL, Array, Pose2, Twist2
from quadrille.messages.body import NO_OFFSET, Actuation, Level, Odometry, Offset, Sense
from quadrille.motion.trunk import travel, with_offset, without_offset
from quadrille.motion.velocity_limiter import VelocityLimiter
from quadrille.spatial import matrix
from quadrille.stage.body import Truth
from quadrille.world.flights import flights_of
from quadrille.world.scenario import RobotSpec, Site, Size
from quadrille.world.terrain import Terrain

Attitude = tuple[float, float, float]  # z, roll and pitch
LEVEL = (0.0, 0.0, 0.0)
SETTLED = 1e-5  # m and rad


class DriftSettings(Settings):
    """The `drift` section of config/posed_body.yaml."""

    distance: NonNegativeFloat
    turn: NonNegativeFloat
    veer: NonNegativeFloat


class RideSettings(Settings):
    """The `ride` section of config/posed_body.yaml."""

    lag: PositiveFloat
    climb_rate: PositiveFloat
    tilt: PositiveFloat


class PushSettings(Settings):
    """The `push` section of config/posed_body.yaml."""

    duration: PositiveFloat
    recovery: PositiveFloat
    top_speed: PositiveFloat


class KinematicBodySettings(Settings):
    """The typed view of config/posed_body.yaml."""

    drift: DriftSettings
    ride: RideSettings
    push: PushSettings


class KinematicBody:
    """The Body that moves as it is commanded, without physics.

    Its Sense holds only odometry; `angles` computes the limbs for whoever wants them. `seed` is
    that of the world's rough ground.
    """

    def __init__(
        self, spec: RobotSpec, level: Level, world: Site, rng: np.random.Generator, seed: int = 0
    ) -> None:
        settings = load_settings("posed_body", KinematicBodySettings)
        self.level = level
        self._model = load_model(spec.model)
        self._pose = self._odom_from_trunk = spec.at
        self._told, self._offset = STILL, NO_OFFSET
        self._limbs: Callable[[], Array] | None = None
        self._brakes = VelocityLimiter(math.inf)
        self._ride = _Ride(self._model, world, seed, settings.ride, spec.at)
        self._shove = _Shove(settings.push)
        drift = settings.drift
        errors = rng.standard_normal(3) * (drift.distance, drift.turn, drift.veer)
        self._stride_scale, self._turn_scale, self._veer = np.add(errors, (1, 1, 0)).tolist()
        self._publish(STILL)

    @property
    def angles(self) -> Array:
        """The twelve joints, as last posed."""
        angles = self._model.standing_pose if self._limbs is None else self._limbs()
        if self.level is not Level.KINEMATIC or (jolt := self._ride.jolt) is LEVEL:
            return angles
        # The legs take up what their mechanism could not foresee, so planted feet stay put.
        x, y, z, roll, pitch, yaw = self.truth
        foreseen = matrix(x, y, z - jolt[0], roll - jolt[1], pitch - jolt[2], yaw)
        change, kinematics = np.linalg.solve(matrix(*self.truth), foreseen), self._model.kinematics
        return kinematics.inverse(kinematics.feet(angles) @ change[:3, :3].T + change[:3, 3])

    def sense(self) -> Sense:
        return self._sense

    def act(self, actuation: Actuation, period: float) -> None:
        self._limbs, self.level = actuation.limbs, actuation.level
        if (offset := actuation.trunk or NO_OFFSET) != self._offset:
            self._offset, self._at_rest = offset, False
        self._move(actuation.twist or STILL, period)

    def brake(self, period: float) -> None:
        self._brakes.twist = self._told
        # At rest it keeps its pose, but not in the air.
        if self._told != STILL or self._offset.z > 0:
            self._limbs, self._offset, self._at_rest = None, NO_OFFSET, False
        self._move(self._brakes.limit(STILL, period), period)

    def push(self, impulse: Size) -> None:
        self._shove.add(complex(impulse[0], impulse[1]) / self._model.mass)

    @property
    def twist(self) -> Twist2:
        """The trunk's true velocity."""
        assert self._sense.odometry is not None
        return self._sense.odometry.twist

    @property
    def push_to_come(self) -> Size:
        """The part of an impulse that has yet to arrive."""
        impulse = self._shove.coming * self._model.mass
        return (impulse.real, impulse.imag, 0.0)

    def take_over(self, truth: Truth, twist: Twist2, offset: Offset, angles: Array) -> None:
        """Carries on from another body that was in this state."""
        trunk = Odometry(Pose2(truth.x, truth.y, truth.yaw), twist, *truth[2:5])
        stance = without_offset(trunk, offset)
        self._pose = self._odom_from_trunk = stance.odom_from_trunk
        self._ride.unsettle((stance.z, stance.roll, stance.pitch))
        self._told, self._limbs = twist, angles.copy
        self._offset = offset if any(offset) else NO_OFFSET
        self._publish(twist)

    def _move(self, twist: Twist2, period: float) -> None:
        self._told = twist
        if self._shove.active:
            extra = self._shove.step(period) * cmath.rect(1.0, -self._pose.yaw)
            twist = Twist2(twist.vx + extra.real, twist.vy + extra.imag, twist.yaw_rate)
        if twist == STILL and self._at_rest:
            return
        vx, vy, yaw_rate = twist
        scale = self._stride_scale
        felt = Twist2(vx * scale, vy * scale, yaw_rate * self._turn_scale + vx * self._veer)
        self._pose = travel(self._pose, twist, period)
        self._odom_from_trunk = travel(self._odom_from_trunk, felt, period)
        self._ride.follow(self._pose, twist, period)
        self._publish(twist)

    def _publish(self, twist: Twist2) -> None:
        (x, y, yaw), (z, roll, pitch) = self._pose, self._ride.attitude
        felt = Odometry(self._odom_from_trunk, twist, z, roll, pitch)
        if (offset := self._offset) is not NO_OFFSET:
            felt = with_offset(felt, offset)
            x, y, yaw = self._pose.compose(Pose2(offset.x, offset.y, offset.yaw))
        self.truth = Truth(x, y, felt.z, felt.roll, felt.pitch, yaw)
        self._sense = Sense(None, None, felt)
        self._at_rest = twist == STILL and self._ride.settled and self._ride.jolt is LEVEL


class _Ride:
    """Carries the trunk at its standing height, parallel to the ground under its four feet."""

    def __init__(
        self, model: RobotModel, world: Site, seed: int, settings: RideSettings, start: Pose2
    ) -> None:
        self._terrain, self._flights = Terrain.walkable(world, seed), flights_of(world)
        self._settings, self._height = settings, model.standing_height
        feet = model.standing_feet[:, :2]
        self._feet = [complex(x, y) for x, y in feet.tolist()]
        self._plane_fit = np.linalg.pinv(np.c_[np.ones(len(feet)), feet]).tolist()
        self._reach = max(map(abs, self._feet))
        self._level_ahead = 0.0  # m that it can go with its feet on the bare floor
        self.attitude = self._resting(start)
        self.settled = True
        self.jolt = self._change = LEVEL  # the last change less the one before it, and the last

    def unsettle(self, attitude: Attitude) -> None:
        self.attitude, self.settled, self._level_ahead = attitude, False, 0.0

    def follow(self, pose: Pose2, twist: Twist2, period: float) -> None:
        before = self.attitude
        self._approach(pose, twist, period)
        if self.attitude is not before or self._change is not LEVEL or self.jolt is not LEVEL:
            change = _difference(self.attitude, before)
            self.jolt, self._change = _difference(change, self._change), change

    def _approach(self, pose: Pose2, twist: Twist2, period: float) -> None:
        self._level_ahead -= math.hypot(twist.vx, twist.vy) * period
        if self._level_ahead > 0:
            return
        resting = self._resting(pose)
        rise, roll, pitch = (a - b for a, b in zip(resting, self.attitude, strict=True))
        self.settled = max(abs(rise), abs(roll), abs(pitch)) < SETTLED
        if self.settled:
            self.attitude = resting
            self._level_ahead = self._terrain.level_for(pose.x, pose.y) - self._reach
            return
        share = 1 - math.exp(-period / self._settings.lag)
        rise = _clamp(share * rise, self._settings.climb_rate * period)
        old = self.attitude
        self.attitude = (old[0] + rise, old[1] + share * roll, old[2] + share * pitch)

    def _resting(self, pose: Pose2) -> Attitude:
        place, heading = complex(pose.x, pose.y), cmath.rect(1.0, pose.yaw)
        spots = [place + heading * foot for foot in self._feet]
        heights = [self._height_at(spot.real, spot.imag) for spot in spots]
        ground, forward, leftward = (
            sum(weight * height for weight, height in zip(row, heights, strict=True))
            for row in self._plane_fit
        )
        pitch = _clamp(0.0 - math.atan(forward), self._settings.tilt)
        roll = _clamp(math.atan(leftward * math.cos(pitch)), self._settings.tilt)
        z = ground + self._height / (math.cos(roll) * math.cos(pitch))
        under = self._terrain.height_at(pose.x, pose.y)
        return (max(z, under + self._height * math.cos(self._settings.tilt)), roll, pitch)

    def _height_at(self, x: float, y: float) -> float:
        """A flight counts as the slope through the middles of its treads."""
        for flight in self._flights:
            along, across = flight.local(x, y)
            risen = along / flight.tread + 0.5
            if 0 < risen < flight.steps and abs(across) < flight.width / 2:
                return flight.base + risen * flight.rise
        return self._terrain.height_at(x, y)


class _Shove:
    """The velocity that pushes add, as the complex number x + iy of the map frame."""

    def __init__(self, settings: PushSettings) -> None:
        self._settings = settings
        self._velocity = self.coming = 0j
        self._time_left = 0.0
        self.active = False

    def add(self, velocity: complex) -> None:
        self.coming += velocity
        self._time_left, self.active = self._settings.duration, True

    def step(self, period: float) -> complex:
        arriving = self.coming * (period / max(self._time_left, period))
        self.coming -= arriving
        self._time_left -= period
        speed, direction = cmath.polar(self._velocity + arriving)
        speed = min(max(speed - self._settings.recovery * period, 0.0), self._settings.top_speed)
        self._velocity = cmath.rect(speed, direction)
        self.active = speed > 0 or self._time_left > 0
        return self._velocity


def _difference(a: Attitude, b: Attitude) -> Attitude:
    return LEVEL if a == b else (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def _clamp(value: float, bound: float) -> float:
    return min(max(value, -bound), bound)
