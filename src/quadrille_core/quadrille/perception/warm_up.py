"""Runs each of perception's compiled kernels once, so that a real robot never stops to compile."""

from __future__ import annotations

import functools

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Pose2
from quadrille.perception.known_ground import known_surface
from quadrille.perception.observed_space import NO_POINTS
from quadrille.perception.optics import pose_matrix
from quadrille.perception.surroundings import NO_BODIES, Surroundings
from quadrille.world.scenario import Obstacle, Shape, Site


@functools.cache
def warm_up(model: RobotModel) -> None:
    """The first time on a machine this takes half a minute; afterwards it loads from disk."""
    mat = Obstacle("mat", Shape.PLATFORM, (0.5, 0.5, 0.01), Pose2(1.0, 1.0))
    surroundings = Surroundings(Site(floor=(4.0, 4.0), obstacles=(mat,)), model, lambda: NO_BODIES)
    origin = pose_matrix(1.0, 2.0, 0.3, 0.0, 0.0, 0.0)[:3, 3].copy()
    post = np.array([(2.0, 2.0, z) for z in (0.0, 0.1, 0.2, 0.3)])
    surroundings.heights.level_with(post, origin)
    for _ in range(2):  # the second time there is a wall to see through
        surroundings.learn(surroundings.sift(post, origin, NO_POINTS, 0.0), Pose2(0.0, 0.0), True)
    surroundings.observed.survey(np.zeros((2, 3)), 0, 0, surroundings.walls.points)
    surroundings.heights.sample(NO_POINTS)
    surroundings.heights.forget(post[:1, :2])
    known_surface(surroundings.heights.patches, 0.0, 0.0)
    ground = surroundings.ground
    ground.level_for(0.0, 0.0)
    ground.height_at(0.0, 0.0)
    ground.foothold(0.0, 0.0, 0.1)
    ground.highest((0.0, 0.0), (0.1, 0.0))
