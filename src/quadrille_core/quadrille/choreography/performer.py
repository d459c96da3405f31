"""Plays one robot's part of a schedule.

Its own time follows the show's, but never runs ahead of its feet: if the guard holds it up, its
gestures wait too, and it catches up in its next rest.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import load_model
from quadrille.choreography.gestures import Gestures
from quadrille.choreography.group_orders import Flock
from quadrille.choreography.groups import Flocking
from quadrille.choreography.mixing import CueMixer, path
from quadrille.choreography.settings import settings
from quadrille.choreography.show import PathProgress
from quadrille.geometry import Pose2
from quadrille.language.cybele.motions import STAND
from quadrille.language.cybele.poses import BODY
from quadrille.language.cybele.scheduler import INSTANT
from quadrille.language.cybele.score import Cue
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Posture
from quadrille.messages.ensemble import Invitation
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.tasks.composites import SequenceRoutine
from quadrille.tasks.routine import Routine, RoutineContext
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Task

STILL = 2e-4  # m or rad from one pose of a path to the next
REST = 1.5  # s: a shorter pause between two motions is walked as part of one path
LEEWAY = 0.1  # s by which its time may be ahead of its feet
ADRIFT = 0.2  # m and rad from where its last path ended, beyond which the next starts afresh


class Performer:
    """Plays one robot's cues: its path, its gestures and its English orders."""

    def __init__(self, context: RoutineContext) -> None:
        self._context = context
        self.mixer, self.time, self.failure = CueMixer(), -math.inf, ""
        # Its English orders, until the schedule ends them.
        self.orders: dict[Cue, SequenceRoutine] = {}
        self.begun: list[Cue] = []  # in the latest frame
        self._gestures = Gestures(load_model(context.robot.model))
        self._following: PathProgress | None = None
        self._group: Flocking | None = None
        self._walking: dict[Cue, float] = {}  # the cues of that path, each with its end at the time
        self._travel: list[Cue] = []  # yet to be walked
        self._moving = (0.0, 0.0)  # from when to when that path moves
        self._rest_ends = -math.inf  # no path is needed before then
        self._braking = False  # since a path was withdrawn

    @property
    def idle(self) -> bool:
        waiting = self.mixer.active or self._following or self._travel or self._routines
        return self.mixer.next_change == math.inf and not waiting

    def add(self, cue: Cue) -> None:
        self.mixer.add(cue)
        self.time = min(self.time, cue.start)
        if cue.motion.travels and cue.end > cue.start:
            self._travel.append(cue)
            if self._following is None:
                self._rest_ends = min(self._rest_ends, max(cue.start, self.time))

    def accompany(self, now: float, invitation: Invitation) -> Iterator[Message]:
        """Joins a group that another robot of the script leads, once its own body is free."""
        busy = self._following or any(cue.motion.scope & BODY for cue in self.mixer.active)
        joined = self._group is not None and self._group.invitation.show == invitation.show
        invited = self._context.robot.name in invitation.cast
        if invited and not (busy or joined or self._is_obeying()):
            self._group = Flocking(Flock(invitation.cast), self._context, invitation)
            yield from self._group.start(now)

    @property
    def _routines(self) -> list[Routine[Any]]:
        """Those that it is running."""
        return [run for run in (*self.orders.values(), self._group) if run and not run.ended]

    def tick(self, now: float, show_time: float) -> Iterator[Message]:
        self._review_path()
        self.time = self._next_time(show_time)
        yield from self._walk()
        self.begun = self.mixer.advance(self.time)
        for cue in self.begun:
            yield from self._gestures.begin(cue)
        ready = self.mixer.active + (self.mixer.coming[:1] if self._following is None else [])
        yield from self._gestures.show(self.time, self.mixer.rows(np.array([self.time]))[0], ready)
        yield from self._obey(now)

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if self._following is not None:
            self._following.hear(message)
        for routine in self._routines:
            yield from routine.hear(now, message)

    def cancel(self) -> Iterator[Message]:
        yield from self._following.cancel() if self._following else ()
        for routine in self._routines:
            yield from routine.cancel()
        yield from self._gestures.release()

    @property
    def _departure(self) -> float:
        """When the next path sets off."""
        return max(self._travel[0].start, self._rest_ends) if self._travel else math.inf

    def _next_time(self, show_time: float) -> float:
        time, lead_in = self.time + limits().rates.frame, settings().ensemble.lead_in
        if not any(cue.motion.mask.any() or cue.motion.jumps for cue in self.mixer.active):
            time = max(time, min(self.mixer.next_change, self._departure - lead_in))
        if self._following is not None:
            feet = max(self._following.time + LEEWAY, self._moving[0])
            time = min(time, max(feet, self.time)) if feet < self._moving[1] else time
        return min(time, max(self._departure, self.time), show_time)

    def _is_obeying(self) -> bool:
        ordered = any(cue.motion.scope & BODY and not run.ended for cue, run in self.orders.items())
        return ordered or self._group in self._routines

    def _review_path(self) -> None:
        if self._following is not None and (result := self._following.result) is not None:
            self._following, self.failure = None, "" if result.arrived else result.reason
        self._travel.sort(key=lambda cue: cue.start)

    def _walk(self) -> Iterator[Message]:
        if self._following is not None and self._is_outdated():
            yield from self._following.cancel()
            cues = dict.fromkeys([*self._walking, *self._travel])
            self._travel = [cue for cue in cues if cue.end > self.time]
            self._following, self._braking, self._rest_ends = None, True, self.time
        elif self._following is None and self._may_set_off():
            yield from self._set_off()

    def _may_set_off(self) -> bool:
        moving = self._context.estimate.twist.speed > executor_settings().still_speed
        if self._is_obeying() or (self._braking and moving):
            return False
        lead_in = 0.0 if self._on_its_feet() is None else settings().ensemble.lead_in
        return self._departure - self.time <= lead_in + INSTANT

    def _on_its_feet(self) -> float | None:
        """When locomotion can start along a path, if that is known. Even its standing rows wait."""
        if self._gestures.frees_a_leg:
            return None
        if self._context.estimate.posture is Posture.STANDING:
            return self.time
        return next((cue.end for cue in self.mixer.active if cue.motion.reaches == STAND), None)

    def _set_off(self) -> Iterator[Message]:
        """The path goes as far as the next rest, which may come in the middle of a motion."""
        cues, start = self._next_stretch(), self._on_its_feet() or self.time
        rows = math.ceil((max(cue.end for cue in cues) - start) / SAMPLE_TIME)
        times = start + SAMPLE_TIME * np.arange(max(rows, 1) + 1)
        poses = path(cues, self._origin(), times)
        steps = np.flatnonzero(np.abs(np.diff(poses, axis=0)).max(axis=1) > STILL)
        rests = np.flatnonzero(np.diff(steps) * SAMPLE_TIME > REST)
        if len(steps) and times[steps[0]] > start + settings().ensemble.lead_in + SAMPLE_TIME:
            self._rest_ends = times[steps[0]]
            return
        self._rest_ends = times[steps[rests[0] + 1]] if len(rests) else max(c.end for c in cues)
        self._travel = [cue for cue in self._travel if cue.end > self._rest_ends]
        if len(steps):
            last = steps[rests[0] if len(rests) else -1] + 1
            self._walking, self._braking = {cue: cue.end for cue in cues}, False
            self._moving = (times[steps[0]], min(times[last], self._rest_ends))
            self._following = PathProgress(self._context, poses[: last + 1], start)
            yield self._following.glide

    def _is_outdated(self) -> bool:
        """Whether the script has since cut that path short, or added to the middle of it."""
        added = (cue for cue in self._travel if cue not in self._walking)
        joined = any(cue.start < self._rest_ends - INSTANT for cue in added)
        return joined or any(cue.end != end for cue, end in self._walking.items())

    def _origin(self) -> Pose2:
        """Paths follow on from each other, so that small errors do not add up, or need clearing."""
        here = self._context.estimate.map_from_trunk
        course = self._context.latest(TrajectoryCommand)
        mark = here if course is None else Pose2(*course.poses[-1].tolist())
        return mark if max(map(abs, here.inverse().compose(mark))) < ADRIFT else here

    def _next_stretch(self) -> list[Cue]:
        stretch, end = self._travel[:1], self._travel[0].end
        others = [
            c for c in self.mixer.coming if c.motion.scope & {*LEG_NAMES} and not c.motion.travels
        ]
        for cue in self._travel[1:]:
            parted = any(end - INSTANT <= other.start < cue.start - INSTANT for other in others)
            if parted or cue.start - end > REST:
                break
            stretch.append(cue)
            end = max(end, cue.end)
        return stretch

    def _obey(self, now: float) -> Iterator[Message]:
        self.orders = {cue: run for cue, run in self.orders.items() if cue.end == math.inf}
        for routine in self._routines:
            yield from routine.tick(now)
        for cue in self.mixer.active:
            if not cue.motion.order or cue.end < math.inf:
                continue
            if cue not in self.orders and (self._following is None or not cue.motion.scope & BODY):
                self.orders[cue] = SequenceRoutine((Task(cue.motion.order),), self._context)
                yield from self.orders[cue].start(now)
            if cue in self.orders and self.orders[cue].failure:
                self.failure = f"{cue.placing.where} failed: {self.orders[cue].failure}"
