"""Backs away from something unmapped that is too near to turn beside, or gives the journey up."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array, Footprint, Pose2, Twist2
from quadrille.messages.base import Decision, Message
from quadrille.messages.travel import CancelGoto, Drive, FollowPath, Goto, GotoResult
from quadrille.navigation.clearance import clearance_at, clearance_of
from quadrille.navigation.obstructions import describe
from quadrille.world.scenario import Site

PAUSE = 1.0  # s for which the robot is held before it backs away
LONGEST = 3.0  # s of one retreat
STRANDED = 2.0  # s
DOUBTS = 2
TRIES = 6
SPEED = 0.25  # m/s
ROOM = 0.2  # m beyond its turning circle that the robot makes for
HEADINGS = np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False))
STRIDES = np.array([0.05, 0.15, 0.3])  # m along each of those


class Retreat:
    """The way out for a robot that something unmapped holds up."""

    def __init__(self, robot: str, footprint: Footprint, site: Site) -> None:
        self._robot, self._footprint, self._site = robot, footprint, site
        self._walls = clearance_of(site)
        self._journey: Goto | FollowPath | None = None
        self._held_since = math.inf
        self._ends = -math.inf
        self._tries = self._doubts = 0
        self._stood_since = math.inf
        self._twist = Twist2()
        self.active = False

    def begin(self, journey: Goto | FollowPath) -> None:
        self._journey, self._tries, self._held_since = journey, 0, math.inf
        self._ends, self._doubts, self._stood_since = -math.inf, 0, math.inf

    def is_stranded(self, now: float, travelling: bool) -> bool:
        """True once or twice in a journey, when it has stood for a while with no route."""
        stands = isinstance(self._journey, Goto) and not travelling
        self._stood_since = min(self._stood_since, now) if stands else math.inf
        if now - self._stood_since < STRANDED or self._doubts == DOUBTS:
            return False
        self._stood_since, self._doubts = math.inf, self._doubts + 1
        return True

    def end(self, now: float, message: GotoResult | CancelGoto) -> tuple[()]:
        if self._journey is not None and self._journey.id == message.id:
            self._journey, self._ends = None, -math.inf
        return ()

    def tick(self, now: float, held: bool, pose: Pose2, points: Array) -> list[Message]:
        """Starts, continues or ends a retreat.

        `held` is whether the robot stands at a horizon that one of the `points` has set.
        """
        if self.active:
            room = _nearest(np.array(complex(pose.x, pose.y)), points) - self._footprint.radius
            self.active = now < self._ends and bool(room < ROOM)
            return [Drive(self._twist if self.active else Twist2())]
        self._held_since = min(self._held_since, now) if held else math.inf
        if self._journey is None or not len(points) or now - self._held_since < PAUSE:
            return []
        self._held_since, self._tries = math.inf, self._tries + 1
        if self._tries > TRIES:
            request, self._journey = self._journey.id, None
            distances = np.hypot(*(points - pose.position).T)
            nearest = points[distances <= distances.min() + ROOM]
            reason = f"the way is blocked by {describe(self._site, nearest)}"
            return [GotoResult(request, False, reason), CancelGoto(request)]
        if isinstance(self._journey, FollowPath):
            return []
        way = self._way_out(pose, points) * np.exp(-1j * pose.yaw) * SPEED
        self._twist, self._ends, self.active = Twist2(way.real, way.imag), now + LONGEST, True
        return [Decision(now, self._robot, "sight", "no room to turn", "back away")]

    def _way_out(self, pose: Pose2, points: Array) -> complex:
        spots = complex(pose.x, pose.y) + np.outer(HEADINGS, STRIDES)
        mapped = [
            [clearance_at(self._walls, s.real, s.imag) for s in row] for row in spots.tolist()
        ]
        return complex(HEADINGS[np.minimum(_nearest(spots, points), mapped).sum(axis=1).argmax()])


def _nearest(spots: np.typing.NDArray[np.complex128], points: Array) -> Array:
    return np.asarray(np.abs(spots[..., None] - points @ (1, 1j)).min(axis=-1, initial=math.inf))
