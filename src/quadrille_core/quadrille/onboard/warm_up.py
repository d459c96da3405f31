"""What a real robot loads before it can be armed, where a simulation can wait for its first use."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from quadrille.agent.agent import Agent
from quadrille.agent.traffic.warm_up import warm_up_joint_plans
from quadrille.body.model import load_model
from quadrille.component import RobotContext
from quadrille.data import Settings, load_settings
from quadrille.errors import InputError
from quadrille.navigation.clearance import fits, in_sight, segment_clear
from quadrille.navigation.corridors import Lane, corridor_at, directions, lane_offset, run_one_way
from quadrille.navigation.planning_map import PlanningMap, planning_map_of
from quadrille.navigation.roadmap import node_at
from quadrille.navigation.shapes import NO_BARRIERS, barrier_gaps, misses_barriers
from quadrille.onboard.kinds import SensorKind
from quadrille.perception.known_ground import known_surface, patches_of
from quadrille.perception.warm_up import warm_up as warm_up_perception
from quadrille.rules.library import load_ruleset, ruleset_files
from quadrille.tasks.handling.arm import arm_of, packed
from quadrille.tasks.handling.postures import follow


def read_ahead(context: RobotContext, kinds: Mapping[str, type[Settings]]) -> None:
    """Parses those settings files, and every ruleset."""
    for name, kind in kinds.items():
        load_settings(name, kind)
    for stem in ruleset_files(context.rules_dir):
        load_ruleset(stem, context.rules_dir)


def warm_up_locomotion(context: RobotContext, sensor: SensorKind) -> None:
    """Loads the kernels of perception through which the feet read the ground."""
    known_surface(patches_of(context.site), 0.0, 0.0)
    if sensor is SensorKind.CLOUD:
        warm_up_perception(load_model(context.robot.model))


def warm_up_reasoner(agent: Agent) -> None:
    """Loads the lexicon and the kernels. Call it before the workers are forked, to share them."""
    robot, site = agent.context.robot, agent.context.site
    with suppress(InputError):
        agent.planner.preview("turn left")  # loads the lexicon
    _run_route_kernels(planning_map_of(site, load_model(robot.model).footprint))
    warm_up_joint_plans()
    if robot.joint_control:
        arm = arm_of(robot.model, 0)
        follow(arm, arm.terms(packed(())), arm.rest, np.zeros(3))


def _run_route_kernels(planning_map: PlanningMap) -> None:
    """Those that traffic's own warm-up reaches only from within other kernels."""
    field, start, end, lane = planning_map.field, (0.0, 0.0), (1.0, 0.0), Lane(1.0, 4.0, 0.3, 0.6)
    fits(field, *start, 0.0, 0.7, 0.3, 0.0)
    in_sight(field, *start, *end)
    segment_clear(field, *start, *end, 0.1)
    misses_barriers(NO_BARRIERS, *start, *end)
    barrier_gaps(NO_BARRIERS, np.zeros((4, 3))[::2])  # a strided array has a version of its own
    planning_map.may_step(start, end)
    node_at(planning_map.roadmap, *start)
    corridor_at(field, lane, *start, 0.0, 0.0)
    lane_offset(lane, 2.0)
    run_one_way(np.zeros((1, 3)), np.zeros((1, 3)))
    directions(np.array([start, end]), 0.0)
