"""Builds a site out of boxes: its floor, walls, map cells and obstacles."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import NDArray

from quadrille.geometry import Pose2
from quadrille.stage.gazebo.settings import gazebo_settings
from quadrille.world.scenario import Grid, Obstacle, Shape, Site, Size
from quadrille.world.terrain import Terrain, terrain_settings

Colour = tuple[float, float, float]

FLOOR_COLOUR = (0.75, 0.75, 0.72)
WALL_COLOUR = (0.35, 0.38, 0.42)
OBSTACLE_COLOUR = (0.8, 0.55, 0.25)
FLOOR_THICKNESS = 0.5  # m below the floor, or below the bottom of a hole
SLAB_THICKNESS = 0.06  # m, of a ramp or a rough tile
FINEST = 0.25  # m: the side of the pieces in which one hole's frame goes round another
SLIVER = 1e-4  # m: a thinner box is left out


@dataclass(frozen=True)
class Patch:
    """A rectangle on the floor, by its bounds in a frame of its own."""

    map_from_patch: Pose2
    west: float
    south: float
    east: float
    north: float

    @staticmethod
    def centred(at: Pose2, size: Sequence[float]) -> Patch:
        return Patch(at, -size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2)

    def corners(self) -> NDArray[np.float64]:
        west, south, east, north = self.west, self.south, self.east, self.north
        local = np.array([[west, south], [east, south], [east, north], [west, north]])
        return self.map_from_patch.apply(local)

    def bounds_in(self, map_from_frame: Pose2) -> Patch:
        """The least patch of that frame that covers this one."""
        corners = map_from_frame.inverse().apply(self.corners())
        return Patch(map_from_frame, *corners.min(axis=0), *corners.max(axis=0))

    def without(self, other: Patch) -> list[Patch]:
        """What is left once the bounds of `other` in this frame are cut out."""
        frame = self.map_from_patch
        cut = other.bounds_in(frame)
        west, east = max(self.west, cut.west), min(self.east, cut.east)
        south, north = max(self.south, cut.south), min(self.north, cut.north)
        if min(east - west, north - south) < SLIVER:
            return [self]
        pieces = (
            Patch(frame, self.west, self.south, west, self.north),
            Patch(frame, east, self.south, self.east, self.north),
            Patch(frame, west, self.south, east, south),
            Patch(frame, west, north, east, self.north),
        )
        return [p for p in pieces if min(p.east - p.west, p.north - p.south) > SLIVER]

    def closely_without(self, other: Patch) -> list[Patch]:
        """As `without`, but it loses nothing far from an `other` that is at an angle to it."""
        if not shapely.Polygon(self.corners()).intersects(shapely.Polygon(other.corners())):
            return [self]
        length, width = self.east - self.west, self.north - self.south
        turn = other.map_from_patch.yaw - self.map_from_patch.yaw
        if abs(math.sin(2 * turn)) < SLIVER or max(length, width) < FINEST:
            return self.without(other)
        x, y = self.west + length / 2, self.south + width / 2
        halves = [replace(self, east=x), replace(self, west=x)]
        if width > length:
            halves = [replace(self, north=y), replace(self, south=y)]
        return [piece for half in halves for piece in half.closely_without(other)]

    def grown(self, margin: float) -> Patch:
        bounds = (self.west - margin, self.south - margin, self.east + margin, self.north + margin)
        return Patch(self.map_from_patch, *bounds)

    def raised(
        self, bottom: float, top: float, colour: Colour, friction: float | None = None
    ) -> Solid:
        x, y = self.corners().mean(axis=0)
        size = (self.east - self.west, self.north - self.south, top - bottom)
        centre, yaw = (x, y, (bottom + top) / 2), self.map_from_patch.yaw
        return Solid(centre, size, yaw, 0.0, _or_floor(friction), colour)


@dataclass(frozen=True)
class Solid:
    """A box in the map frame."""

    centre: Size
    size: Size
    yaw: float
    pitch: float
    friction: float
    colour: Colour

    @property
    def outline(self) -> shapely.Polygon:
        length, width, height = self.size
        length = length * math.cos(self.pitch) + height * abs(math.sin(self.pitch))
        at = Pose2(self.centre[0], self.centre[1], self.yaw)
        return shapely.Polygon(Patch.centred(at, (length, width)).corners())


def solids_of(site: Site, seed: int) -> list[Solid]:
    extent, terrain = _extent(site), Terrain(site, seed)
    holes = [obstacle for obstacle in site.obstacles if obstacle.shape is Shape.HOLE]
    walls = _fence(extent) + ([] if site.grid is None else list(_blocked_patches(site.grid)))
    height = gazebo_settings().wall_height
    return [
        *_floor(extent, holes),
        *(wall.raised(0.0, height, WALL_COLOUR) for wall in walls),
        *(solid for obstacle in site.obstacles for solid in _obstacle(obstacle, terrain)),
    ]


def _or_floor(friction: float | None) -> float:
    return terrain_settings().friction if friction is None else friction


def _extent(site: Site) -> Patch:
    if site.grid is None:
        assert site.floor is not None
        return Patch(Pose2(0.0, 0.0), 0.0, 0.0, *site.floor)
    rows, columns = site.grid.cells.shape
    cell = site.grid.resolution
    return Patch(site.grid.map_from_grid, 0.0, 0.0, columns * cell, rows * cell)


def _fence(extent: Patch) -> list[Patch]:
    thick = gazebo_settings().wall_thickness
    outer = Patch(extent.map_from_patch, -thick, -thick, extent.east + thick, extent.north + thick)
    return outer.without(extent)


def _blocked_patches(grid: Grid) -> Iterator[Patch]:
    """Runs of blocked cells along each row, joined to the same runs in the rows above."""
    padded = np.pad(grid.blocked, ((0, 1), (1, 1)))
    first_row: dict[tuple[int, int], int] = {}
    for row, edges in enumerate(padded[:, 1:] != padded[:, :-1]):
        ends = np.flatnonzero(edges).tolist()
        runs = set(zip(ends[::2], ends[1::2], strict=True))
        for west, east in sorted(first_row.keys() - runs):
            bounds = (west, first_row.pop((west, east)), east, row)
            yield Patch(grid.map_from_grid, *(bound * grid.resolution for bound in bounds))
        first_row |= dict.fromkeys(runs - first_row.keys(), row)


def _floor(extent: Patch, holes: Sequence[Obstacle]) -> list[Solid]:
    """The floor less its holes. One at an angle is cut out square, then framed in its own frame."""
    mouths = [Patch.centred(hole.at, hole.size) for hole in holes]
    patches, collar = [extent], 2 * FINEST * (len(mouths) > 1)
    frames = [
        mouth.bounds_in(extent.map_from_patch).bounds_in(mouth.map_from_patch).grown(collar)
        for mouth in mouths
    ]
    for mouth in mouths:
        patches = [piece for patch in patches for piece in patch.without(mouth)]
        frames = [piece for frame in frames for piece in frame.closely_without(mouth)]
    patches += frames
    bottom = -FLOOR_THICKNESS - max((hole.size[2] for hole in holes), default=0.0)
    beds = [
        mouth.raised(bottom, -hole.size[2], WALL_COLOUR, hole.friction)
        for hole, mouth in zip(holes, mouths, strict=True)
    ]
    return [patch.raised(bottom, 0.0, FLOOR_COLOUR) for patch in patches] + beds


def _obstacle(obstacle: Obstacle, terrain: Terrain) -> list[Solid]:
    if obstacle.shape is Shape.HOLE:
        return []
    if obstacle.shape is Shape.RAMP:
        return _ramp(obstacle)
    if obstacle.shape is Shape.ROUGH:
        return list(_rough(obstacle, terrain))
    rise = obstacle.size[2] / obstacle.steps
    return [
        Patch.centred(part.at, part.size).raised(
            step * rise, part.size[2], OBSTACLE_COLOUR, obstacle.friction
        )
        for step, part in enumerate(obstacle.parts)
    ]


def _ramp(ramp: Obstacle) -> list[Solid]:
    """A tilted slab, on steps that fill the wedge below it."""
    length, width, height = ramp.size
    slope, thickness = math.atan2(height, length), SLAB_THICKNESS
    middle = Pose2(thickness / 2 * math.sin(slope), 0.0)
    x, y, yaw = ramp.at.compose(middle)
    centre = (x, y, (height - thickness * math.cos(slope)) / 2)
    size = (math.hypot(length, height), width, thickness)
    solids = [Solid(centre, size, yaw, -slope, _or_floor(ramp.friction), OBSTACLE_COLOUR)]
    steps = math.ceil(height / thickness)
    for step in range(1, steps):
        base = Patch(ramp.at, length * (step / steps - 0.5), -width / 2, length / 2, width / 2)
        top = height * step / steps
        solids.append(base.raised(top - height / steps, top - SLIVER, OBSTACLE_COLOUR))
    return solids


def _rough(rough: Obstacle, terrain: Terrain) -> Iterator[Solid]:
    bumps, (length, width, _) = terrain.bumps(rough), rough.size
    along = np.linspace(-length / 2, length / 2, bumps.shape[0] + 1).tolist()
    across = np.linspace(-width / 2, width / 2, bumps.shape[1] + 1).tolist()
    for (i, j), top in np.ndenumerate(bumps):
        tile = Patch(rough.at, along[i], across[j], along[i + 1], across[j + 1])
        yield tile.raised(-SLAB_THICKNESS, top, OBSTACLE_COLOUR, rough.friction)
