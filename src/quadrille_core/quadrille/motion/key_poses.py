"""A foot's key poses, built from the characteristics of a motion in a plan step's semantic net."""

from __future__ import annotations

import math
import re
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from quadrille.data import Settings
from quadrille.geometry import Array
from quadrille.motion.dynamic.vectors import UP

Path = Literal["straight", "arc", "clockwise", "anticlockwise"]
Reference = Literal["target", "robot", "world"]
Rate = Literal["slow", "medium-slow", "medium", "fast"]

CHARACTERISTICS = ("path", "relative to", "rate", "until")  # the roles of a net's Motion
ARRIVAL = "arrival"
MOST_TIMES = 20
KEYS_IN_AN_ARC, KEYS_IN_A_TURN = 6, 10
_UNTIL = re.compile(r"(?P<times>\d{1,9}) times?|(?P<metres>\d{1,9}(?:\.\d+)?) m")


class Ending(NamedTuple):
    """When a motion ends: after so many goes there and back, or so far along its line."""

    times: int = 0
    metres: float = math.inf

    @classmethod
    def of(cls, until: str) -> Ending:
        """Reads "arrival", "3 times" or "0.02 m". Raises ValueError."""
        if until == ARRIVAL:
            return cls()
        if (said := _UNTIL.fullmatch(until)) is None or not float(said[said.lastindex or 0]):
            raise ValueError('it must be like "arrival", "3 times" or "0.02 m", and more than 0')
        return cls(int(said["times"] or 0), float(said["metres"] or math.inf))


def _readable(until: str) -> str:
    if Ending.of(until).times > MOST_TIMES:
        raise ValueError(f"it must be {MOST_TIMES} times at most")
    return until


class Motion(NamedTuple):
    """The characteristics of a motion, in the words of a semantic net."""

    path: str  # a Path
    relative_to: str  # a Reference
    rate: str  # a Rate
    until: str  # as for Ending.of


class CountedMotion(Settings):
    """The motion of an action whose order says when it ends."""

    path: Path
    relative_to: Reference
    rate: Rate


class TargetedMotion(CountedMotion):
    """The motion of an action that has a target."""

    until: Annotated[str, AfterValidator(_readable)]


class FreeMotion(TargetedMotion):
    """The motion of an action that has no target."""

    relative_to: Literal["robot", "world"]


class Motions(Settings):
    """The motion that each action's semantic net is given."""

    reach: TargetedMotion
    grasp: TargetedMotion
    place: TargetedMotion
    push: TargetedMotion
    screw: TargetedMotion
    knock: CountedMotion
    slide: FreeMotion
    wave: FreeMotion


Factor = Annotated[float, Field(ge=0.1, le=3)]


class Rates(Settings):
    """What each word of rate means, in times a foot's usual speed."""

    slow: Factor
    medium_slow: Factor
    medium: Factor
    fast: Factor

    def of(self, rate: str) -> float:
        return float(getattr(self, rate.replace("-", "_")))


class Shapes(NamedTuple):
    """The sizes of the paths that are not straight."""

    bow: float  # share of an arc's length by which it rises
    crank: float  # m: the radius of a rotary path
    pitch: float  # m that a rotary path advances in a turn


def key_points(motion: Motion, start: Array, end: Array, shapes: Shapes) -> Array:
    """The (n, 3) points of one go from `start` toward `end`, along the motion's path.

    The first is the first to move to: `start` itself is left out.
    """
    if not (length := math.dist(start, end)):
        return end[None]
    ahead, done = (end - start) / length, min(Ending.of(motion.until).metres / length, 1.0)
    up = UP - ahead * ahead[2] if abs(ahead[2]) < 0.99 else np.cross(ahead, (0.0, 1.0, 0.0))
    up = up / np.linalg.norm(up)
    if motion.path == "straight":
        shares, aside = np.array([[done]]), np.zeros(3)
    elif motion.path == "arc":
        shares = np.linspace(0.0, done, KEYS_IN_AN_ARC + 1)[1:, None]
        aside = shapes.bow * length * np.sin(math.pi * shares) * up
    else:
        turns = length / shapes.pitch
        shares = np.linspace(0.0, done, math.ceil(turns * done * KEYS_IN_A_TURN) + 1)[:, None]
        angles = math.tau * turns * shares * (1 if motion.path == "clockwise" else -1)
        aside = shapes.crank * (np.cos(angles) * np.cross(up, ahead) + np.sin(angles) * up)
    return np.asarray(start + shares * (end - start) + aside)
