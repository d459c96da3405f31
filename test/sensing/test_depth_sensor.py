import math

import numpy as np

from quadrille.geometry import Pose2
from quadrille.messages.sensing import Depth, Gaze
from quadrille.perception.observed_space import NO_POINTS
from quadrille.perception.surroundings import NO_BODIES, Surroundings
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain
from support.depth import Studio

FINE, ORIGIN = Gaze(0.0, 0.0, 112, 64), Pose2(0.0, 0.0)
SILL = Obstacle("sill", Shape.BOX, (0.4, 3, 0.08), Pose2(3, 3, 0.3))
GUTTER = Obstacle("gutter", Shape.HOLE, (0.12, 3, 0.3), Pose2(3, 3, -0.4))
RAMP = Obstacle("ramp", Shape.RAMP, (1.5, 2, 0.6), Pose2(3.3, 3, 0.2))
GRAVEL = Obstacle("gravel", Shape.ROUGH, (1, 2, 0.04), Pose2(3, 3))
CRATE = Obstacle("crate", Shape.BOX, (0.3, 0.5, 0.27), Pose2(3, 3, 0.5))


def take_in(surroundings, studio, error=0.0):
    """`error` is that of the odometry's height."""
    depth, eye = studio.frame(FINE)
    eye[2, 3] += error + surroundings.heights.lift
    points, origin = studio.optics.points(depth, eye), eye[:3, 3].copy()
    if error:
        surroundings.heights.level_with(points, origin)
    surroundings.learn(surroundings.sift(points, origin, NO_POINTS, 0.0), ORIGIN, False)


def approach(*obstacles, known=(), stop=2.2):
    studio = Studio((1, 3, 0), obstacles)
    site = Site(floor=studio.site.floor, obstacles=known)
    surroundings = Surroundings(site, studio.model, lambda: NO_BODIES)
    for x in np.arange(1, stop, 0.1):
        studio.move((x, 3, 0))
        take_in(surroundings, studio)
    return studio, surroundings


def test_rays_end_where_marching_through_the_terrain_ends_them():
    obstacles = [GUTTER, CRATE, Obstacle("ramp", Shape.RAMP, (1, 1, 0.5), Pose2(3, 4.6, 2.0))]
    studio, gaze = Studio((1.8, 3.4, 0.2), obstacles), Gaze(0.3, 0.1, 40, 30)
    eye, cast = studio.optics.pose(studio.trunk, gaze), studio.true_depths(gaze).ravel()
    rays = studio.optics.points(Depth(gaze, np.ones(len(cast))), eye) - eye[:3, 3]
    depths = np.arange(0.01, 1.5, 0.002)
    along = eye[:3, 3] + rays[:, None] * depths[:, None]
    under = along[..., 2] < Terrain(studio.site).height(along[..., :2])
    met = under.any(axis=1) & (along[np.arange(len(rays)), under.argmax(axis=1), 1] < 6)
    assert met.sum() > 600
    assert np.mean(np.abs(depths[under.argmax(axis=1)] - cast)[met] < 0.003) > 0.995


def test_it_has_noise_a_range_and_a_head_that_takes_time_to_turn():
    studio = Studio((1, 3, 0))
    depths, true = studio.frame(FINE)[0].depths, studio.true_depths(FINE).ravel()
    assert (depths[true > 12] == 0).all() and (true > 12).any()
    close = true < 0.5
    assert 0.001 < np.std((depths - true)[close]) < 0.002
    studio.sensors.turn("eye", Gaze(9.0, 0.0, 8, 8), 0.0)
    assert not studio.sensors.frames(0.2, studio.bodies)
    assert studio.sensors.frames(0.25, studio.bodies)["eye"].gaze.pan == 2.4


def test_a_peer_hides_what_is_behind_it():
    alone, blocked = (Studio((1, 3, 0), peers=p).true_depths(FINE) for p in ([], [(2, 3, 1.5)]))
    assert (blocked <= alone).all() and (blocked < alone - 1).sum() > 50


def test_frames_that_confirm_the_map_leave_nothing_behind():
    _, surroundings = approach(RAMP, known=(RAMP,))
    assert not surroundings.ground.surprising and len(surroundings.heights.cells) == 1


def test_the_height_map_follows_ground_that_is_not_mapped():
    for obstacle in (SILL, RAMP, GRAVEL):
        studio, surroundings = approach(obstacle)
        spots = np.random.default_rng(0).uniform((2.6, 2.7), (3.1, 3.3), (400, 2))
        seen = [surroundings.ground.height_at(x, y) for x, y in spots]
        assert np.percentile(np.abs(seen - Terrain(studio.site).height(spots)), 80) < 0.012
        near = surroundings.walls.points
        assert not (np.abs(near[:, 1] - 3) < 0.6).any(), f"the {obstacle.name} is no wall"


def test_footholds_keep_clear_of_edges_and_holes():
    ring = np.exp(1j * np.linspace(0, math.tau, 12))[:, None].view(float)
    for obstacle in (SILL, GUTTER):
        studio, surroundings = approach(obstacle, stop=2.6 if obstacle is GUTTER else 2.4)
        ground, terrain = surroundings.ground, Terrain(studio.site)
        for x in np.arange(2.7, 3.15, 0.01):
            *spot, z = ground.foothold(x, 3.1, 0.15)
            under = terrain.height(spot + ring * studio.model.legs[0].foot_radius)
            assert np.abs(under - z).max() < 0.01 and z > -0.01, (obstacle.name, x)
        assert ground.foothold(2.4, 3.1, 0.15)[:2] == (2.4, 3.1)


def test_a_wall_is_withdrawn_once_its_place_is_seen_empty():
    _, surroundings = approach(CRATE)
    names = {news.name for news in surroundings.walls.news()}
    assert names
    take_in(surroundings, Studio((1.9, 3, 0)))
    assert {news.name for news in surroundings.walls.news() if news.at is None} == names


def test_the_odometrys_drift_in_height_is_not_taken_for_ground():
    studio = Studio((1, 3, 0))
    surroundings = Surroundings(studio.site, studio.model, lambda: NO_BODIES)
    for error in np.arange(0.005, 0.1, 0.005):
        take_in(surroundings, studio, error)
    assert not surroundings.ground.surprising
    assert abs(surroundings.ground.height_at(2.0, 3.0) - error) < 0.01
