"""Runs each compiled kernel once, so that a robot never stops to compile while it walks."""

from __future__ import annotations

import functools
from dataclasses import replace

import numpy as np

from quadrille.geometry import Footprint, Pose2
from quadrille.navigation.blind_corners import hidden_gaps
from quadrille.navigation.corridors import Lane, shared_rows
from quadrille.navigation.crowd_graph import Walker
from quadrille.navigation.crowd_plans import COARSENESS, plan_crowd
from quadrille.navigation.guard import Guard, Rival, first_approach
from quadrille.navigation.joint_plans import Member, plan_jointly
from quadrille.navigation.manoeuvres import Surrounds, reachable, way_to
from quadrille.navigation.outlines import chains, fit_circle, outline_gaps, owners
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.routing import Router, Trip
from quadrille.navigation.scan_geometry import extents, matches, placed, visible, within
from quadrille.navigation.shapes import NO_BARRIERS, footprint_gap, point_gap
from quadrille.navigation.shaping import PathOptions, StartState
from quadrille.navigation.timed_routes import ANY_TIME, expected_route, sampled_route
from quadrille.navigation.tracks import EVERYWHERE, Track, first_conflict
from quadrille.navigation.trajectory import Trajectory
from quadrille.world.scenario import Site


@functools.cache
def warm_up() -> None:
    """The first time on a machine this takes about half a minute; afterwards it loads from disk."""
    footprint, size, goal = Footprint(0.7, 0.3), (0.7, 0.3), (3.0, 1.0)
    planning_map = planning_map_of(Site(floor=(4.0, 3.0)), footprint)
    start = np.array([Pose2(1.0, 0.3)])
    corner = np.array([[4.0, 3.0, 0.0, 0.1, 0.1, 0.1]])
    router = Router(
        planning_map, Trip(StartState(start, (1.0, 0.3), 0.0, 0.1), goal, PathOptions(0.6), corner)
    )
    route = np.array([[0.0, 2.0, 2.0]])
    poses = router.around([Track("", route, 0.0, 0.5, True)])
    assert poses is not None
    first_conflict(route, route, 0.0, 1.0, 1.0, 0.1, EVERYWHERE)
    lane = Lane(1.0, 4.0, 0.3, 0.6)
    Router(planning_map, replace(router.trip, manner=PathOptions(0.6, lane=lane))).alone()
    shared_rows(planning_map.field, lane, route, route, 1)
    Guard(footprint, Trajectory(poses), 0).extend(1, [Rival("", route, 1, size, 0.1, 0.1, 0, True)])
    points = np.array([goal])
    first_approach(poses, size, points, 0.1, 0.0, 0.0)
    footprint_gap(start[0], size, route[0], size)
    point_gap(*goal, 0.0, 0.0, 0.0, 0.0, 0.0)
    within(points, poses, 1.0)
    placed(points, 0.0, 0.0, 0.0, 1.0)
    sampled_route(poses, 0, 0, 1.0, 0.0)
    expected_route(poses, ANY_TIME, 0.0, 1.0, False)
    matches(points, goal, poses, *size, 0.1)
    visible(planning_map.field, goal, 1.0, points, points, 0.1)
    extents(points, goal, 0.1, 0.0)
    owners(points, poses, np.empty((0, 4)), 0.1, 0.1)
    chains(points, goal, 0.1, 0.0)
    fit_circle(points, goal, 0.1, 0.1)
    outline_gaps(poses, size, points)
    hidden_gaps(planning_map.field, poses[:2], size, 0.1, 1.0)
    round_it = Surrounds(planning_map.field, 1.2, NO_BARRIERS, np.empty((0, 4)), size)
    found = reachable(round_it, np.array([2.0, 1.5, 0.0]))
    way_to(round_it, found, len(found.poses) // 2 + 1)


@functools.cache
def warm_up_joint_plans() -> None:
    """The kernels of knots and crowds. Few simulations need them, and their clocks can wait."""
    site, footprint = Site(floor=(4.0, 3.0)), Footprint(0.7, 0.3)
    member = Member("", (1.0, 1.0), (3.0, 1.0), False)
    plan_jointly(planning_map_of(site, footprint), [member], NO_BARRIERS, 1.0, 0)
    planning_map = planning_map_of(site, footprint, COARSENESS)
    walker = Walker("", Pose2(1.0, 1.0), (3.0, 1.0), 0.6, False, 1.0, np.array([[0.0, 1.0, 1.0]]))
    plan_crowd(
        planning_map, [walker], [Track("", walker.route + 1, 0.0, 0.0, False)], NO_BARRIERS, 1.0, 0
    )
