"""The height and friction of the ground."""

from __future__ import annotations

import math
import zlib
from dataclasses import replace

import numpy as np
from pydantic import Field

from quadrille.data import Settings, load_settings
from quadrille.geometry import Array
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.schema import Positive


class PassableSettings(Settings):
    """The `passable` section of config/terrain.yaml."""

    step: float = Field(gt=0, le=2)
    gap: float = Field(gt=0, le=2)
    rough: float = Field(gt=0, le=2)
    tread: float = Field(gt=0, le=2)
    side: float = Field(ge=0, le=2)
    slope: float = Field(gt=0, le=1.5)
    grip: float = Field(gt=0, le=10)


class StairsSettings(Settings):
    """The `stairs` section of config/terrain.yaml."""

    least_rise: float = Field(ge=0.02, le=1)
    most_tread: float = Field(gt=0, le=2)
    approach: float = Field(ge=0.1, le=2)
    bay: float = Field(ge=0, le=10)
    speed: float = Field(ge=0.05, le=10)
    steep: float = Field(gt=0, le=1.57)


class TerrainSettings(Settings):
    """The typed view of config/terrain.yaml."""

    friction: Positive
    tile: float = Field(ge=0.02, le=100)
    passable: PassableSettings
    stairs: StairsSettings


def terrain_settings() -> TerrainSettings:
    return load_settings("terrain", TerrainSettings)


class Terrain:
    """A site's obstacles as a surface over the map frame. A map's own walls are not part of it.

    The floor is at 0. Where shapes overlap the highest one counts, so a platform bridges a hole.
    """

    def __init__(self, site: Site, seed: int = 0) -> None:
        self._seed = seed
        self._floor_friction = terrain_settings().friction
        self._patches = [
            _Patch(obstacle, self.bumps(obstacle) if obstacle.shape is Shape.ROUGH else None)
            for obstacle in site.obstacles
        ]

    @classmethod
    def walkable(cls, site: Site, seed: int = 0) -> Terrain:
        """Only what carries a trunk: no wall, and no hole, since legs step across those."""
        kept = (o for o in site.obstacles if not o.is_wall and o.shape is not Shape.HOLE)
        return cls(replace(site, obstacles=tuple(kept)), seed)

    def bumps(self, obstacle: Obstacle) -> Array:
        """The heights of the equal tiles that fill a rough patch, indexed along its own x and y."""
        counts = [max(1, round(side / terrain_settings().tile)) for side in obstacle.size[:2]]
        rng = np.random.default_rng(zlib.crc32(f"{self._seed} {obstacle.name}".encode()))
        return rng.uniform(0.0, obstacle.size[2], counts)

    def height(self, points: Array) -> Array:
        """At points (..., 2)."""
        return self._surface(points)[0]

    def friction(self, points: Array) -> Array:
        """At points (..., 2)."""
        return self._surface(points)[1]

    def height_at(self, x: float, y: float) -> float:
        """As `height`, and much quicker for one point."""
        tops = [top for patch in self._patches if (top := patch.top_at(x, y)) is not None]
        return max(tops, default=0.0)

    def level_for(self, x: float, y: float) -> float:
        """How far the bare floor reaches around a point, at least. Negative on an obstacle."""
        return min((patch.distance(x, y) for patch in self._patches), default=math.inf)

    def _surface(self, points: Array) -> tuple[Array, Array]:
        points = np.asarray(points, dtype=float)
        height = np.full(points.shape[:-1], -np.inf)
        friction = np.full(points.shape[:-1], self._floor_friction)
        for patch in self._patches:
            top, own = patch.top(points), patch.obstacle.friction
            friction[top > height] = self._floor_friction if own is None else own
            height = np.asarray(np.maximum(height, top))
        return np.where(np.isinf(height), 0.0, height), friction


class _Patch:
    """One obstacle's upper surface. `u` and `v` run from 0 to 1 along its length and width."""

    def __init__(self, obstacle: Obstacle, bumps: Array | None) -> None:
        self.obstacle, self._bumps = obstacle, bumps
        self._length, self._width, height = obstacle.size
        self._x, self._y, yaw = obstacle.at
        self._cos, self._sin = math.cos(yaw), math.sin(yaw)
        self._rise = height if obstacle.shape is Shape.RAMP else 0.0
        self._steps = obstacle.steps if obstacle.shape is Shape.STAIRS else 0
        self._base = -height if obstacle.shape is Shape.HOLE else height - self._rise

    def top(self, points: Array) -> Array:
        """Minus infinity outside it."""
        u, v = np.moveaxis(self.obstacle.at.inverse().apply(points), -1, 0)
        u, v = u / self._length + 0.5, v / self._width + 0.5
        top = self._base + self._rise * u
        if self._steps:
            top = self._base * (np.floor(u * self._steps) + 1) / self._steps
        if self._bumps is not None:
            rows, columns = self._bumps.shape
            row = np.clip(u * rows, 0, rows - 1).astype(int)
            top = self._bumps[row, np.clip(v * columns, 0, columns - 1).astype(int)]
        return np.where((u >= 0) & (u < 1) & (v >= 0) & (v < 1), top, -np.inf)

    def top_at(self, x: float, y: float) -> float | None:
        along, across = self._local(x, y)
        u, v = along / self._length + 0.5, across / self._width + 0.5
        if not (0 <= u < 1 and 0 <= v < 1):
            return None
        if self._steps:
            return self._base * (int(u * self._steps) + 1) / self._steps
        if self._bumps is None:
            return self._base + self._rise * u
        rows, columns = self._bumps.shape
        return float(self._bumps[int(u * rows), int(v * columns)])

    def distance(self, x: float, y: float) -> float:
        along, across = self._local(x, y)
        return max(abs(along) - self._length / 2, abs(across) - self._width / 2)

    def _local(self, x: float, y: float) -> tuple[float, float]:
        x, y = x - self._x, y - self._y
        return self._cos * x + self._sin * y, self._cos * y - self._sin * x
