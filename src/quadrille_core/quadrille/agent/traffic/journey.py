"""Where a robot is going, and how that has gone so far."""

from __future__ import annotations

import math
from dataclasses import dataclass

from quadrille.geometry import Point
from quadrille.messages.travel import Goto
from quadrille.navigation.settings import settings

PROGRESS = 1.0  # m nearer the goal than ever before


@dataclass
class Journey:
    """With no `goto`, it is an idle robot's: its goal is the place that it keeps."""

    goal: Point
    yaw: float | None
    speed: float
    started: float
    goto: Goto | None = None
    length: float = 0.0  # m of its first route
    planned: bool = True  # False while it needs a route of its own
    revised: bool = False  # its route gives way to someone
    escaping: bool = False  # its route starts in a closed zone
    blocked_since: float = math.inf  # when it found its way barred
    looking: bool = False  # it is going to see whether a lost peer really bars its way
    looked: bool = False
    squeezing: bool = False  # it is making a last try, past a peer with no room to turn
    squeezed: bool = False
    hopeless_since: float = math.inf  # when a knot's leader first found no way for it
    calm_until: float = -math.inf  # it calls no knot before then
    nearest: float = math.inf  # m from the goal at its best
    revisions: float = 0  # since then
    knots: float = 0  # since then
    nearer: float = -math.inf  # when that was

    def note_distance(self, now: float, length: float) -> None:
        if length < self.nearest - PROGRESS:
            self.nearest, self.nearer, self.revisions, self.knots = length, now, 0, 0
            self.hopeless_since = math.inf

    def dithers(self, now: float) -> bool:
        """Whether it keeps revising its route and gets no nearer."""
        rules = settings().knots
        return self.revisions >= rules.revisions and now - self.nearer > rules.dithering

    def completion(self, remaining: float) -> float:
        return max(1 - remaining / self.length, 0.0) if self.length > 0 else 0.0

    def waited(self, now: float, remaining: float) -> float:
        """The time spent, less what the ground gained would have taken alone."""
        if self.goto is None:
            return 0.0
        gained = max(self.length - remaining, 0.0)
        return max(now - self.started - gained / self.speed, 0.0)
