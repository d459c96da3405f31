"""Where objects can rest: free places on a surface, and what lies below a falling thing."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from quadrille.spatial import to_child, to_parent
from quadrille.world.cuboids import Cuboid, point3
from quadrille.world.objects import CONTAINERS, Thing

TOUCH = 0.002  # m: shapes that overlap by less only touch
_SPOTS_A_SIDE = 13


def near(thing: Thing, others: Iterable[Thing], distance: float) -> list[Thing]:
    """The others that may be within that distance of it."""
    reach = math.hypot(*thing.size) / 2 + distance
    return [
        other
        for other in others
        if other.name != thing.name
        and math.dist(other.position, thing.position) < reach + math.hypot(*other.size) / 2
    ]


def gap_between(thing: Thing, other: Thing) -> float:
    return min(mine.gap(theirs) for mine in thing.solids for theirs in other.solids)


def set_on(thing: Thing, surface: Cuboid, x: float, y: float, yaw: float) -> Thing:
    """Upright on a surface, at a point of the surface's own frame. The yaw is in the map frame."""
    centre = to_parent(surface.pose, (x, y, thing.size[2] / 2))
    return replace(thing, centre=point3(centre), yaw=yaw, tilt=(0.0, 0.0))


def free_spots(
    thing: Thing, surface: Cuboid, others: Sequence[Thing], margin: float
) -> Iterator[Thing]:
    """The thing, at its present yaw, wherever it fits on a surface. The middle comes first.

    What is larger than the surface can only be balanced on its middle.
    """
    middle = set_on(thing, surface, 0.0, 0.0, thing.yaw)
    half = np.abs(to_child(surface.pose, middle.bounds.corners))[:, :2].max(axis=0)
    room = np.maximum(np.divide(surface.size[:2], 2) - half - margin, 0.0)
    xs, ys = (np.unique(np.linspace(-side, side, _SPOTS_A_SIDE)).tolist() for side in room)
    for x, y in sorted(((x, y) for x in xs for y in ys), key=lambda spot: math.hypot(*spot)):
        spot = set_on(thing, surface, x, y, thing.yaw)
        solids = (solid for other in near(spot, others, margin) for solid in other.solids)
        above = (solid for solid in solids if solid.top > surface.top + TOUCH)
        if all(spot.bounds.gap(solid) > min(margin, thing.size[2]) - TOUCH for solid in above):
            yield spot


def is_within(thing: Thing, container: Thing) -> bool:
    """Whether it lies between a container's sides, with its underside below the top."""
    x, y, z = to_child(container.pose, thing.position)
    length, width, height = container.size
    level = -height / 2 < z - thing.bounds.half_height < height / 2 - TOUCH
    return container.kind in CONTAINERS and abs(x) < length / 2 and abs(y) < width / 2 and level


def supported(thing: Thing, others: Iterable[Thing]) -> Thing:
    """The thing, with a note of what is under it."""
    if (below := highest_below(thing, others)) is None:
        return replace(thing, support="", inside=False)
    return replace(thing, support=below[0].name, inside=is_within(thing, below[0]))


def highest_below(thing: Thing, others: Iterable[Thing]) -> tuple[Thing, Cuboid] | None:
    """The object, and the solid of it, that a thing would land on if it fell straight down."""
    outline = shapely.buffer(thing.bounds.outline, -TOUCH / 2)
    below = [
        (other, solid)
        for other in near(thing, others, float(thing.position[2]))
        for solid in other.solids
        if solid.top < thing.position[2] and solid.outline.intersects(outline)
    ]
    return max(below, key=lambda found: found[1].top, default=None)
