"""Plays one robot's part of a schedule.

Its own time follows the show's, but never runs ahead of its feet: if the guard holds it up, its
gestures wait too, and it catches up in its next rest.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import load_model
from quadrille.choreography.gestures import Gestures
from quadrille.choreography.mixing import Mixer, path
from quadrille.choreography.settings import settings
from quadrille.choreography.show import Gliding
from quadrille.geometry import Pose2
from quadrille.language.cybele.poses import BODY
from quadrille.language.cybele.scheduler import INSTANT
from quadrille.language.cybele.score import Cue
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.travel import SAMPLE_TIME, Course
from quadrille.tasks.performance import Performance
from quadrille.tasks.routine import Context
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Task

REST = 2.0  # s: a shorter pause between two motions is walked as part of one path
LEEWAY = 0.1  # s by which its time may be ahead of its feet
ADRIFT = 0.2  # m and rad from where its last path ended, beyond which the next starts afresh


class Performer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.mixer, self.time, self.failure = Mixer(), -math.inf, ""
        self.orders: dict[Cue, Performance] = {}  # its English orders, until the schedule ends them
        self.begun: list[Cue] = []  # in the latest frame
        self._gestures = Gestures(load_model(context.robot.model))
        self._gliding: Gliding | None = None
        self._walking: dict[Cue, float] = {}  # the cues of that path, each with its end at the time
        self._travel: list[Cue] = []  # yet to be walked
        self._braking = False  # since a path was withdrawn

    @property
    def idle(self) -> bool:
        return self.mixer.next_change == math.inf and not (self.mixer.active or self._gliding)

    def add(self, cue: Cue) -> None:
        self.mixer.add(cue)
        self.time = min(self.time, cue.start)
        if cue.motion.travels and cue.end > cue.start:
            self._travel.append(cue)

    def tick(self, now: float, show_time: float) -> Iterator[Message]:
        self._review_path()
        self.time = self._next_time(show_time)
        yield from self._walk()
        self.begun = self.mixer.advance(self.time)
        for cue in self.begun:
            yield from self._gestures.begin(cue)
        ready = self.mixer.active + (self.mixer.coming[:1] if self._gliding is None else [])
        yield from self._gestures.show(self.time, self.mixer.rows(np.array([self.time]))[0], ready)
        yield from self._obey(now)

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if self._gliding is not None:
            self._gliding.hear(message)
        for order in self.orders.values():
            yield from () if order.ended else order.hear(now, message)

    def cancel(self) -> Iterator[Message]:
        yield from self._gliding.cancel() if self._gliding else ()
        for order in self.orders.values():
            yield from () if order.ended else order.cancel()
        yield from self._gestures.release()

    def _next_time(self, show_time: float) -> float:
        frame = limits().rates.frame
        time = self.time + frame
        if not any(cue.motion.mask.any() or cue.motion.jumps for cue in self.mixer.active):
            waiting = self._travel and self._gliding is None
            lead_in = self._travel[0].start - settings().ensemble.lead_in if waiting else math.inf
            time = max(time, min(self.mixer.next_change, lead_in))
        if self._gliding is not None:
            feet = self._gliding.time + LEEWAY
            if feet < max(self._walking.values()):
                time = min(time, max(feet, self.time))
        if self._travel and (self._gliding is not None or self._is_obeying()):
            time = min(time, max(self._travel[0].start, self.time))
        return min(time, show_time)

    def _is_obeying(self) -> bool:
        return any(cue.motion.scope & BODY and not run.ended for cue, run in self.orders.items())

    def _review_path(self) -> None:
        if self._gliding is not None and (result := self._gliding.result) is not None:
            self._gliding, self.failure = None, "" if result.arrived else result.reason
        self._travel.sort(key=lambda cue: cue.start)

    def _walk(self) -> Iterator[Message]:
        if self._gliding is not None and self._is_outdated():
            yield from self._gliding.cancel()
            unfinished = [cue for cue in self._walking if cue.end > self.time]
            self._travel, self._gliding, self._braking = unfinished + self._travel, None, True
            return
        if self._gliding is not None or not self._travel or self._is_obeying():
            return
        estimate = self._context.estimate
        if self._travel[0].start - self.time > settings().ensemble.lead_in:
            return
        if self._braking and estimate.twist.speed > executor_settings().still_speed:
            self.time = min(self.time, max(self._travel[0].start, self.time - limits().rates.frame))
            return
        self._walking = {cue: cue.end for cue in self._next_stretch()}
        self._travel = self._travel[len(self._walking) :]
        rows = max(math.ceil((max(self._walking.values()) - self.time) / SAMPLE_TIME), 1) + 1
        poses = path(self._walking, self._origin(), self.time + SAMPLE_TIME * np.arange(rows))
        self._braking, self._gliding = False, Gliding(self._context, poses, self.time)
        yield self._gliding.glide

    def _is_outdated(self) -> bool:
        """Whether the script has since cut that path short, or added to the middle of it."""
        joined = self._travel and self._travel[0].start < max(self._walking.values()) - INSTANT
        return bool(joined) or any(cue.end != end for cue, end in self._walking.items())

    def _origin(self) -> Pose2:
        """Paths follow on from each other, so that small errors do not add up, or need clearing."""
        here = self._context.estimate.map_from_trunk
        course = self._context.latest(Course)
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
        for cue in self.mixer.active:
            if not cue.motion.order or cue.end < math.inf:
                continue
            if cue in self.orders:
                yield from () if self.orders[cue].ended else self.orders[cue].tick(now)
            elif self._gliding is None or not cue.motion.scope & BODY:
                self.orders[cue] = Performance((Task(cue.motion.order),), self._context)
                yield from self.orders[cue].start(now)
            if cue in self.orders and self.orders[cue].failure:
                self.failure = f"{cue.placing.where} failed: {self.orders[cue].failure}"
