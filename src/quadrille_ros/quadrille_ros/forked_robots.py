"""The parent of a simulated fleet's robots: it loads what they all need once, and forks each.

They then start in a fifth of the time, and share most of their memory.
"""

from __future__ import annotations

import gc
import importlib
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import wait
from pathlib import Path

from quadrille.agent.traffic.warm_up import warm_up
from quadrille.catalogue import kinds
from quadrille.component import RobotContext
from quadrille.errors import InputError
from quadrille.navigation.planning_map import planning_map_of
from quadrille.onboard.warm_up import read_ahead
from quadrille.stage.inputs import footprint_of
from quadrille.stage.options import RunOptions
from quadrille.world.scenario import Scenario
from quadrille_ros.arguments import parse, run_options, scenario_parser
from quadrille_ros.nodes.parameters import meanings_of
from quadrille_ros.processes import end_with_parent
from quadrille_ros.robot import read_quietly, serve

ROBOT_TITLE = "robot:"  # before its name, in what `ps` calls a robot


def main() -> None:
    parser = scenario_parser(__doc__)
    parser.add_argument("--lifelines", type=int, nargs="+", help="a pipe for each robot to hold")
    arguments, _ = parse(parser)
    scenario, options = read_quietly(arguments.scenario), run_options(arguments)
    _load_ahead(scenario, options)
    gc.freeze()  # a collection would write to every page, and so copy it
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # which ends the robots
    lifelines, robots = list(arguments.lifelines), []
    try:
        for robot in scenario.robots:
            own, work = lifelines.pop(0), partial(serve, scenario, robot.name, options)
            os.set_inheritable(own, False)
            robots.append(
                get_context("fork").Process(target=_run, args=(robot.name, work, lifelines))
            )
            robots[-1].start()
            os.close(own)
        while running := [each.sentinel for each in robots if each.is_alive()]:
            wait(running)
    finally:
        for each in robots:
            each.kill()


def _load_ahead(scenario: Scenario, options: RunOptions) -> None:
    """Loads what each robot would otherwise load for itself, into memory of its own."""
    importlib.import_module("scipy.interpolate")  # for the legs, from the first stride
    warm_up()
    for robot in scenario.robots:
        context = RobotContext.of(scenario, robot, options.rules_dir)
        planning_map_of(context.site, footprint_of(robot))
    read_ahead(context, kinds())
    for name in kinds():
        meanings_of(name)


def _run(robot: str, work: Callable[[], None], others: list[int]) -> None:
    """A robot's own process, which lets go of the other robots' lifelines."""
    for lifeline in others:
        os.close(lifeline)
    Path("/proc/self/comm").write_text(ROBOT_TITLE + robot)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    end_with_parent(signal.SIGKILL)
    try:
        work()
    except InputError as error:
        print(error, file=sys.stderr)


if __name__ == "__main__":
    main()
