"""What the stand-ins for real robots share: a base that slides, and a record of its place."""

from __future__ import annotations

import math
import os
import struct
import time
from collections.abc import Sequence
from pathlib import Path

from quadrille.geometry import STILL, Pose2, Twist2
from quadrille.motion.trunk import travel

LAG = 0.08  # s in which a base takes up a command
LONGEST_STEP = 0.1  # s: a stand-in that was held up for longer loses that time
RECORD_PERIOD = 0.03  # s, at least
POSE = struct.Struct("=3d")


class SlidingBase:
    """A stand-in's trunk, which slides at the commanded velocity from the origin of `odom`."""

    def __init__(self, least_speed: float = 0.0, command_life: float = math.inf) -> None:
        self._least_speed, self._command_life = least_speed, command_life
        self.pose, self.twist = Pose2(0.0, 0.0), STILL
        self._wanted, self._commanded, self._time = STILL, -math.inf, -math.inf

    def command(self, now: float, twist: Twist2) -> None:
        self.advance(now)
        ignored = twist.speed < self._least_speed
        self._wanted, self._commanded = Twist2(yaw_rate=twist.yaw_rate) if ignored else twist, now

    def advance(self, now: float) -> None:
        period, self._time = min(now - self._time, LONGEST_STEP), now
        wanted = STILL if now - self._commanded > self._command_life else self._wanted
        share = 1 - math.exp(-period / LAG)
        self.twist = Twist2(*(v + share * (w - v) for v, w in zip(self.twist, wanted, strict=True)))
        self.pose = travel(self.pose, self.twist, period)


class Floor:
    """A folder through which the stand-ins of one machine see each other.

    Each also writes NAME.csv there: the steady clock's time, then x, y, z, roll, pitch and yaw.
    """

    def __init__(self, folder: Path, name: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._own = folder / f"{name}.pose"
        self._pose = os.open(self._own, os.O_WRONLY | os.O_CREAT, 0o644)
        self._track = (folder / f"{name}.csv").open("w", buffering=1, encoding="utf-8")
        self._track.write("t,x,y,z,roll,pitch,yaw\n")
        self._due = -math.inf

    def record(self, truth: Sequence[float]) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + RECORD_PERIOD
            os.pwrite(self._pose, POSE.pack(truth[0], truth[1], truth[5]), 0)
            self._track.write(",".join(f"{value:.4f}" for value in (now, *truth)) + "\n")

    def others(self) -> dict[str, Pose2]:
        files = (path for path in self._own.parent.glob("*.pose") if path != self._own)
        found = {path.stem: path.read_bytes() for path in files}
        return {name: Pose2(*POSE.unpack(data)) for name, data in found.items() if data}
