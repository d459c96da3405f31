"""Turns a mesh into boxes that stand on the floor, by its slice at the robots' height."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from quadrille.geometry import Array, Pose2
from quadrille.world.scenario import STEP_OVER_HEIGHT, Size
from quadrille.world.sdf_files import UnreadableError

MAX_BYTES = 100_000_000
MAX_FACES = 200_000  # of one mesh, in the slice
HEADROOM = 0.9  # m; robots walk under what is higher
BANDS = (HEADROOM, STEP_OVER_HEIGHT, 0.12, 0.03)  # m: a wall, two heights of step, and the floor
SKIN = 0.01  # m by which a face is thickened, since an upright one covers no ground
SLACK = 0.08  # m by which a box may stand out from the slice
HOLLOW = 2.0  # m^2: a smaller enclosure is the inside of a solid, and not a room

Box = tuple[Size, Pose2]


def read_triangles(path: Path) -> Array:
    """The corners (n, 3, 3) of a mesh's faces, in metres. Like Gazebo, it ignores the up axis."""
    import trimesh

    if path.stat().st_size > MAX_BYTES:
        raise UnreadableError(f"{path.name} is over {MAX_BYTES // 1_000_000} MB")
    try:
        scene = trimesh.load_scene(path, process=False, skip_materials=True)
        unit = trimesh.units.unit_conversion(scene.units or "meters", "meters")
        triangles = np.asarray(scene.to_mesh().triangles * unit)
    except Exception as error:  # each format has its own reader, with errors of its own
        raise UnreadableError(f"{path.name} is no mesh that can be read: {error}") from None
    if not (len(triangles) and (np.abs(triangles) < 1e6).all()):
        raise UnreadableError(f"{path.name} has no faces, or one that is not finite")
    return triangles


def sliced(triangles: Array) -> Iterator[Box]:
    """Boxes that together hold all of the faces that are between the floor and HEADROOM."""
    covered = shapely.Polygon()
    for high, low in itertools.pairwise(BANDS):
        if not len(faces := _between(triangles, low, high)):
            continue
        if len(faces) > MAX_FACES:
            raise UnreadableError(f"a mesh with over {MAX_FACES} faces at the robots' height")
        shadows = shapely.convex_hull(
            shapely.multipoints(np.unique(faces[..., :2].round(3), axis=0))
        )
        shadow = shapely.union_all(shapely.buffer(shadows, SKIN, quad_segs=1))
        x, y, z = (triangles if high == HEADROOM else faces).reshape(-1, 3).T
        for part in map(_filled, shapely.get_parts(shadow.difference(covered.buffer(SLACK)))):
            over = shapely.contains_xy(part.buffer(SKIN), x, y) & (z > low)
            top = float(z[over].max()) if over.any() else high
            yield from _boxes_over(part.simplify(SKIN / 2), part.buffer(SLACK), top)
            covered = covered.union(part)


def _boxes_over(outline: shapely.Polygon, bound: shapely.Polygon, height: float) -> Iterator[Box]:
    """Boxes that hold an outline, and lie within a wider one."""
    if outline.area < 1e-6:
        return
    edges = np.diff(shapely.get_coordinates(outline.exterior), axis=0)
    dx, dy = edges[np.hypot(*edges.T).argmax()]
    along = Pose2(0.0, 0.0, math.atan2(dy, dx))
    corners = along.inverse().apply(shapely.get_coordinates(outline))
    low, high = corners.min(axis=0), corners.max(axis=0)

    def rectangle(low: Array, high: Array) -> shapely.Polygon:
        return shapely.transform(shapely.box(*low, *high), along.apply)

    if bound.covers(rectangle(low, high)):
        length, width = (high - low).tolist()
        yield (length, width, height), along.compose(Pose2(*((low + high) / 2).tolist()))
        return
    axis = int(np.argmax(high - low))
    middle = (low + high)[axis] / 2
    nearest = corners[np.abs(corners[:, axis] - middle).argmin(), axis]
    cut = nearest if abs(nearest - middle) < (high - low)[axis] / 2 - SLACK / 2 else middle
    is_cut = np.arange(2) == axis
    for half in (
        (low - 1, np.where(is_cut, cut, high + 1)),
        (np.where(is_cut, cut, low - 1), high + 1),
    ):
        for part in shapely.get_parts(outline.intersection(rectangle(*half))):
            yield from _boxes_over(part, bound, height)


def _between(triangles: Array, low: float, high: float) -> Array:
    """The faces, cut down to what lies between two heights."""
    from trimesh.intersections import slice_faces_plane

    vertices, faces = triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3)
    for up, z in ((1.0, low + 1e-4), (-1.0, high + 1e-4)):
        normal, origin = np.array([0.0, 0.0, up]), np.array([0.0, 0.0, z])
        vertices, faces, _ = slice_faces_plane(vertices, faces, normal, origin)
    return np.asarray(vertices[faces])


def _filled(part: shapely.Polygon) -> shapely.Polygon:
    rooms = [ring for ring in part.interiors if shapely.Polygon(ring).area > HOLLOW]
    return shapely.Polygon(part.exterior, rooms)
