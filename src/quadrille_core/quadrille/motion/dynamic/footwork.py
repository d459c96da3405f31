"""Raibert's footholds with a capture-point correction, and the swings to them."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.motion.dynamic.reference import Centroid, Ground, Reference
from quadrille.motion.dynamic.schedule import Schedule
from quadrille.motion.dynamic.settings import SteppingSettings
from quadrille.motion.dynamic.vectors import GRAVITY, shortened
from quadrille.motion.gait import Gait, GaitClock

PHASES_TRIED = 50

Progress = TypeVar("Progress", float, Array)


@dataclass(frozen=True, slots=True, eq=False)
class Outlook:
    """What footholds are chosen from."""

    body: Centroid
    reference: Reference
    ground: Ground
    gait: Gait


def swing_arc(progress: Progress) -> tuple[Progress, Progress, Progress]:
    """A swinging foot's height as a share of its highest, and two derivatives by `progress`."""
    hump, slope = progress * (1 - progress), 1 - 2 * progress
    return 16 * hump * hump, 32 * hump * slope, 32 * (slope * slope - 2 * hump)


def swing_travel(progress: Progress) -> tuple[Progress, Progress, Progress]:
    """The share of its stride that it has covered, and two derivatives."""
    return progress**2 * (3 - 2 * progress), 6 * progress * (1 - progress), 6 - 12 * progress


def swing(start: Array, end: Array, progress: float, gait: Gait) -> Array:
    """Rows of position, velocity and acceleration, on a path that starts and ends at rest."""
    (x, y, z), rate = (end - start).tolist(), 1 / gait.swing_time
    orders = zip(swing_travel(progress), swing_arc(progress), (1.0, rate, rate**2), strict=True)
    rows = [
        (scale * along * x, scale * along * y, scale * (along * z + up * gait.swing_height))
        for along, up, scale in orders
    ]
    path = np.array(rows)
    path[0] += start
    return path


def nearest_phase(gait: Gait, heights: Array, climbs: Array) -> float:
    """The gait's phase that best explains the feet's heights and their vertical speeds."""

    def misfit(phase: float) -> float:
        clock.phase = phase
        arcs = gait.swing_height * np.array([swing_arc(share or 0.0) for share in clock.swings()])
        rising = (arcs[:, 1] - climbs * gait.swing_time) / math.tau
        return float(np.sum((arcs[:, 0] - heights) ** 2 + rising**2))

    clock = GaitClock(gait)
    clock.running = True
    return min((index / PHASES_TRIED for index in range(PHASES_TRIED)), key=misfit)


class Footwork:
    def __init__(self, model: RobotModel, settings: SteppingSettings) -> None:
        feet = model.standing_feet - model.standing_feet.mean(axis=0)
        self._stance = [complex(x, y) for x, y, _ in feet.tolist()]  # about the centre of mass
        self._settings, self._height = settings, model.standing_height
        self._fall_time = math.sqrt(model.standing_height / GRAVITY)

    def off_balance(self, body: Centroid, footing: Array) -> bool:
        """Whether the robot could not come to rest over these feet."""
        x, y, _ = (footing.sum(axis=0) / 4).tolist()
        capture_point = body.over + self._fall_time * body.travel
        return abs(capture_point - complex(x, y)) > self._settings.balance_margin * self._height

    def foothold(self, leg: int, landing: float, outlook: Outlook) -> Array:
        """For a foot that lands that many seconds from now: under its hip at mid-stance."""
        body, reference, settings = outlook.body, outlook.reference, self._settings
        middle = landing + outlook.gait.stance_time / 2
        surplus = body.travel - reference.velocity
        arrival = reference.travel(landing)
        turning = (
            1j
            * reference.yaw_rate
            * reference.velocity
            * cmath.rect(1.0, reference.yaw_rate * middle)
        )
        step = reference.travel(middle) - arrival
        step += self._fall_time * (settings.capture_gain * surplus - self._fall_time * turning)
        point = body.over + arrival + surplus * min(landing, outlook.gait.swing_time)
        point += self._stance[leg] * cmath.rect(1.0, body.yaw + reference.yaw_rate * middle)
        point += shortened(step, settings.reach * self._height)
        height = outlook.ground.height_at(point) - settings.landing_depth * self._height
        return np.array([point.real, point.imag, height])

    def accelerations(self, schedule: Schedule, outlook: Outlook) -> Array:
        """(n, 4, 3): each foot's mean in each interval, in the trunk's frame."""
        reference, gait = outlook.reference, outlook.gait
        travel = reference.velocity * cmath.rect(1.0, -outlook.body.yaw)
        strides = gait.period * (travel + 1j * reference.yaw_rate * np.array(self._stance))
        level = strides * swing_travel(schedule.swings)[1]
        climb = gait.swing_height * swing_arc(schedule.swings)[1]
        velocities = np.stack((level.real, level.imag, climb), axis=-1) / gait.swing_time
        spans = schedule.times[1:] - schedule.times[:-1]
        return np.asarray((velocities[1:] - velocities[:-1]) / spans[:, None, None])

    def levers(self, schedule: Schedule, feet: Array, outlook: Outlook) -> Array:
        """(n, 4, 3) from the centre of mass to each foot, in the middle of each interval."""
        body, reference = outlook.body, outlook.reference
        times = schedule.times.tolist()
        places = np.empty((len(schedule.contact), 4, 3))
        places[:] = feet
        landings = np.nonzero(schedule.contact[1:] & ~schedule.contact[:-1])
        for before, leg in np.transpose(landings).tolist():
            places[before + 1 :, leg] = self.foothold(leg, times[before + 1], outlook)
        surplus, path = body.travel - reference.velocity, []
        for middle in ((schedule.times[1:] + schedule.times[:-1]) / 2).tolist():
            step = reference.travel(middle) + surplus * min(middle, outlook.gait.swing_time)
            path.append((step.real, step.imag, outlook.ground.rise(step)))
        return np.asarray(places - (body.position + path)[:, None])
