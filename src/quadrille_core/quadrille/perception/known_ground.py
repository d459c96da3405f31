"""The ground as the robot's map gives it, in a form that compiled code can ask."""

from __future__ import annotations

import math
import weakref
from collections.abc import Iterable

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.stairs import Flight
from quadrille.world.flights import treads_of
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import terrain_settings

X, Y, COS, SIN, HALF_LENGTH, HALF_WIDTH, HEIGHT, SLOPE, BUMPS, FRICTION = range(10)

_patches: weakref.WeakKeyDictionary[Site, Array] = weakref.WeakKeyDictionary()


def patches_of(site: Site) -> Array:
    """A row for each obstacle that is not a wall. Of rough ground, the map knows only the mean."""
    if site not in _patches:
        _patches[site] = _rows(obstacle for obstacle in site.obstacles if not obstacle.is_wall)
    return _patches[site]


def with_treads(patches: Array, flights: Iterable[Flight]) -> Array:
    """The patches, and those of flights that are not on the map."""
    return np.vstack([patches, *(_rows(treads_of(flight)) for flight in flights)])


def _rows(obstacles: Iterable[Obstacle]) -> Array:
    rows = [_row(part) for obstacle in obstacles for part in obstacle.parts]
    return np.array(rows, float).reshape(-1, FRICTION + 1)


def _row(obstacle: Obstacle) -> tuple[float, ...]:
    (x, y, yaw), (length, width, height) = obstacle.at, obstacle.size
    middle = {Shape.HOLE: -1.0, Shape.RAMP: 0.5, Shape.ROUGH: 0.5}.get(obstacle.shape, 1.0) * height
    slope = height / length if obstacle.shape is Shape.RAMP else 0.0
    bumps = middle if obstacle.shape is Shape.ROUGH else 0.0
    friction = terrain_settings().friction if obstacle.friction is None else obstacle.friction
    return x, y, math.cos(yaw), math.sin(yaw), length / 2, width / 2, middle, slope, bumps, friction


@compiled
def _place(patches: Array, index: int, x: float, y: float) -> tuple[float, float]:
    """How far outside a patch a point is, and the height of its surface's plane there."""
    dx, dy = x - patches[index, X], y - patches[index, Y]
    along = dx * patches[index, COS] + dy * patches[index, SIN]
    across = dy * patches[index, COS] - dx * patches[index, SIN]
    outside = max(
        abs(along) - patches[index, HALF_LENGTH], abs(across) - patches[index, HALF_WIDTH]
    )
    return outside, patches[index, HEIGHT] + patches[index, SLOPE] * along


@compiled
def patches_near(patches: Array, x: float, y: float, reach: float) -> Array:
    near = np.empty_like(patches)
    count = 0
    for index in range(len(patches)):
        if _place(patches, index, x, y)[0] < reach:
            for column in range(patches.shape[1]):
                near[count, column] = patches[index, column]
            count += 1
    return near[:count]


@compiled
def known_surface(patches: Array, x: float, y: float) -> tuple[float, int]:
    """The height there, and which patch gives it: -1 for the floor."""
    top, which = 0.0, -1
    for index in range(len(patches)):
        outside, height = _place(patches, index, x, y)
        if outside <= 0 and (which < 0 or height > top):
            top, which = height, index
    return top, which


@compiled
def known_span(patches: Array, x: float, y: float, slack: float) -> tuple[float, float]:
    """The least and greatest heights within `slack` of a point."""
    low = high = known_surface(patches, x, y)[0]
    for index in range(len(patches)):
        outside, height = _place(patches, index, x, y)
        if outside < slack:
            play = patches[index, SLOPE] * slack + patches[index, BUMPS]
            low, high = min(low, height - play), max(high, height + play)
            if outside > -slack:
                low, high = min(low, 0.0), max(high, 0.0)
    return low, high


@compiled
def distance_to_patches(patches: Array, x: float, y: float) -> float:
    """No more than the true distance, and negative on one."""
    least = math.inf
    for index in range(len(patches)):
        least = min(least, _place(patches, index, x, y)[0])
    return least
