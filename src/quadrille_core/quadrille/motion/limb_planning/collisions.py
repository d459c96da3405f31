"""Whether a posture of one limb is clear of the scene and of the rest of the robot."""

from __future__ import annotations

import functools
import itertools
import math
from typing import Any

import coal
import numpy as np
import pinocchio
from scipy.spatial import ConvexHull

from quadrille.body.model import RobotModel
from quadrille.body.solids import Solid
from quadrille.geometry import Array
from quadrille.motion.limb_planning.problem import Block, LimbProblem, limb_planner_settings

PLAY = 1e-3  # m nearer than the start or the goal is, that the way between may come
GRAZE = 2e-3  # m by which another planner's path may fall short of a margin


@functools.cache
def robot_geometry(model: RobotModel) -> Any:
    """Pinocchio's GeometryModel, with an object named after its link for each collision shape."""
    geometry = pinocchio.GeometryModel()
    for solid in model.collisions:
        _attach(geometry, model, solid.link, solid.link, _shape(solid), solid.link_from_solid)
    return geometry


@functools.cache
def touching_links(model: RobotModel) -> frozenset[frozenset[str]]:
    """The pairs of links that one joint joins, or that overlap when the robot just stands."""
    geometry = robot_geometry(model).copy()
    geometry.addAllCollisionPairs()
    data, tree = geometry.createData(), model.pinocchio
    standing = model.configuration(model.standing_pose)
    pinocchio.computeCollisions(tree, tree.createData(), geometry, data, standing, False)
    parts, found = geometry.geometryObjects, set()
    for pair, result in zip(geometry.collisionPairs, data.collisionResults, strict=True):
        a, b = parts[pair.first], parts[pair.second]
        joined = (
            tree.parents[a.parentJoint] == b.parentJoint
            or tree.parents[b.parentJoint] == a.parentJoint
        )
        if joined or result.isCollision():
            found.add(frozenset((a.name, b.name)))
    return frozenset(found)


class Checker:
    """The collision checker for the joint angles of one LimbProblem."""

    def __init__(self, model: RobotModel, problem: LimbProblem) -> None:
        self._model, self._settings, self._scene = model, limb_planner_settings(), problem.scene
        self._configuration = model.configuration(problem.angles)
        self._slots = model.q_index[problem.joints]
        self._geometry = geometry = robot_geometry(model).copy()
        self._own = own = geometry.ngeoms
        if (held := problem.held) is not None:
            foot = model.legs[problem.leg].foot
            _attach(geometry, model, foot, held.name, coal.Box(*held.size), held.pose)
        carried = geometry.ngeoms
        for block in problem.scene:
            _attach(geometry, model, None, block.name, coal.Box(*block.size), block.pose)
        self._pair_up(problem.leg, own, carried)
        self._seconds = np.array([pair.second for pair in geometry.collisionPairs])
        self._data, self._placements = model.pinocchio.createData(), geometry.createData()
        self._margins = np.full(len(geometry.collisionPairs), self._settings.margin)
        self._set_margins()

    def admit(self, angles: Array, depth: float, own_depth: float = 0.0) -> str:
        """Lets the limb come as near to each thing as it is in this posture.

        If it sinks into something by more than `depth`, nothing changes, and this names both.
        Into the robot's own links it may sink by `own_depth`, if that is more.
        """
        self._place(angles)
        gaps = self._margins.copy()
        for index, pair in enumerate(self._geometry.collisionPairs):
            if pinocchio.computeCollision(self._geometry, self._placements, index):
                result = pinocchio.computeDistance(self._geometry, self._placements, index)
                if result.min_distance < -max(depth, own_depth * (pair.second < self._own)):
                    parts = self._geometry.geometryObjects
                    return f"{parts[pair.first].name} would be in {parts[pair.second].name}"
                gaps[index] = result.min_distance - PLAY
        self._margins = np.minimum(self._margins, gaps)
        self._set_margins()
        return ""

    def is_clear(self, angles: Array | list[float]) -> bool:
        self._configuration[self._slots] = angles
        return not pinocchio.computeCollisions(
            self._model.pinocchio, self._data, self._geometry, self._placements,
            self._configuration, True,
        )  # fmt: skip

    def path_is_clear(self, path: Array) -> bool:
        for start, end in itertools.pairwise(path):
            steps = math.ceil(math.dist(start, end) / self._settings.resolution)
            if not all(map(self.is_clear, np.linspace(start, end, steps + 1))):
                return False
        return True

    def passes(self, path: Array) -> bool:
        """Whether another planner's path is clear, as far as a planner without margins can tell.

        It grazes the padded scene and the robot's own links between the postures that it checked.
        """
        kept, own = self._margins, self._seconds < self._own
        self._margins = np.where(own, np.minimum(kept, 0.0), kept) - GRAZE
        self._set_margins()
        clear = self.path_is_clear(path)
        self._margins = kept
        self._set_margins()
        return clear

    def shortened(self, path: Array) -> Array:
        """A clear path, cut from each posture straight to the farthest that it can be."""
        kept = [0]
        while (here := kept[-1]) < len(path) - 1:
            later = range(len(path) - 1, here + 1, -1)
            kept.append(next((k for k in later if self.path_is_clear(path[[here, k]])), here + 1))
        return path[kept]

    def padded_scene(self) -> tuple[Block, ...]:
        """The scene for a planner that knows no margins: each block grown by its own.

        A block grows less, or shrinks, where the limb's start or goal is nearer to it.
        """
        blocks = []
        for index, block in enumerate(self._scene, self._geometry.ngeoms - len(self._scene)):
            margin = float(self._margins[self._seconds == index].min(initial=self._settings.margin))
            x, y, z = (max(side + 2 * margin, PLAY) for side in block.size)
            blocks.append(block._replace(size=(x, y, z)))
        return tuple(blocks)

    def overlapping_links(self) -> tuple[tuple[str, str], ...]:
        """The pairs of the robot's own links that were admitted to overlap."""
        parts, pairs = self._geometry.geometryObjects, self._geometry.collisionPairs
        return tuple(
            (parts[pair.first].name, parts[pair.second].name)
            for pair, margin in zip(pairs, self._margins, strict=True)
            if margin < 0 and max(pair.first, pair.second) < self._own
        )

    def _pair_up(self, leg: int, own: int, carried: int) -> None:
        """Shapes are numbered the robot's first, then what it holds, then the scene's."""
        tree, parts = self._model.pinocchio, list(self._geometry.geometryObjects)
        joints = {tree.getJointId(name) for name in self._model.legs[leg].joints}
        allowed = touching_links(self._model)
        for first in (index for index in range(carried) if parts[index].parentJoint in joints):
            for second, other in enumerate(parts):
                if second < carried and other.parentJoint in joints:
                    continue
                if second >= own or frozenset((parts[first].name, other.name)) not in allowed:
                    self._geometry.addCollisionPair(pinocchio.CollisionPair(first, second))

    def _place(self, angles: Array) -> None:
        self._configuration[self._slots] = angles
        pinocchio.updateGeometryPlacements(
            self._model.pinocchio, self._data, self._geometry, self._placements, self._configuration
        )

    def _set_margins(self) -> None:
        for index, margin in enumerate(self._margins.tolist()):
            self._placements.collisionRequests[index].security_margin = margin


def _attach(
    geometry: Any, model: RobotModel, link: str | None, name: str, shape: Any, pose: Array
) -> None:
    """With no link it stays in the world, where the trunk is at the origin."""
    joint, index, placement = 0, 0, pinocchio.SE3(np.asarray(pose, float))
    if link is not None:
        index = model.pinocchio.getFrameId(link, pinocchio.BODY)
        frame = model.pinocchio.frames[index]
        joint, placement = frame.parentJoint, frame.placement * placement
    geometry.addGeometryObject(pinocchio.GeometryObject(name, joint, index, placement, shape))


def _shape(solid: Solid) -> Any:
    if solid.mesh is not None:
        return _hull(solid.points())
    x, y, z = solid.size.tolist()
    if solid.kind == "box":
        return coal.Box(x, y, z)
    return coal.Sphere(x / 2) if solid.kind == "sphere" else coal.Cylinder(x / 2, z)


def _hull(vertices: Array) -> Any:
    """Unlike a mesh, it has an inside, so that there is a depth to sink into it by."""
    faces = ConvexHull(vertices, qhull_options="QJ").simplices
    used, renumbered = np.unique(faces, return_inverse=True)
    points, triangles = coal.StdVec_Vec3s(), coal.StdVec_Triangle()
    points.extend(list(vertices[used]))
    triangles.extend([coal.Triangle(*face) for face in renumbered.reshape(-1, 3).tolist()])
    return coal.Convex(points, triangles)
