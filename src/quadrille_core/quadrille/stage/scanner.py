"""The simulated lidar: a level ring of rays from each trunk, with shadows and noise."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from quadrille.data import Settings, load_settings
from quadrille.geometry import Array, Footprint
from quadrille.jit import compiled
from quadrille.messages.body import RangeScan
from quadrille.stage.body import Body
from quadrille.stage.gazebo.solids import solids_of
from quadrille.stage.people import Walker
from quadrille.world.people import RADIUS
from quadrille.world.scenario import Shape, Site

CORNERS = (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j, 1 + 1j)  # clockwise, in half lengths and half widths
NOISE_DRAWS = 1 << 14
NO_DISCS = np.empty((0, 3))


class ScannerSettings(Settings):
    """The typed view of config/scanner.yaml."""

    range: PositiveFloat
    noise: NonNegativeFloat
    rays: int = Field(ge=90, le=3600)
    height: NonNegativeFloat


class Scanner:
    """Every robot's lidar. It meets what rises to its height, other robots, and people."""

    def __init__(self, world: Site, footprints: Mapping[str, Footprint], seed: int) -> None:
        self._settings = settings = load_settings("scanner", ScannerSettings)
        self._names, self._sizes = list(footprints), np.array(list(footprints.values()), float)
        walls = [box for box in solids_of(Site(world.floor, world.grid), seed) if box.centre[2] > 0]
        rows = [(*box.centre[:2], box.yaw, *box.size[:2], math.inf, 0) for box in walls]
        rows += [
            (*part.at, *part.size, part.shape is Shape.RAMP)
            for obstacle in world.obstacles
            if obstacle.shape is not Shape.HOLE
            for part in obstacle.parts
        ]
        self._solids = np.array(rows, float).reshape(-1, 7)
        self._ways = np.exp(1j * np.linspace(-math.pi, math.pi, settings.rays, endpoint=False))
        self._rng = np.random.default_rng(seed)
        # Scans take their noise from a random stretch of this, which is quicker than drawing it.
        self._noise = self._rng.normal(0.0, settings.noise, NOISE_DRAWS + settings.rays)

    def scan(
        self, bodies: Mapping[str, Body], walkers: Sequence[Walker] = ()
    ) -> dict[str, RangeScan]:
        """One turn of each, all taken at this instant."""
        reach, step = self._settings.range, math.tau / self._settings.rays
        truths = (bodies[name].truth for name in self._names)
        eyes = np.array([(t.x, t.y, t.yaw, t.z + self._settings.height) for t in truths], float)
        starts = self._rng.integers(NOISE_DRAWS, size=len(eyes))
        solids, discs = self._solids, NO_DISCS
        if walkers:
            vehicles = [(*w.pose, *w.person.size, math.inf, 0) for w in walkers if w.person.size]
            persons = [(*w.pose.position, RADIUS) for w in walkers if not w.person.size]
            solids, discs = np.vstack([solids, *vehicles]), np.array(persons, float).reshape(-1, 3)
        ranges = _cast(eyes, self._sizes, solids, discs, self._ways, reach, self._noise, starts)
        return {
            name: RangeScan(-math.pi, step, row, reach)
            for name, row in zip(self._names, ranges, strict=True)
        }


@compiled
def _cast(
    eyes: Array, sizes: Array, solids: Array, discs: Array, ways: np.typing.NDArray[np.complex128],
    reach: float, noise: Array, starts: np.typing.NDArray[np.int64],
) -> Array:  # fmt: skip
    """A row of ranges for each eye: x, y, yaw and height.

    A solid is x, y, yaw, length, width, height, and whether it is a ramp that rises along its x.
    A disc is x, y and radius.
    """
    ranges = np.full((len(eyes), len(ways)), reach)
    for index in range(len(eyes)):
        row, (x, y, yaw, level) = ranges[index], eyes[index]
        turn_back = np.exp(-1j * yaw)
        for k in range(len(solids) + len(eyes)):
            peer = k - len(solids)
            if peer < 0:
                dx, dy, length, width = solids[k, 0], solids[k, 1], solids[k, 3], solids[k, 4]
            else:
                dx, dy, length, width = eyes[peer, 0], eyes[peer, 1], sizes[peer, 0], sizes[peer, 1]
            dx, dy = dx - x, dy - y
            if dx * dx + dy * dy > (reach + (length + width) / 2) ** 2 or peer == index:
                continue
            if peer < 0 and solids[k, 5] <= level:
                continue
            below = solids[k, 6] * length * level / solids[k, 5] if peer < 0 else 0.0
            facing = np.exp(1j * (solids[k, 2] if peer < 0 else eyes[peer, 2])) * turn_back
            centre = complex(dx, dy) * turn_back + facing * below / 2
            along, across = facing * (length - below) / 2, 1j * facing * width / 2
            for side in range(4):
                a, b = CORNERS[side], CORNERS[side + 1]
                a, b = a.real * along + a.imag * across, b.real * along + b.imag * across
                _meet(row, ways, centre + a, centre + b, reach)
        for k in range(len(discs)):
            centre = complex(discs[k, 0] - x, discs[k, 1] - y) * turn_back
            if discs[k, 2] < abs(centre) < reach + discs[k, 2]:
                _meet_disc(row, ways, centre, discs[k, 2])
        for ray in range(len(row)):
            if row[ray] < reach:
                row[ray] += noise[starts[index] + ray]
    return ranges


@compiled
def _meet_disc(
    ranges: Array, ways: np.typing.NDArray[np.complex128], centre: complex, radius: float
) -> None:
    """Shortens the rays that cross a disc."""
    for ray in range(len(ways)):
        local = centre * ways[ray].conjugate()
        if local.real > 0 and abs(local.imag) < radius:
            ranges[ray] = min(ranges[ray], local.real - math.sqrt(radius**2 - local.imag**2))


@compiled
def _meet(
    ranges: Array, ways: np.typing.NDArray[np.complex128], a: complex, b: complex, reach: float
) -> None:
    """Shortens the rays that cross the side from a to b, if that faces the eye."""
    side, area = b - a, a.real * b.imag - a.imag * b.real
    if area <= 0 or area * area > reach * reach * (side.real**2 + side.imag**2):
        return
    count = len(ways)
    first = math.ceil((math.atan2(a.imag, a.real) / math.tau + 0.5) * count)
    last = math.floor((math.atan2(b.imag, b.real) / math.tau + 0.5) * count)
    for turn in range(first, last + 1 + count * (a.imag >= 0 > b.imag)):
        ray = turn - count * (turn >= count)
        slant = ways[ray].real * side.imag - ways[ray].imag * side.real
        if area < ranges[ray] * slant:
            ranges[ray] = area / slant
