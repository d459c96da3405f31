"""One flight of stairs fitted to the noses in frame after frame, by two Kalman filters."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2
from quadrille.messages.stairs import Flight
from quadrille.perception.noses import Noses
from quadrille.world.terrain import terrain_settings

LEAST_NOSES = 12  # from which a flight is recognised
LEAST_SPREAD = 0.25  # m that they must cover across it
LEAST_ON_RISER = 3
SEED_REACH = 0.9  # m round the nearest three steps in a row, from which a flight is first fitted
ALIKE = 0.3  # share by which two rises, or two treads, may seem to differ
SHORTEST_TREAD = 0.12  # m
WIDENING = 0.3  # m beyond its known sides within which noses may be its own
GROWTHS = 4  # passes over one frame
RAY_SPACING = 0.018  # rad between the rows of a fine frame, roughly
WORTH = 8  # independent readings in one frame, at most
# Standard deviations. Of the foot's place, yaw and the tread; and of the base and the rise:
SEEN_PRIOR = ((0.05, 0.1, 0.03), (0.05, 0.03))
MAPPED_PRIOR = ((0.05, 0.02, 1e-5), (0.02, 1e-5))
DRIFT = ((0.008, 0.003, 0.0), (0.008, 0.0))  # from frame to frame, as the robot's pose errs


class FlightFit:
    """The estimate of one flight in the map frame. A mapped one is only moved, not resized."""

    def __init__(self, flight: Flight) -> None:
        self.flight = flight
        priors = MAPPED_PRIOR if flight.name else SEEN_PRIOR
        self._plan, self._levels = (np.diag(np.square(prior)) for prior in priors)

    def update(self, noses: Noses, eye_height: float) -> NDArray[np.bool_]:
        """Takes in a frame's noses, and says which are the flight's."""
        own, priors = np.zeros(len(noses.low), bool), (self._plan, self._levels)
        self._plan, self._levels = (
            prior + np.diag(np.square(drift)) for prior, drift in zip(priors, DRIFT, strict=True)
        )
        for _ in range(1 if self.flight.name else GROWTHS):
            risers, matched = self._match(noses)
            if np.count_nonzero(new := matched & ~own) < LEAST_ON_RISER:
                break
            own |= matched
            self._correct(noses.chosen(new), risers[new], eye_height)
            if not self.flight.name:
                self._grow(noses.chosen(matched), risers[matched])
        if not own.any():
            self._plan, self._levels = priors
        return own

    def _match(self, noses: Noses) -> tuple[Array, NDArray[np.bool_]]:
        """The riser nearest to each nose, and whether it is on it."""
        flight, more = self.flight, not self.flight.name
        along, across = flight.foot.inverse().apply(noses.points).T
        risers = np.round(along / flight.tread)
        return risers, (
            (np.abs(along - risers * flight.tread) < ALIKE * flight.tread)
            & (np.abs(noses.high - flight.base - (risers + 1) * flight.rise) < 0.5 * flight.rise)
            & (np.abs(noses.high - noses.low - flight.rise) < 0.5 * flight.rise)
            & (np.abs(across) < flight.width / 2 + WIDENING * more)
            & (risers >= -more)
            & (risers < flight.steps + more)
        )

    def _correct(self, noses: Noses, risers: Array, eye_height: float) -> None:
        flight, ones = self.flight, np.ones(len(risers))
        along, across = flight.foot.inverse().apply(noses.points).T
        # The last return on a tread falls short of its nose, by half the spacing of the rays.
        spacing = _spacing(noses.distance, eye_height - noses.high) / 2
        spread = np.where(noses.rising, 0.005 + 0.003 * noses.distance**2, 0.02 + 2 * spacing)
        misses = along - risers * flight.tread - spacing * ~noses.rising
        self._plan, (shift, turn, tread) = _filtered(
            self._plan, np.column_stack([ones, -across, risers]), misses, spread
        )
        heights, levels = np.r_[noses.low, noses.high], np.r_[risers, risers + 1]
        # Where no ray meets a tread, the highest on its riser falls short of it likewise.
        distance = np.tile(noses.distance, 2)
        missed = (_spacing(distance, eye_height - heights) > flight.tread / 2) & (levels > 0)
        short = RAY_SPACING * distance / 2 * missed
        spread = 0.004 + 0.002 * distance + 2 * short
        misses = heights + short - flight.base - levels * flight.rise
        self._levels, (lift, rise) = _filtered(
            self._levels, np.column_stack([np.r_[ones, ones], levels]), misses, spread
        )
        self.flight = replace(
            flight,
            foot=flight.foot.compose(Pose2(shift, 0.0, turn)),
            tread=flight.tread + tread,
            base=flight.base + lift,
            rise=flight.rise + rise,
        )

    def _grow(self, noses: Noses, risers: Array) -> None:
        """By a step at either end, and as far sideways as two of its risers reach."""
        flight = self.flight
        below, above = (
            int(np.count_nonzero(risers == riser) >= LEAST_ON_RISER) for riser in (-1, flight.steps)
        )
        across = flight.foot.inverse().apply(noses.points)[:, 1]
        rows = [across[risers == riser] for riser in np.unique(risers)]
        left, right = (
            max(flight.width / 2, sorted([0.0, *(float(max(side * row)) for row in rows)])[-2])
            for side in (1, -1)
        )
        self.flight = replace(
            flight,
            foot=flight.foot.compose(Pose2(-below * flight.tread, (left - right) / 2)),
            base=flight.base - below * flight.rise,
            width=left + right,
            steps=flight.steps + below + above,
        )
        plan = np.array([[1, (right - left) / 2, -below], [0, 1, 0], [0, 0, 1]])
        levels = np.array([[1, -below], [0, 1]])
        self._plan, self._levels = plan @ self._plan @ plan.T, levels @ self._levels @ levels.T


def _spacing(distance: Array, below_the_eye: Array) -> Array:
    """Of the returns on level ground."""
    drop = np.maximum(below_the_eye, 1e-3)
    return np.asarray(RAY_SPACING * (distance**2 / drop + drop))


def _filtered(prior: Array, rows: Array, misses: Array, spread: Array) -> tuple[Array, list[float]]:
    """The new covariance, and the correction. Outliers count for less."""
    odd = (misses - np.median(misses)) / (spread + 0.02)
    weights = min(WORTH / len(misses), 1.0) / spread**2 / (1 + odd**2)
    covariance = np.linalg.inv(np.linalg.inv(prior) + rows.T @ (weights[:, None] * rows))
    return covariance, (covariance @ rows.T @ (weights * misses)).tolist()


def recognise(noses: Noses) -> Flight | None:
    """A first guess at the nearest flight: where bearings in a row each meet three like steps."""
    rises, treads = noses.high - noses.low, np.diff(noses.distance)
    joined = (np.diff(noses.sector) == 0) & (noses.rising[1:] == noses.rising[:-1])
    joined &= _alike(np.abs(np.diff(noses.high)), rises[1:]) & _alike(rises[1:], rises[:-1])
    middles = np.flatnonzero(joined[1:] & joined[:-1] & _alike(treads[1:], treads[:-1])) + 1
    if 3 * len(middles) < LEAST_NOSES:
        return None
    seed = middles[noses.distance[middles].argmin()]
    middles = middles[np.hypot(*(noses.points[middles] - noses.points[seed]).T) < SEED_REACH]
    near = noses.chosen(np.unique(np.r_[middles - 1, middles, middles + 1]))
    rise = float(np.median(near.high - near.low))
    risers = np.round((near.high - noses.high[seed]) / rise)
    risers -= risers.min()
    centre = near.points.mean(axis=0)
    rows = np.column_stack([near.points - centre, np.ones(len(risers))])
    fit = np.linalg.lstsq(rows, risers)[0]
    tread, yaw = 1 / max(math.hypot(fit[0], fit[1]), 1e-6), math.atan2(fit[1], fit[0])
    foot = Pose2(float(centre[0]), float(centre[1]), yaw).compose(
        Pose2(-float(fit[2]) * tread, 0.0)
    )
    across, settings = foot.inverse().apply(near.points)[:, 1], terrain_settings().stairs
    if (
        len(risers) < LEAST_NOSES
        or np.ptp(across) < LEAST_SPREAD
        or np.std(rows @ fit - risers) > ALIKE / 2
        or not SHORTEST_TREAD < tread <= settings.most_tread
        or rise < settings.least_rise
    ):
        return None
    base = float(np.median(near.low - risers * rise))
    return Flight(foot, rise, tread, LEAST_SPREAD, int(risers.max()) + 1, base)


def is_stepped(flight: Flight, points: Array) -> bool:
    """Whether the returns (n, 3) on it fit its steps far better than they do a ramp."""
    along, across = flight.foot.inverse().apply(points[:, :2]).T
    on = (np.abs(along - flight.run / 2) < flight.run / 2) & (np.abs(across) < flight.width / 2)
    if np.count_nonzero(on) < LEAST_NOSES:
        return False
    steps, rises = along[on] / flight.tread, (points[on, 2] - flight.base) / flight.rise
    from_a_riser = np.abs(steps - np.round(steps)) * flight.tread
    from_a_tread = np.abs(rises - np.floor(steps) - 1) * flight.rise
    over_the_slope = (rises - steps) * flight.rise * math.cos(flight.slope)
    from_a_ramp = np.abs(over_the_slope - np.median(over_the_slope))
    return bool(np.median(np.minimum(from_a_riser, from_a_tread)) < np.median(from_a_ramp) / 2)


def _alike(a: Array, b: Array) -> NDArray[np.bool_]:
    return np.asarray(np.abs(a - b) < ALIKE * np.maximum(a, b))
