"""Reads a scenario file and checks that its parts agree with one another."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from quadrille.body.source import model_name
from quadrille.data import use_settings
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Footprint, Pose2
from quadrille.messages.body import Level
from quadrille.messages.orders import ANYONE, EVERYONE
from quadrille.text import read_text
from quadrille.world.config import Config, Layer, use_scenario_settings
from quadrille.world.document import Document
from quadrille.world.furnishing import with_objects_as_walls
from quadrille.world.guard_conditions import GAP, check_guard_conditions, raised_gap
from quadrille.world.round_format import check_places
from quadrille.world.scenario import (
    Faults,
    HaltFault,
    OrderSpec,
    PartitionFault,
    PushFault,
    RobotSpec,
    Scenario,
    Site,
)
from quadrille.world.scenario_format import (
    MAX_SCRIPT_BYTES,
    RobotEntry,
    ScenarioFile,
)
from quadrille.world.schema import validate
from quadrille.world.site_loading import read_site, scenario_document
from quadrille.world.starts import bad_starts, close_starts

DEFAULT_FOOTPRINT = Footprint(0.70, 0.32)
_MODEL_SUFFIXES = (".urdf", ".xacro", ".xml")


def load_scenario(
    path: Path,
    footprint_of: Callable[[RobotSpec], Footprint] | None = None,
    given: tuple[Layer, ...] | None = None,
) -> Scenario:
    """Reads it, and puts its settings in force over those `given`, or else QUADRILLE_CONFIG's.

    Raises InputError, with the file and line, for anything wrong in it or in its maps.
    """
    document = scenario_document(path)
    config = use_scenario_settings(document, given)  # first, since styles and models rest on it
    written = validate(document, ScenarioFile)
    robots = _robots(document, written)
    roster = _Roster(document, robots)
    names = ((entry.name, ("objects", i, "name")) for i, entry in enumerate(written.objects))
    robot_names = ((robot.name, ("robots", i, "name")) for i, robot in enumerate(robots))
    bodies = [*robot_names, *names]
    document.check_unique("objects or robots", bodies)
    people = ((person.name, ("people", i, "name")) for i, person in enumerate(written.people))
    document.check_unique("people, objects or robots", (*bodies, *people))
    document.check_unique("rounds", ((name, ("rounds", name)) for name in written.rounds))
    check_places(document, written.rounds, written.places)
    world, site = (
        dataclasses.replace(each, rounds=written.rounds)
        for each in read_site(document, written, (robot.at.position for robot in robots))
    )
    footprint_of = footprint_of or (lambda _: DEFAULT_FOOTPRINT)
    _check_starts(document, with_objects_as_walls(world), robots, footprint_of)
    _check_guard(config, robots, footprint_of)
    time_limit = written.time_limit
    if written.demand:
        written.demand.check_places(document, world.places)
        if "time_limit" not in written.model_fields_set:
            time_limit += written.demand.until
    return Scenario(
        path=path,
        world=world,
        site=site,
        robots=robots,
        orders=_orders(document, written, roster),
        faults=_faults(document, written, roster),
        time_limit=time_limit,
        demand=written.demand,
        camera=written.camera.placed() if written.camera else None,
        config=config,
        people=tuple(written.people),
    )


def reconfigured(
    scenario: Scenario, footprint_of: Callable[[RobotSpec], Footprint], more: tuple[Layer, ...]
) -> Scenario:
    """The scenario with `more` settings under its own, which are checked and put in force."""
    config = Config((*scenario.config.given, *more), scenario.config.scenario)
    use_settings(config)
    _check_guard(config, scenario.robots, footprint_of)
    # Copies, since planning maps are kept by Site and rest on the settings.
    world, site = dataclasses.replace(scenario.world), dataclasses.replace(scenario.site)
    return dataclasses.replace(scenario, world=world, site=site, config=config)


def _check_guard(
    config: Config, robots: Sequence[RobotSpec], footprint_of: Callable[[RobotSpec], Footprint]
) -> None:
    """With the bundled gap a tighter start is allowed, and the two then come no nearer."""
    check_guard_conditions(config, robots)
    if gap := raised_gap(config):
        for index, other, distance in close_starts(robots, list(map(footprint_of, robots)), gap):
            raise config.error(
                f'{gap:g} m cannot be kept, since "{robots[other].name}" and '
                f'"{robots[index].name}" start {distance:.2f} m apart. Move one of them.',
                tuple(GAP.split(".")),
            )


class _Roster:
    """Finds the robot that an order or a fault names, in any letter case."""

    def __init__(self, document: Document, robots: Iterable[RobotSpec]) -> None:
        self._document = document
        self._names = {robot.name.lower(): robot.name for robot in robots}

    def find(self, name: str, *location: str | int) -> str:
        if name.lower() not in self._names:
            raise self._document.error(unknown_name("robot", name, self._names.values()), *location)
        return self._names[name.lower()]

    def find_group(self, name: str, *location: str | int, whole: bool = True) -> list[str]:
        """It may also be "anyone", or if `whole` allows, "everyone"."""
        if name.lower() == ANYONE:
            return [ANYONE]
        if name.lower() == EVERYONE and whole:
            return list(self._names.values())
        return [self.find(name, *location)]


def _robots(document: Document, written: ScenarioFile) -> tuple[RobotSpec, ...]:
    names = ((entry.name, ("robots", i, "name")) for i, entry in enumerate(written.robots))
    document.check_unique("robots", names)
    return tuple(_robot(document, written, index) for index in range(len(written.robots)))


def _robot(document: Document, written: ScenarioFile, index: int) -> RobotSpec:
    entry = written.robots[index]
    robot = RobotSpec(
        name=entry.name,
        at=Pose2(*entry.at),
        model=_model(document, entry, index),
        priority=entry.priority,
        speed=entry.speed,
        level=entry.level,
        planner=entry.planner,
        style=entry.style,
        battery=entry.battery,
        group=written.group,
        role=entry.role,
        mechanism=entry.mechanism or "",
    )
    if entry.controller is None:
        return robot
    return dataclasses.replace(
        robot,
        controller=document.file(entry.controller, "robots", index, "controller").resolve(),
        mechanism=entry.mechanism or "policy",
        level=entry.level if "level" in entry.model_fields_set else Level.DYNAMIC,
        joint_control=False,
    )


def _model(document: Document, entry: RobotEntry, index: int) -> str:
    if entry.model.lower().endswith(_MODEL_SUFFIXES) or "/" in entry.model:
        path = document.file(entry.model, "robots", index, "model").resolve()
        return model_name(path, entry.model_args)
    if entry.model_args:
        message = f'robot "{entry.name}": "model_args" goes only with a xacro file. Remove it.'
        raise document.error(message, "robots", index, "model_args")
    return entry.model.lower()


def _check_starts(
    document: Document,
    world: Site,
    robots: Sequence[RobotSpec],
    footprint_of: Callable[[RobotSpec], Footprint],
) -> None:
    footprints = []
    for index, robot in enumerate(robots):
        try:
            footprints.append(footprint_of(robot))
        except InputError as error:
            raise document.error(
                f'robot "{robot.name}": {error}', "robots", index, "model"
            ) from None
    for index, where in bad_starts(world, robots, footprints):
        robot, (length, width) = robots[index], footprints[index]
        raise document.error(
            f'robot "{robot.name}" starts at ({robot.at.x:g}, {robot.at.y:g}), {where}. '
            f"Move it to clear ground: it covers {length:.2f} by {width:.2f} m.",
            *("robots", index, "at"),
        )


def _orders(document: Document, written: ScenarioFile, roster: _Roster) -> tuple[OrderSpec, ...]:
    orders = []
    ordered: set[str] = set()
    for index, entry in enumerate(written.orders):
        here = ("orders", index)
        robots = roster.find_group(entry.robot, *here, "robot")
        after = entry.after and roster.find_group(entry.after, *here, "after", whole=False)[0]
        if after is not None and after not in ordered:
            raise document.error(
                f'this order is to come after "{after}", which has no order listed above it. '
                f"Move it below the order that it waits for.",
                *(*here, "after"),
            )
        ordered.update(robots)
        text, script, key = entry.do or "", "", "do" if entry.do else "script"
        if entry.script is not None:
            path = document.file(entry.script, *here, key)
            text, script = entry.script, read_text(path, MAX_SCRIPT_BYTES) + "\n"
            if robots == [ANYONE]:
                raise document.error("a script needs the name of a robot.", *here, "robot")
        line = document.line(*here, key)
        given = (text, entry.time, after, line, script, entry.priority)
        orders += [OrderSpec(robot, *given) for robot in robots]
    return tuple(orders)


def _faults(document: Document, written: ScenarioFile, roster: _Roster) -> Faults:
    common: dict[str, float] = {}
    pushes, halts, partitions = [], [], []
    skews: dict[str, float] = {}
    for index, entry in enumerate(written.faults):
        here = ("faults", index, entry.kind)
        if entry.push is not None:
            pushes.append(PushFault(roster.find(entry.push, *here), entry.time, entry.impulse))
        elif entry.halt is not None:
            halts.append(HaltFault(roster.find(entry.halt, *here), entry.time, entry.duration))
        elif entry.partition is not None and entry.duration is not None:
            robot = roster.find(entry.partition, *here)
            partitions.append(PartitionFault(robot, entry.time, entry.duration))
        elif entry.skew is not None:
            if (robot := roster.find(entry.skew, *here)) in skews:
                raise document.error(f'"{robot}" has a skew already. Keep one.', *here)
            skews[robot] = entry.seconds
        elif twice := common.keys() & entry.model_fields_set:
            raise document.error(f'"{min(twice)}" is given twice. Keep one.', *here)
        else:
            common |= entry.model_dump(exclude_unset=True)
    loss, delay, search = (common.get(key, 0.0) for key in ("loss", "delay", "search"))
    return Faults(loss, delay, tuple(pushes), tuple(halts), tuple(partitions), skews, search)
