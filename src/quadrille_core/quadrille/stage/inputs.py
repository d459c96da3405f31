"""Reads a scenario with all that a run will need of it checked: models and orders too."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from quadrille.body.model import load_model
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Footprint
from quadrille.language.address import begins_with_stop
from quadrille.language.refusal import UnableError
from quadrille.messages.orders import Order
from quadrille.registry import registry
from quadrille.tasks.decomposition import passes_the_queue, plan_order
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.routine import Knowledge
from quadrille.world.config import Layer
from quadrille.world.loading import load_scenario
from quadrille.world.scenario import RobotSpec, Scenario


def footprint_of(robot: RobotSpec) -> Footprint:
    return load_model(robot.model).footprint


def read_scenario(path: Path, given: tuple[Layer, ...] | None = None) -> Scenario:
    """As `load_scenario`, which puts its settings in force. Raises InputError."""
    scenario = load_scenario(path, footprint_of, given)
    robots = {robot.name: robot for robot in scenario.robots}
    for robot in robots.values():
        if robot.mechanism and robot.mechanism not in (known_types := registry().mechanisms):
            cause = unknown_name("mechanism", robot.mechanism, known_types)
            raise InputError(f'robot "{robot.name}": {cause}', path)
    orders = []
    for order in scenario.orders:
        robot = robots.get(order.robot, scenario.robots[0])  # any will do for "anyone"
        known = Knowledge(robot, scenario.site, tuple(robots))
        try:
            steps = plan_order(Order("", order.text, script=order.script), PlanningState.of(known))
            at_once = passes_the_queue(steps)
        except UnableError as refusal:  # it is for the robot to refuse, at once if it never could
            at_once = isinstance(refusal, IncapableError) or begins_with_stop(order.text)
        except InputError as refusal:
            raise InputError(f"order for {order.robot}: {refusal}", path, order.line) from None
        orders.append(replace(order, at_once=order.time > 0 and at_once))
    return replace(scenario, orders=tuple(orders))
