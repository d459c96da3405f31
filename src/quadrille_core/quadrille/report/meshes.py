"""Triangles for the site, its objects and the robots, which every picture of a run is made of."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from quadrille.body.model import DEPTH_SENSOR, RobotModel
from quadrille.body.solids import Solid
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.spatial import CORNERS, pose_at, to_parent
from quadrille.stage.gazebo.solids import FLOOR_COLOUR, solids_of
from quadrille.world.objects import Kind, Thing, shape_of
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain

Colour = Sequence[float]

FLOOR = (0.93, 0.94, 0.95)
PIT = (0.36, 0.40, 0.47)
WALL = (0.66, 0.70, 0.77)
TERRAIN = (0.86, 0.79, 0.66)
UNMAPPED = (0.90, 0.62, 0.50)  # an obstacle that robots are not told of
FURNITURE = (0.76, 0.62, 0.45)
LOOSE = (0.96, 0.62, 0.12)
CAMERA, CAMERA_SIZE = (0.15, 0.75, 0.95), (0.04, 0.09, 0.03)  # for a model that draws no head
WALL_HEIGHT = 0.35  # m: a map's walls are drawn low, so that they hide no robot
SIDES = 10  # of a cylinder
PALETTE = ("2f7de1", "f0862b", "1fa971", "d9477e", "8a5cd6", "14a3b8", "c9a40f", "d6483b")


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, each with its colour."""

    triangles: Array  # (n, 3, 3)
    colours: Array  # (n, 4): red, green, blue, and the share that takes the robot's own colour

    @classmethod
    def joined(cls, meshes: Iterable[Mesh]) -> Mesh:
        parts = [cls(np.zeros((0, 3, 3)), np.zeros((0, 4))), *meshes]
        triangles = np.concatenate([part.triangles for part in parts])
        return cls(triangles, np.concatenate([part.colours for part in parts]))

    @classmethod
    def plain(cls, triangles: Array, colour: Colour, tint: float = 0.0) -> Mesh:
        return cls(triangles, np.tile([*colour[:3], tint], (len(triangles), 1)))

    def moved(self, pose: Array) -> Mesh:
        return Mesh(to_parent(pose, self.triangles), self.colours)


def robot_colour(index: int) -> tuple[float, ...]:
    return tuple(part / 255 for part in bytes.fromhex(PALETTE[index % len(PALETTE)]))


def site_meshes(world: Site, seed: int) -> tuple[Mesh, Mesh]:
    """The floor, on which shadows fall, and all that stands fixed on it."""
    holes = tuple(obstacle for obstacle in world.obstacles if obstacle.shape is Shape.HOLE)
    floor, fixed = [], []
    for solid in solids_of(replace(world, obstacles=holes, objects=()), seed):
        (x, y, z), (length, width, height) = solid.centre, solid.size
        if z < 0:
            colour = FLOOR if solid.colour == FLOOR_COLOUR else PIT
            floor.append(_box(pose_at(solid.centre, solid.yaw), solid.size, colour))
        else:
            height = min(height, WALL_HEIGHT)
            fixed.append(
                _box(pose_at((x, y, height / 2), solid.yaw), (length, width, height), WALL)
            )
    terrain = Terrain(world, seed)
    fixed += [obstacle_mesh(obstacle, terrain) for obstacle in world.obstacles]
    fixed += [thing_mesh(thing).moved(thing.pose) for thing in world.objects if thing.fixed]
    return Mesh.joined(floor), Mesh.joined(fixed)


def thing_mesh(thing: Thing) -> Mesh:
    """An object's mesh, about its own centre."""
    colour = LOOSE if thing.loose and thing.kind is not Kind.BOX else FURNITURE
    if thing.kind is Kind.BALL:
        return Mesh.plain(unit_solid("sphere") * thing.size[0], colour)
    return Mesh.joined(_box(*part, colour) for part in shape_of(thing.kind, thing.size))


@functools.cache
def robot_meshes(model: RobotModel) -> list[Mesh]:
    """The trunk's, each joint's and the head's, in the trunk's frame with every joint at zero."""
    poses, solids = _poses_at_zero(model), model.visuals or model.collisions
    meshes = []
    for root in _part_links(model):
        links = model.links.rigid_with(root)
        own = (s for s in solids if s.link in links and s.link not in model.head.links)
        meshes.append(Mesh.joined(_solid(s, root == TRUNK).moved(poses[s.link]) for s in own))
    head = [_solid(s, True).moved(poses[s.link]) for s in solids if s.link in model.head.links]
    return [*meshes, Mesh.joined(head or [_box(poses[DEPTH_SENSOR], CAMERA_SIZE, CAMERA)])]


def posed_robot(
    model: RobotModel, angles: Array, colour: Colour, head: Sequence[float] = (0.0, 0.0)
) -> Mesh:
    """A robot's mesh at those angles, in the trunk's frame and in its own colour."""
    zero, posed = _poses_at_zero(model), model.links.poses(angles)
    motions = [posed[link] @ np.linalg.inv(zero[link]) for link in _part_links(model)]
    whole = Mesh.joined(map(Mesh.moved, robot_meshes(model), [*motions, model.head.turn(*head)]))
    tint = whole.colours[:, 3:]
    return Mesh(whole.triangles, (1 - tint) * whole.colours + tint * (*colour, 0.0))


@functools.cache
def _poses_at_zero(model: RobotModel) -> dict[str, Array]:
    return model.links.poses(np.zeros(len(model.joint_names)))


def _part_links(model: RobotModel) -> list[str]:
    return [TRUNK, *(joint.child for joint in model.links.moving(model.standing_pose))]


def _solid(solid: Solid, on_trunk: bool) -> Mesh:
    """A mesh file is drawn as the hull of its farthest points, which keeps a fleet light."""
    if solid.mesh is None:
        triangles = to_parent(solid.link_from_solid, unit_solid(solid.kind) * solid.size)
    else:
        points = solid.outline()
        farthest = (points @ _directions(96).T).argmax(axis=0)
        triangles = _hull(points[np.unique(farthest)])
    pale = min(solid.colour[:3]) > 0.5
    return Mesh.plain(triangles, solid.colour, float(on_trunk and pale))


def obstacle_mesh(obstacle: Obstacle, terrain: Terrain) -> Mesh:
    colour = UNMAPPED if not obstacle.known else WALL if obstacle.is_wall else TERRAIN
    size, (x, y, yaw) = np.array(obstacle.size), obstacle.at
    if obstacle.shape is Shape.HOLE:
        return Mesh.joined([])
    if obstacle.shape is Shape.STAIRS:
        return Mesh.joined(obstacle_mesh(part, terrain) for part in obstacle.parts)
    if obstacle.shape is Shape.RAMP:
        wedge = CORNERS[(CORNERS[:, 0] > 0) | (CORNERS[:, 2] < 0)]
        mesh = Mesh.plain((_hull(wedge) + np.array([0, 0, 0.5])) * size, colour)
    elif obstacle.shape is Shape.ROUGH:
        bumps = terrain.bumps(obstacle)
        tile = size[:2] / bumps.shape
        mesh = Mesh.joined(
            _box(pose_at((*(np.add(at, 0.5) * tile - size[:2] / 2), z / 2)), (*tile, z), colour)
            for at, z in np.ndenumerate(bumps)
        )
    else:
        mesh = _box(pose_at((0.0, 0.0, size[2] / 2)), obstacle.size, colour)
    return mesh.moved(pose_at((x, y, 0.0), yaw))


def _box(pose: Array, size: Sequence[float], colour: Colour) -> Mesh:
    return Mesh.plain(to_parent(pose, unit_solid("box") * np.array(size)), colour)


@functools.cache
def unit_solid(kind: str) -> Array:
    """The triangles of a cylinder, a sphere or a box that is 1 m across."""
    if kind == "cylinder":
        turns = np.linspace(0, 2 * np.pi, SIDES, endpoint=False)
        ring = np.c_[np.cos(turns), np.sin(turns)] / 2
        return _hull(np.array([[x, y, z] for x, y in ring for z in (-0.5, 0.5)]))
    return _hull(_directions(32) / 2 if kind == "sphere" else CORNERS)


def _directions(count: int) -> Array:
    """Spread evenly over the sphere, along a Fibonacci spiral."""
    z, turns = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.asarray(np.c_[np.sqrt(1 - z * z)[:, None] * np.c_[np.cos(turns), np.sin(turns)], z])


def _hull(points: Array) -> Array:
    """Anticlockwise from outside, or rviz lights a triangle from behind."""
    try:
        hull = ConvexHull(points)
    except (QhullError, ValueError):
        return np.zeros((0, 3, 3))  # it is flat
    triangles = np.asarray(points[hull.simplices])
    a, b, c = triangles.swapaxes(0, 1)
    inward = np.sum(np.cross(b - a, c - a) * hull.equations[:, :3], axis=1) < 0
    triangles[inward] = triangles[inward, ::-1]
    return triangles
