"""What a leg does when the ground is not where the plan had it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.motion.dynamic.contact import ContactObserver, Flags
from quadrille.motion.dynamic.footsteps import SwingTiming
from quadrille.motion.dynamic.schedule import LAND, LIFT, NEVER, TARGET
from quadrille.motion.dynamic.settings import ReflexSettings
from quadrille.motion.dynamic.triples import ZERO, Triple, add, dot, put, triple
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.dynamic.whole_body import WholeBody

LEAVING = 0.2  # share of a swing in which a foot may still feel the ground that it left
FLIGHTLESS = 0.5  # the least duty at which some foot is always down
STALLED = 0.5  # share of the way to its foothold that a foot which has struck an edge would go
FALLING = 0.6  # share of a swing after which a touch from below is a landing

FOOT = np.dtype(  # what has happened to one foot since it was last lifted
    [
        ("landed", bool),
        ("early", bool),  # it landed before the end of its swing
        ("overdue", float),  # s since the end of its swing, until it lands
        ("late", bool),  # it is reaching for the ground
        ("excused", bool),  # from bearing load in the present plan
        ("resisted", bool),  # at the last control step; at two running, it has struck an edge
        ("least_z", float),  # in `odom`, to clear what it has struck
        ("expected_z", float),  # in `odom`, of its landing
        ("x", float),  # from the trunk, where its swing ended
        ("y", float),
    ],
    align=True,
)
UNEVENTFUL = np.array((True, False, 0.0, False, False, False, -math.inf, 0.0, 0.0, 0.0), FOOT)

Feet = NDArray[np.void]  # a FOOT for each leg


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
        self._feet = np.tile(UNEVENTFUL, 4)
        self._early, self._late = self._feet["early"], self._feet["late"]
        self._excused = self._feet["excused"]
        least_way, lift = settings.least_way * self._height, settings.lift * self._height
        self._waiting = (least_way, settings.patience, settings.reach_time)
        self._striking = (least_way, settings.strike * GRAVITY, lift)
        self._reaching = (settings.reach_speed * self._speed, settings.press * GRAVITY)
        self.wariness = 0.0  # from 1 at a strike, down to 0
        self._hurried = False

    @property
    def late(self) -> list[bool]:
        return list(self._late.tolist())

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
        for leg, (early, timing) in enumerate(zip(self._early.tolist(), timings, strict=True)):
            if early and (timing is None or timing.lift >= 0):  # it would skip the next swing
                early = self._early[leg] = False
            if timing is not None and early:
                lift, land = timing.lift + timing.cycle, timing.land + timing.cycle
                timing = timing._replace(lift=lift, land=land)
            elif timing is not None and waiting and 0 <= timing.lift < frame < timing.land:
                timing = timing._replace(lift=frame)
            revised.append(timing)
        return revised

    def excuse(self, contact: Flags) -> None:
        """Takes the late feet out of those that a plan starts with, unless that leaves none."""
        self._excused.fill(False)
        if any(self.late) and (contact & ~self._late).any():
            self._excused[:] = contact & self._late
            contact &= ~self._late

    def feel(self, steps: Array, planned: Flags, feet: Array, age: float, period: float) -> Flags:
        """The feet to control as down, for a control step that starts `age` into the plan."""
        contacts = self._contacts
        self.wariness = max(self.wariness - period / self._settings.wary_time, 0.0)
        if contacts.numb or self._hurried:
            self._feet[:] = UNEVENTFUL
            return planned
        down, struck = _feel(
            self._feet, steps, planned, feet, self._limbs.feet, contacts.touching, contacts.forces,
            contacts.velocities, age, period, contacts.delay, self._waiting, self._striking,
        )  # fmt: skip
        if struck:
            self.wariness = 1.0
        return down

    def react(self, contact: Flags, feet: Array, forces: Array, motion: Array) -> Array:
        """Revises the `motion` of `foot_motion` in place, and returns the revised `forces`."""
        offsets, normal = self._limbs.feet, self._contacts.normal
        return _react(self._feet, contact, feet, offsets, normal, forces, motion, self._reaching)


@compiled
def _feel(
    feet: Feet, steps: Array, planned: Flags, places: Array, offsets: Array, touching: Flags,
    forces: Array, velocities: Array, age: float, period: float, delay: float, waiting: Triple,
    striking: Triple,
) -> tuple[Flags, bool]:  # fmt: skip
    """The feet that are down, and whether one has struck an edge.

    `places` are the feet's in `odom`, and `offsets` are from the trunk.
    """
    down, struck = np.empty(4, np.bool_), False
    for leg in range(4):
        foot = feet[leg]
        if planned[leg] or foot["excused"]:
            _await_landing(foot, touching[leg], places[leg, 2], period, delay, waiting)
            down[leg] = not foot["late"]
        else:
            foot["x"], foot["y"] = offsets[leg, 0], offsets[leg, 1]
            felt = triple(places[leg]), triple(velocities[leg]), triple(forces[leg])
            struck |= _watch_swing(foot, steps[leg], felt, touching[leg], age, delay, striking)
            down[leg] = foot["early"]
    return down, struck


@compiled
def _await_landing(
    foot: Any, touching: bool, z: float, period: float, delay: float, waiting: Triple
) -> None:
    least_way, patience, reach_time = waiting
    foot["overdue"] += period
    # The readings are old by the delay, and a foot may land before the answer reaches it.
    overdue = foot["overdue"] - 2 * delay
    foot["landed"] |= touching or overdue > reach_time
    below = foot["expected_z"] - z > least_way
    foot["late"] = not foot["landed"] and overdue > patience and (below or foot["late"])


@compiled
def _watch_swing(
    foot: Any, step: Array, felt: tuple[Triple, Triple, Triple], touching: bool, age: float,
    delay: float, striking: Triple,
) -> bool:  # fmt: skip
    """Whether it has struck an edge, by the place, velocity and force that are `felt`."""
    (at, (vx, vy, _), (x, y, z)), (least_way, strike, rise) = felt, striking
    lift, land = step[LIFT], step[LAND]
    progress = (age - delay - lift) / (land - lift)
    foot["landed"] = foot["late"] = False
    foot["overdue"], foot["expected_z"] = 0.0, step[TARGET + 2]
    if progress < LEAVING or land - lift >= NEVER / 2:  # or it is a free leg
        foot["early"], foot["resisted"], foot["least_z"] = False, False, -math.inf
        return False
    east, north, up = add(triple(step[TARGET:]), at, -1.0)
    way, resisted, against = math.hypot(east, north), foot["resisted"], -(x * east + y * north)
    foot["resisted"] = way > least_way and against > way * max(strike, z)
    stalled = (vx * east + vy * north) * (land - age) < STALLED * way * way
    if foot["resisted"] and resisted and stalled:
        foot["least_z"] = at[2] + rise
        return True
    if not foot["resisted"] and progress > FALLING and -up > least_way:
        foot["early"] |= touching
    return False


@compiled
def _react(
    feet: Feet, contact: Flags, places: Array, offsets: Array, normal: Array, planned: Array,
    motion: Array, reaching: tuple[float, float],
) -> Array:  # fmt: skip
    (reach_speed, press), up, forces = reaching, triple(normal), np.empty((4, 3))
    for leg in range(4):
        foot, force = feet[leg], triple(planned[leg])
        if foot["late"]:
            force = ZERO
            put(motion[0, leg], (foot["x"] - offsets[leg, 0], foot["y"] - offsets[leg, 1], 0.0))
            put(motion[1, leg], (0.0, 0.0, -reach_speed))
            put(motion[2, leg], ZERO)
        elif not contact[leg]:
            rise = foot["least_z"] - places[leg, 2]
            if rise > motion[0, leg, 2]:
                motion[0, leg, 2], motion[2, leg, 2] = rise, 0.0
                motion[1, leg, 2] = max(motion[1, leg, 2], 0.0)
        elif foot["early"] or foot["excused"] or not foot["landed"]:
            force = add(force, up, max(press - dot(force, up), 0.0))
        put(forces[leg], force)
    return forces
