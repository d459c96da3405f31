"""Where a robot takes itself to be while it works."""

from __future__ import annotations

from collections import deque

import numpy as np

from quadrille.geometry import Pose2, wrap


class Bearings:
    """The pose that a standing robot holds to, and the things that it has seen from there."""

    def __init__(self, kept_fixes: int) -> None:
        self.anchor: Pose2 | None = None
        self.seen: set[str] = set()
        self.fixes: deque[Pose2] = deque(maxlen=kept_fixes)

    def hold(self, map_from_trunk: Pose2) -> Pose2:
        """Takes that for its anchor, unless it has one. Returns the anchor."""
        self.anchor = self.anchor or map_from_trunk
        return self.anchor

    def release(self) -> None:
        self.anchor = None

    def set_off(self) -> None:
        self.anchor, self.seen = None, set()

    def see(self, name: str) -> None:
        self.seen.add(name)

    def doubt(self, name: str) -> None:
        self.seen.discard(name)

    def add_fix(self, map_from_trunk: Pose2) -> None:
        self.fixes.append(map_from_trunk)

    def drop_fixes(self) -> None:
        self.fixes.clear()

    def average(self, estimate: Pose2) -> None:
        """Anchors at the mean of the fixes, with the estimate counted as one."""
        x, y, yaw = estimate
        changes = [(fix.x - x, fix.y - y, wrap(fix.yaw - yaw)) for fix in self.fixes]
        self.anchor = Pose2(*(estimate + np.mean([(0.0, 0.0, 0.0), *changes], axis=0)).tolist())
