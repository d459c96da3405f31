"""Combines one robot's cues into rows of channels, inner blocks first."""

from __future__ import annotations

import copy
import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from quadrille.geometry import Array, Pose2, ease
from quadrille.language.cybele.poses import CHANNELS, LEGS, PATH
from quadrille.language.cybele.scheduler import INSTANT
from quadrille.language.cybele.score import Block, Cue
from quadrille.language.cybele.settings import cybele_settings

FAINT = 1e-9  # what is left of a weight that has faded, or is 0, so that a lone motion still counts
SUBSTEPS = 10  # of integration, between the poses of a path

Mixed = tuple[Array, Array, Array]  # values, weights and presences, each (n, CHANNELS)


def _age(cue: Cue, times: Array) -> Array:
    return np.asarray(np.clip((times - cue.start) * cue.placing.speed, 0.0, cue.motion.duration))


def _giving_way(cue: Cue, times: Array, rows: Array, rest: Array | float) -> Array:
    if not cue.wind_down:
        return rows
    return np.asarray(rest + ease((cue.end - times) / cue.wind_down)[:, None] * (rows - rest))


def _mix(cues: Sequence[Cue], times: Array, rows_of: Callable[[Cue], Array], level: int) -> Mixed:
    """The weighted mean, in each channel, of the cues that set it."""
    while len(cues) > 1 and len({_block_at(cue, level) for cue in cues}) == 1:
        level += 1
    members: dict[Block | Cue, list[Cue]] = {}
    for cue in cues:
        members.setdefault(_block_at(cue, level), []).append(cue)
    mixed = []
    for inside in members.values():
        first = inside[0]
        if len(inside) == 1:
            values, weight, presence = _alone(first, times, rows_of(first))
        else:
            values, weight, presence = _mix(inside, times, rows_of, level + 1)
        around = (
            b for b in first.placing.blocks[level:] if all(b in c.placing.blocks for c in inside)
        )
        given = next((block.weight for block in around if block.weight is not None), None)
        mixed.append((values, weight if given is None else presence * (given + FAINT), presence))
    rows, weights, presences = (np.array(part) for part in zip(*mixed, strict=True))
    total = np.maximum(weights.sum(axis=0), np.finfo(float).tiny)
    return (rows * weights).sum(axis=0) / total, weights.max(axis=0), presences.max(axis=0)


def _block_at(cue: Cue, level: int) -> Block | Cue:
    return cue.placing.blocks[level] if level < cue.level else cue


def _alone(cue: Cue, times: Array, rows: Array) -> Mixed:
    blend = cybele_settings().timing.blend
    fade = ease((times - cue.start) / blend) * ease((cue.end - times) / blend) + FAINT
    playing = (times >= cue.start - INSTANT) & (times <= cue.end + INSTANT)
    presence = np.outer(fade * playing, cue.motion.mask)
    return rows, presence * (cue.weight + FAINT), presence


def _over(rest: Array, cues: Sequence[Cue], times: Array, rows_of: Callable[[Cue], Array]) -> Array:
    if not cues:
        return rest
    rows, _, presence = _mix(cues, times, rows_of, 0)
    return np.where(presence > 0, rows, rest)


def _played(cue: Cue, times: Array) -> Array:
    rows = cue.motion.curve(_age(cue, times))
    rows[:, PATH] *= cue.placing.speed
    return rows


def velocities(cues: Iterable[Cue], times: Array) -> Array:
    """The velocities (n, 3) of the cues' travel: forward, to the left and in yaw."""
    result = np.zeros((len(times), 3))
    for stretch in _overlapping([cue for cue in cues if cue.motion.travels]):
        within = (times >= stretch[0].start) & (times < max(cue.end for cue in stretch))
        if within.any():
            result[within] = _velocities(stretch, times[within])
    return result


def _velocities(cues: Sequence[Cue], times: Array) -> Array:
    rest = np.zeros((len(times), CHANNELS))
    rows = _over(rest, cues, times, lambda cue: _giving_way(cue, times, _played(cue, times), 0.0))
    return rows[:, PATH]


def _overlapping(cues: Sequence[Cue]) -> list[list[Cue]]:
    stretches: list[list[Cue]] = []
    end = -math.inf
    for cue in sorted(cues, key=lambda cue: cue.start):
        if cue.start >= end - INSTANT:
            stretches.append([])
        stretches[-1].append(cue)
        end = max(end, cue.end)
    return stretches


def path(cues: Iterable[Cue], start: Pose2, times: Array) -> Array:
    """The poses (n, 3) at evenly spaced times, of a robot that is at `start` at the first."""
    fine, step = np.linspace(times[0], times[-1], (len(times) - 1) * SUBSTEPS + 1, retstep=True)
    vx, vy, yaw_rate = velocities(cues, fine[:-1] + step / 2).T
    yaw = start.yaw + np.r_[0.0, np.cumsum(yaw_rate * step)]
    moves = (vx + 1j * vy) * np.exp(1j * (yaw[:-1] + yaw_rate * step / 2)) * step
    points = complex(start.x, start.y) + np.r_[0.0, np.cumsum(moves)]
    return np.asarray(np.c_[points.real, points.imag, yaw][::SUBSTEPS])


class CueMixer:
    """Follows one robot's cues forward in time, and keeps the posture that they leave it in."""

    def __init__(self, cues: Iterable[Cue] = ()) -> None:
        self.active: list[Cue] = []
        self.holder: Cue | None = None  # the last that changed the posture
        self._held = np.zeros(CHANNELS)
        self._coming: list[tuple[float, int, Cue]] = []
        self._count = itertools.count()
        self._left: dict[Cue, Array] = {}  # the posture that each change of state started from
        for cue in cues:
            self.add(cue)

    def __copy__(self) -> CueMixer:
        twin = CueMixer()
        for name in vars(self).keys() - {"_count", "holder"}:
            setattr(twin, name, copy.copy(getattr(self, name)))
        twin.holder = self.holder
        return twin

    def add(self, cue: Cue) -> None:
        heapq.heappush(self._coming, (cue.start, next(self._count), cue))

    @property
    def coming(self) -> list[Cue]:
        return [cue for _, _, cue in sorted(self._coming)]

    @property
    def next_change(self) -> float:
        ends = (cue.end for cue in self.active)
        return min([self._coming[0][0] if self._coming else math.inf, *ends])

    def advance(self, time: float) -> list[Cue]:
        """Moves on to that time, and returns the cues that have begun on the way."""
        begun = []
        while (change := self.next_change) <= time + INSTANT:
            self._held = self._posture(np.array([change]))[0]
            for cue in [cue for cue in self.active if cue.end <= change + INSTANT]:
                self.active.remove(cue)
                if self._left.pop(cue, None) is not None:
                    self.holder = cue
            while self._coming and self._coming[0][0] <= change + INSTANT:
                begun.append(cue := heapq.heappop(self._coming)[2])
                self.active.append(cue)
                if cue.motion.holds and cue.end > cue.start:
                    self._left[cue] = self._held
        return begun

    def rows(self, times: Array) -> Array:
        """The mixed poses (n, CHANNELS), at times from the last `advance` to the next change."""
        posture = self._posture(times)

        def rows_of(cue: Cue) -> Array:
            if cue in self._left:
                return self._changing(cue, times)
            rows, kept = _played(cue, times), posture.copy()
            kept[:, LEGS] *= 1 - np.repeat(rows[:, LEGS][:, ::4], 4, axis=1)
            return _giving_way(cue, times, rows + kept, posture)

        moving = [cue for cue in self.active if cue.motion.mask.any()]
        return _over(posture, moving, times, rows_of)

    def _posture(self, times: Array) -> Array:
        held = np.tile(self._held, (len(times), 1))
        rows = _over(held, list(self._left), times, lambda cue: self._changing(cue, times))
        rows[:, PATH] = 0.0
        return rows

    def _changing(self, cue: Cue, times: Array) -> Array:
        left = self._left[cue]
        remains = 1 - ease(_age(cue, times) / cue.motion.approach)
        return _giving_way(cue, times, _played(cue, times) + np.outer(remains, left), left)
