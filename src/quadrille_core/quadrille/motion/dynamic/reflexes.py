"""What a leg does when the ground is not where the plan had it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.motion.dynamic.contact import ContactObserver
from quadrille.motion.dynamic.footsteps import SwingTiming
from quadrille.motion.dynamic.schedule import LAND, LIFT, NEVER, TARGET
from quadrille.motion.dynamic.settings import ReflexSettings
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.dynamic.whole_body import WholeBody

LEAVING = 0.2  # share of a swing in which a foot may still feel the ground that it left
FLIGHTLESS = 0.5  # the least duty at which some foot is always down
STALLED = 0.5  # share of the way to its foothold that a foot which has struck an edge would go
FALLING = 0.6  # share of a swing after which a touch from below is a landing


@dataclass(slots=True)
class _Foot:
    """What has happened to one foot since it was last lifted."""

    landed: bool = True
    early: bool = False  # it landed before the end of its swing
    overdue: float = 0.0  # s since the end of its swing, until it lands
    late: bool = False  # it is reaching for the ground
    excused: bool = False  # from bearing load in the present plan
    resisted: bool = False  # at the last control step; at two running, it has struck an edge
    least_z: float = -math.inf  # in `odom`, to clear what it has struck
    expected_z: float = 0.0  # in `odom`, of its landing
    place: complex = 0j  # from the trunk, where its swing ended


class Reflexes:
    """Fits each step to what its foot feels.

    A foot that lands early stays there. One that is late reaches on down, while the gait waits and
    the other feet bear its load. One that strikes an edge rises to clear it, and makes the robot
    wary: for a while its steps are higher and slower. A body that reports no torques has none,
    and nor has a run.
    """

    def __init__(
        self, body: WholeBody, contacts: ContactObserver, settings: ReflexSettings
    ) -> None:
        self._limbs, self._contacts, self._settings = body.limbs, contacts, settings
        self._height = body.robot.standing_height
        self._speed = math.sqrt(GRAVITY * self._height)
        self._feet = [_Foot() for _ in range(4)]
        self.wariness = 0.0  # from 1 at a strike, down to 0
        self._hurried = False

    @property
    def late(self) -> list[bool]:
        return [foot.late for foot in self._feet]

    @property
    def clearance(self) -> float:
        """The least height of a swing, which stays whole until the wariness is half gone."""
        return min(2 * self.wariness, 1.0) * self._settings.wary_height * self._height

    def suit(self, duty: float, speed: float) -> None:
        """Takes the gait. With flights or at speed, a step cut short or held up is a trip."""
        self._hurried = duty < FLIGHTLESS or speed > self._settings.fastest * self._speed

    def retime(self, timings: list[SwingTiming | None], frame: float) -> list[SwingTiming | None]:
        """Ends the swings that have landed early, and starts none while a foot is late."""
        waiting, revised = any(self.late), []
        for foot, timing in zip(self._feet, timings, strict=True):
            foot.early &= timing is not None and timing.lift < 0  # or it would skip the next swing
            if timing is not None and foot.early:
                lift, land = timing.lift + timing.cycle, timing.land + timing.cycle
                timing = timing._replace(lift=lift, land=land)
            elif timing is not None and waiting and 0 <= timing.lift < frame < timing.land:
                timing = timing._replace(lift=frame)
            revised.append(timing)
        return revised

    def excuse(self, contact: NDArray[np.bool_]) -> None:
        """Takes the late feet out of those that a plan starts with, unless that leaves none."""
        others = any(down and not late for down, late in zip(contact, self.late, strict=True))
        for leg, foot in enumerate(self._feet):
            foot.excused = bool(others and foot.late and contact[leg])
            contact[leg] &= not foot.excused

    def feel(
        self, steps: Array, planned: NDArray[np.bool_], feet: Array, age: float, period: float
    ) -> NDArray[np.bool_]:
        """The feet to control as down, for a control step that starts `age` into the plan."""
        self.wariness = max(self.wariness - period / self._settings.wary_time, 0.0)
        if self._contacts.numb or self._hurried:
            self._feet = [_Foot() for _ in range(4)]
            return planned
        down, touching = planned.tolist(), self._contacts.touching.tolist()
        for leg, foot in enumerate(self._feet):
            if down[leg] or foot.excused:
                self._await_landing(foot, touching[leg], feet.item(leg, 2), period)
                down[leg] = not foot.late
            else:
                self._watch_swing(leg, steps[leg], feet[leg], age)
                down[leg] = foot.early
        return np.array(down)

    def react(self, contact: NDArray[np.bool_], feet: Array, forces: Array, motion: Array) -> Array:
        """Revises the `motion` of `foot_motion` in place, and returns the revised `forces`."""
        settings, normal, forces = self._settings, self._contacts.normal, forces.copy()
        for leg, foot in enumerate(self._feet):
            if foot.late:
                way = foot.place - complex(*self._limbs.feet[leg, :2])
                motion[:, leg], forces[leg] = 0.0, 0.0
                motion[0, leg, :2] = way.real, way.imag
                motion[1, leg, 2] = -settings.reach_speed * self._speed
            elif not contact[leg]:
                if (rise := foot.least_z - feet.item(leg, 2)) > motion.item(0, leg, 2):
                    motion[:, leg, 2] = rise, max(motion.item(1, leg, 2), 0.0), 0.0
            elif foot.early or foot.excused or not foot.landed:
                forces[leg] += normal * max(settings.press * GRAVITY - forces[leg] @ normal, 0.0)
        return forces

    def _await_landing(self, foot: _Foot, touching: bool, z: float, period: float) -> None:
        foot.overdue += period
        # The readings are old by the delay, and a foot may land before the answer reaches it.
        overdue = foot.overdue - 2 * self._contacts.delay
        foot.landed |= touching or overdue > self._settings.reach_time
        below = foot.expected_z - z > self._settings.least_way * self._height
        foot.late = not foot.landed and overdue > self._settings.patience and (below or foot.late)

    def _watch_swing(self, leg: int, step: Array, at: Array, age: float) -> None:
        foot, settings = self._feet[leg], self._settings
        lift, land = step.item(LIFT), step.item(LAND)
        progress = (age - self._contacts.delay - lift) / (land - lift)
        foot.landed = foot.late = False
        foot.overdue, foot.place = 0.0, complex(*self._limbs.feet[leg, :2])
        foot.expected_z = step.item(TARGET + 2)
        if progress < LEAVING or land - lift >= NEVER / 2:  # or it is a free leg
            foot.early, foot.resisted, foot.least_z = False, False, -math.inf
            return
        east, north, up = (step[TARGET : TARGET + 3] - at).tolist()
        x, y, z = self._contacts.forces[leg].tolist()
        way, least = math.hypot(east, north), settings.least_way * self._height
        resisted, against = foot.resisted, -(x * east + y * north)
        foot.resisted = way > least and against > way * max(settings.strike * GRAVITY, z)
        vx, vy, _ = self._contacts.velocities[leg].tolist()
        stalled = (vx * east + vy * north) * (land - age) < STALLED * way * way
        if foot.resisted and resisted and stalled:
            self.wariness = 1.0
            foot.least_z = at.item(2) + settings.lift * self._height
        elif not foot.resisted and progress > FALLING and -up > least:
            foot.early |= bool(self._contacts.touching[leg])
