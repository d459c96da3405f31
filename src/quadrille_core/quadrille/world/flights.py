"""The flights of stairs that a site's map shows, be they `stairs` or built from platforms."""

from __future__ import annotations

import math
import weakref
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from quadrille.geometry import Pose2, wrap
from quadrille.messages.stairs import Flight
from quadrille.world.ledges import LEAST_DROP, sides_of
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import terrain_settings

FEWEST_STEPS = 3
CRACK = 0.25  # m round an obstacle within which others are looked for
ALIKE = 0.025  # m by which the rises of one flight may differ, and its treads
PARALLEL = 0.02  # rad
LEAST_WIDTH = 0.3  # m

_found: weakref.WeakKeyDictionary[Site, tuple[Flight, ...]] = weakref.WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class _Riser:
    name: str
    at: Pose2  # its middle, facing up
    width: float
    low: float
    high: float


def flights_of(site: Site) -> tuple[Flight, ...]:
    """Every run of three or more like steps, in the map frame."""
    if site not in _found:
        _found[site] = tuple(_flights(sorted(_risers(site), key=lambda riser: riser.low)))
    return _found[site]


def treads_of(flight: Flight) -> tuple[Obstacle, ...]:
    """A platform for each step, as if the flight were on the map."""
    length = flight.steps * flight.tread
    at = flight.foot.compose(Pose2(length / 2, 0.0))
    whole = Obstacle("", Shape.STAIRS, (length, flight.width, 1.0), at, steps=flight.steps)
    return tuple(
        Obstacle("", part.shape, (*part.size[:2], flight.base + step * flight.rise), part.at)
        for step, part in enumerate(whole.parts, 1)
    )


def _risers(site: Site) -> Iterator[_Riser]:
    for side in sides_of(site, CRACK):
        if side.obstacle.shape in (Shape.STAIRS, Shape.PLATFORM, Shape.BOX):
            drop = side.top - side.below
            for run in side.runs(np.where(drop > LEAST_DROP, drop + 1j * side.top, 0).round(4)):
                ends, first = side.ends(run), run.start
                (x, y), width = ends.mean(axis=0).tolist(), math.dist(*ends)
                at = Pose2(x, y, side.at.yaw)
                if width >= LEAST_WIDTH:
                    low, high = float(side.below[first]), float(side.top[first])
                    yield _Riser(side.obstacle.name, at, width, low, high)


def _flights(risers: list[_Riser]) -> Iterator[Flight]:
    """`risers` are in order of height."""
    if not risers:
        return
    settings, used = terrain_settings(), set[_Riser]()
    levels = KDTree([(riser.low,) for riser in risers])
    for first in (riser for riser in risers if riser not in used):
        chain = [first]
        while above := [
            risers[index]
            for index in levels.query_ball_point((chain[-1].high,), ALIKE, return_sorted=True)
            if _follows(chain, risers[index], settings.stairs.most_tread)
        ]:
            chain.append(above[0])
        if len(chain) >= FEWEST_STEPS:
            flight = _flight(chain)
            if flight.rise >= settings.stairs.least_rise or flight.slope > settings.passable.slope:
                used.update(chain)
                yield flight


def _follows(chain: list[_Riser], riser: _Riser, most_tread: float) -> bool:
    first, last = chain[0], chain[-1]
    along, _, turn = last.at.inverse().compose(riser.at)
    tread = along if len(chain) == 1 else first.at.inverse().compose(chain[1].at).x
    right, left = _span([*chain, riser])
    return (
        abs(wrap(turn)) < PARALLEL
        and 0 < along <= most_tread
        and abs(along - tread) < ALIKE
        and abs(riser.high - riser.low - first.high + first.low) < ALIKE
        and left - right >= LEAST_WIDTH
    )


def _span(chain: list[_Riser]) -> tuple[float, float]:
    """What the risers all cover, to the left of the first one's middle."""
    middles = [(chain[0].at.inverse().compose(riser.at).y, riser.width / 2) for riser in chain]
    return max(y - half for y, half in middles), min(y + half for y, half in middles)


def _flight(chain: list[_Riser]) -> Flight:
    first, last, (right, left) = chain[0], chain[-1], _span(chain)
    return Flight(
        first.at.compose(Pose2(0.0, (left + right) / 2)),
        (last.high - first.low) / len(chain),
        first.at.inverse().compose(last.at).x / (len(chain) - 1),
        left - right,
        len(chain),
        first.low,
        first.name if chain[1].name == first.name else f"{first.name} to {last.name}",
    )
