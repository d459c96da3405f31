"""The ground's height and friction."""

import math

import numpy as np
import pytest
import shapely

from quadrille.geometry import Pose2
from quadrille.stage.gazebo.solids import solids_of
from quadrille.world.flights import flights_of
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain, terrain_settings

GRAVEL = Obstacle("gravel", Shape.ROUGH, (2, 1, 0.04), Pose2(8, 2, 0.5))
STAIRS = Obstacle("flight", Shape.STAIRS, (1.2, 1, 0.6), Pose2(2, 7, math.pi / 2), steps=4)
SITE = Site(
    floor=(10, 10),
    obstacles=(
        Obstacle("ramp", Shape.RAMP, (2, 1, 0.4), Pose2(2, 2, math.pi / 2), friction=0.3),
        Obstacle("plank", Shape.PLATFORM, (1, 0.4, 0.05), Pose2(5, 5)),
        Obstacle("gutter", Shape.HOLE, (0.2, 4, 0.3), Pose2(5, 5)),
        Obstacle("crate", Shape.BOX, (1, 1, 1), Pose2(8, 8)),
        GRAVEL,
        STAIRS,
    ),
)


def test_each_shape_has_its_height_and_friction():
    points = np.array([(0.5, 0.5), (2, 1.5), (2, 2.5), (5, 5), (5, 6), (8, 8)])
    assert Terrain(SITE).height(points) == pytest.approx([0, 0.1, 0.3, 0.05, -0.3, 1])
    assert Terrain.walkable(SITE).height(points) == pytest.approx([0, 0.1, 0.3, 0.05, 0, 0])
    assert Terrain(SITE).friction(points[:2]).tolist() == [terrain_settings().friction, 0.3]


def test_stairs_have_the_same_treads_as_ground_as_parts_and_as_a_flight():
    points = np.array([(2, y) for y in (6.3, 6.5, 6.8, 7.1, 7.55)])
    treads = [0, 0.15, 0.3, 0.45, 0.6]
    assert Terrain(SITE).height(points) == pytest.approx(treads)
    assert Terrain(Site(obstacles=STAIRS.parts)).height(points) == pytest.approx(treads)
    (flight,) = flights_of(SITE)
    assert [flight.height(flight.local(*point)[0]) for point in points] == pytest.approx(treads)


def test_one_point_or_many_give_the_same_answers():
    terrain, points = Terrain(SITE), np.random.default_rng(0).uniform(0, 10, (40, 50, 2))
    singly = [terrain.height_at(*point) for point in points.reshape(-1, 2)]
    assert terrain.height(points).ravel() == pytest.approx(singly)
    assert terrain.height(np.array([2, 2.5])) == pytest.approx(0.3)


def test_the_floor_is_bare_as_far_as_it_is_said_to_be():
    terrain, rng = Terrain(SITE), np.random.default_rng(0)
    ring = np.c_[np.cos(np.arange(40)), np.sin(np.arange(40))]
    for point in rng.uniform(0, 10, (100, 2)):
        if (reach := terrain.level_for(*point)) > 0:
            assert not terrain.height(point + 0.999 * reach * ring).any()


def test_rough_ground_is_its_seeded_tiles():
    bumps = Terrain(SITE, seed=1).bumps(GRAVEL)
    centres = (np.moveaxis(np.indices(bumps.shape), 0, -1) + 0.5) / bumps.shape - 0.5
    assert Terrain(SITE, seed=1).height(GRAVEL.at.apply(centres * (2, 1))) == pytest.approx(bumps)
    assert 0 <= bumps.min() < 0.01 < 0.03 < bumps.max() <= 0.04
    assert not np.allclose(bumps, Terrain(SITE, seed=2).bumps(GRAVEL))


def test_the_floor_of_the_physics_is_whole_between_holes_at_different_angles():
    gutter = Obstacle("gutter", Shape.HOLE, (0.12, 9, 0.3), Pose2(5, 1.5, -0.45))
    pit = Obstacle("pit", Shape.HOLE, (2.5, 0.8, 0.5), Pose2(7.4, 1.5))
    site = Site(floor=(10.5, 3), obstacles=(gutter, pit))
    tops = [s.outline for s in solids_of(site, 0) if abs(s.centre[2] + s.size[2] / 2) < 1e-9]
    points = np.random.default_rng(0).uniform(0, site.floor, (5000, 2))
    floored = shapely.contains_xy(shapely.union_all(tops), *points.T)
    assert (floored == (Terrain(site).height(points) == 0)).all()
