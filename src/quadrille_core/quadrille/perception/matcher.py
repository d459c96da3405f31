"""The pattern matcher: finds an upright object of known shape among a frame's returns.

A pose is believed when the returns lie on the shape, no ray passes through it, and the surface
stops where the shape does, which tells an object from a piece of a wall or of something larger.
"""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial import KDTree

from quadrille.geometry import Array, Pose2, wrap
from quadrille.messages.sensing import Find, Sighting
from quadrille.perception import fitting
from quadrille.perception.fitting import Pattern
from quadrille.perception.settings import sensing_settings
from quadrille.world.objects import Kind, shape_of

HEIGHT_DOUBT = 0.08  # m by which the object may be higher or lower than was said
LEVEL = 0.005  # m: the bins in which level surfaces are sought
MOST_LEVELS = 4
MOST_POINTS = 500  # for the coarse search
MOST_STEPS = 30  # of that search, from the middle to the edge
CANDIDATES = 4  # for each level, that are refined
LEAST_VISIBLE = 0.2  # share of the shape
MOST_OVERRUN = 0.06  # returns that carry its faces on, for each one on it
MOST_CROWDING = 0.4  # returns just off the shape, for each one on it
MOST_BACKDROP = 1.2  # the same, if they are behind it: it may lie against a wall
MOST_HIDDEN = 0.25  # share of the place, for it to count as seen


def find_object(request: Find, points: Array, origin: Array, map_from_trunk: Pose2) -> Sighting:
    """Seeks an object among `points` (n, 3). They and `origin` are in the map frame."""
    settings, near = sensing_settings(), np.array(request.near, float)
    distance = math.dist(near, origin)
    noise = settings.sensor.noise + settings.sensor.noise_growth * distance**2
    tolerance = min(settings.matcher.tolerance, min(request.size) / 10) + 1.5 * noise
    pattern = _pattern(request, tolerance)
    points = fitting.rays_near(points, origin, near, request.radius + pattern.radius + HEIGHT_DOUBT)
    fits = []
    for start, step in _candidates(request, pattern, points):
        reach = pattern.radius + 2 * step + 2 * fitting.HALO
        local = fitting.rays_near(points, origin, start[:3], reach)
        pose = fitting.refine(pattern, local[:: len(local) // 2000 + 1].copy(), origin, start, step)
        local = fitting.rays_near(points, origin, pose[:3], pattern.radius + 3 * fitting.HALO)
        score, *counts = fitting.assess(pattern, local, origin, pose)
        in_place = math.dist(pose[:2], near[:2]) <= request.radius + step
        sunk = near[2] > 0 and pose[2] < pattern.half[2] - fitting.HALO
        if sunk or not (in_place and _believable(pattern, *counts)):
            continue
        if fitting.overrun(pattern, local, origin, pose) <= MOST_OVERRUN * counts[0]:
            fits.append((score, *pose.tolist()))
    if not fits:
        return _absence(request, points, origin, map_from_trunk)
    _, x, y, z, yaw = _likeliest(fits, near, pattern.radius)
    return Sighting(request.id, Pose2(x, y, wrap(yaw)), z, map_from_trunk)


def _pattern(request: Find, tolerance: float) -> Pattern:
    size = (float(request.size[0]), float(request.size[1]), float(request.size[2]))
    kind = Kind(request.kind) if request.kind in tuple(Kind) else Kind.BLOCK
    parts = np.array([(*p.pose[:3, 3], *np.divide(p.size, 2)) for p in shape_of(kind, size)])
    period = math.tau if kind in (Kind.CHAIR, Kind.SHELF) else math.pi / (1 + (size[0] == size[1]))
    half = (size[0] / 2, size[1] / 2, size[2] / 2)
    return Pattern(parts, kind is Kind.BALL, half, math.hypot(*size) / 2, period, tolerance)


def _candidates(request: Find, pattern: Pattern, points: Array) -> list[tuple[Array, float]]:
    """Rows of x, y, z and yaw, each with the step of the search that found it."""
    x, y, z = request.near
    step = max(min(request.size[:2]) / 4, request.radius / MOST_STEPS, pattern.radius / 12)
    step = min(step, max(0.03, request.radius / MOST_STEPS))
    reach = request.radius + pattern.radius + fitting.HALO
    points = points[np.hypot(points[:, 0] - x, points[:, 1] - y) < reach]
    found = []
    for level in _levels(points[:, 2], z, pattern.half[2]):
        rise = points[:, 2] - level + pattern.half[2]
        top = 2 * pattern.half[2] + fitting.HALO
        slab = points[(rise > pattern.tolerance) & (rise < top + step)]
        taller = KDTree(points[rise > top, :2])
        apart = slab[taller.query(slab[:, :2], distance_upper_bound=1.0)[0] > 2 * pattern.tolerance]
        for chosen in (apart, slab) if len(apart) < len(slab) else (slab,):  # walls may outvote it
            if len(chosen) >= sensing_settings().matcher.least_returns:
                thinned = _thinned(chosen, step / 2)
                votes = fitting.vote(pattern, thinned, x, y, level, request.radius, step)
                spacing = max(2.5 * step, pattern.radius / 2)
                found += [(peak, step) for peak in _peaks(votes, spacing)]
    return found


def _peaks(votes: Array, spacing: float) -> list[Array]:
    peaks: list[Array] = []
    while len(peaks) < CANDIDATES and votes[:, 4].max() > 0:
        peaks.append(votes[votes[:, 4].argmax(), :4].copy())
        votes[np.linalg.norm(votes[:, :2] - peaks[-1][:2], axis=1) < spacing, 4] = 0
    return peaks


def _thinned(points: Array, cell: float) -> Array:
    """One for each small cube, so that what is near the sensor counts for no more."""
    while True:
        keys = np.floor(points / cell) @ (1.0, 2.0**16, 2.0**32)
        kept = np.unique(keys, return_index=True)[1]
        if len(kept) <= 3 * MOST_POINTS:
            return np.asarray(points[kept])
        cell *= 1.3


def _levels(heights: Array, nominal: float, half_height: float) -> list[float]:
    """Heights for its centre: as was said, and resting on or topped by each level surface."""
    span = HEIGHT_DOUBT + half_height
    counts, edges = np.histogram(heights, np.arange(nominal - span, nominal + span + LEVEL, LEVEL))
    levels = [nominal]
    for index in np.argsort(-counts)[:MOST_LEVELS]:
        if counts[index] > 2 * np.median(counts) + 5:
            surface = float(np.median(heights[np.abs(heights - edges[index] - LEVEL / 2) < LEVEL]))
            for level in (surface + half_height, surface - half_height):
                is_new = min(abs(level - other) for other in levels) > 1.5 * LEVEL
                if is_new and abs(level - nominal) < HEIGHT_DOUBT and level > half_height - 0.03:
                    levels.append(level)
    return levels[:MOST_LEVELS]


def _believable(pattern: Pattern, on: int, through: int, hidden: int, crowding: int) -> bool:
    settings = sensing_settings().matcher
    # A ball has no faces to overrun, so it is allowed no backdrop.
    in_full_view = hidden + through <= 0.1 * on and not pattern.ball
    return (
        on >= settings.least_returns
        and on >= settings.least_agreement * (on + through)
        and on >= LEAST_VISIBLE * (on + through + hidden)
        and crowding <= (MOST_BACKDROP if in_full_view else MOST_CROWDING) * on
    )


def _likeliest(fits: list[tuple[float, ...]], near: Array, radius: float) -> tuple[float, ...]:
    """Of two like objects, the one nearer to where it was said to be; of its fits, the best."""
    nearest = min(fits, key=lambda fit: math.dist(fit[1:4], near))
    return max(
        fit for fit in fits if math.dist(fit[1:4], nearest[1:4]) < radius or fit[0] > 3 * nearest[0]
    )


def _absence(request: Find, points: Array, origin: Array, map_from_trunk: Pose2) -> Sighting:
    side = np.linspace(-0.5, 0.5, 7) * request.radius
    offsets = [
        (x, y, request.size[2] / 4) for x in side for y in side if math.hypot(x, y) <= side[-1]
    ]
    spots = np.array(offsets) + request.near
    hidden = fitting.hidden_share(points, origin, spots, min(request.size) / 2) > MOST_HIDDEN
    reason = "its place cannot be seen from here" if hidden else "nothing of its shape is there"
    return Sighting(request.id, None, 0.0, map_from_trunk, hidden, reason)
