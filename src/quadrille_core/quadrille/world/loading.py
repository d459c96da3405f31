"""Reads a scenario file and checks that its parts agree with one another."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from quadrille.data import use_settings
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Footprint, Pose2
from quadrille.messages.body import Level
from quadrille.messages.orders import ANYONE, EVERYONE
from quadrille.text import read_text
from quadrille.world.config import Config, Layer, use_scenario_settings
from quadrille.world.document import Document, Location
from quadrille.world.furnishing import furnish, with_objects_as_walls
from quadrille.world.guard_conditions import GAP, check_guard_conditions, raised_gap
from quadrille.world.maps import DEFAULT_CELL, load_map
from quadrille.world.round_format import check_places
from quadrille.world.scenario import (
    Faults,
    Grid,
    HaltFault,
    Obstacle,
    OrderSpec,
    PartitionFault,
    Place,
    PushFault,
    RobotSpec,
    Scenario,
    Site,
    Zone,
)
from quadrille.world.scenario_format import MAX_OBSTACLES, MAX_SCRIPT_BYTES, ScenarioFile
from quadrille.world.schema import validate
from quadrille.world.sdf_world import free_grid, open_floor, read_sdf_world
from quadrille.world.starts import bad_starts, close_starts

DEFAULT_FOOTPRINT = Footprint(0.70, 0.32)
MAX_AREA = 400_000  # m^2: routes are planned on a raster of the whole site
MAX_SIDE = 5_000  # m

_MODEL_SUFFIXES = (".urdf", ".xacro", ".xml")


def load_scenario(
    path: Path,
    footprint_of: Callable[[RobotSpec], Footprint] | None = None,
    given: tuple[Layer, ...] | None = None,
) -> Scenario:
    """Reads it, and puts its settings in force over those `given`, or else QUADRILLE_CONFIG's.

    Raises InputError, with the file and line, for anything wrong in it or in its maps.
    """
    document = Document(path)
    config = use_scenario_settings(document, given)  # first, since styles and models rest on it
    written = validate(document, ScenarioFile)
    world, robots = _world(document, written), _robots(document, written)
    if written.world is not None:
        world = _with_sdf_world(document, written, world)
    _check_area(document, world)
    roster = _Roster(document, robots)
    known = tuple(obstacle for obstacle in world.obstacles if obstacle.known)
    names = ((entry.name, ("objects", i, "name")) for i, entry in enumerate(written.objects))
    robot_names = ((robot.name, ("robots", i, "name")) for i, robot in enumerate(robots))
    bodies = [*robot_names, *names]
    _check_unique(document, "objects or robots", bodies)
    people = ((person.name, ("people", i, "name")) for i, person in enumerate(written.people))
    _check_unique(document, "people, objects or robots", (*bodies, *people))
    site = dataclasses.replace(world, obstacles=known)
    world, site = furnish(document, written.objects, world, site)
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


def _check_unique(document: Document, kind: str, names: Iterable[tuple[str, Location]]) -> None:
    """Orders are English, so names that differ only in letter case are one name."""
    seen: dict[str, Location] = {}
    for name, location in names:
        if (first := seen.setdefault(name.casefold(), location)) != location:
            raise document.error(
                f'two {kind} are called "{name}"; the first is on line {document.line(*first)}. '
                "Rename one.",
                *location,
            )


def _world(document: Document, written: ScenarioFile) -> Site:
    _check_unique(document, "places", ((name, ("places", name)) for name in written.places))
    _check_unique(document, "zones", ((name, ("zones", name)) for name in written.zones))
    for index, name in enumerate(written.chargers):
        if name not in written.places:
            raise document.error(unknown_name("place", name, written.places), "chargers", index)
    _check_unique(document, "rounds", ((name, ("rounds", name)) for name in written.rounds))
    check_places(document, written.rounds, written.places)
    return Site(
        rounds=written.rounds,
        chargers=tuple(written.chargers),
        floor=written.floor,
        grid=_grid(document, written, "map"),
        obstacles=_obstacles(document, written),
        places={name: Place((at[0], at[1]), *at[2:]) for name, at in written.places.items()},
        zones={
            name: Zone(zone.size, Pose2(*zone.at), zone.closed, zone.speed, zone.one_way)
            for name, zone in written.zones.items()
        },
        keepout_mask=_grid(document, written, "keepout_mask"),
        speed_mask=_grid(document, written, "speed_mask"),
    )


def _with_sdf_world(document: Document, written: ScenarioFile, world: Site) -> Site:
    assert written.world is not None
    shapes = read_sdf_world(document.file(written.world, "world"), written.world_skips)
    if len(shapes) > MAX_OBSTACLES:
        raise document.error(f"this world has more than {MAX_OBSTACLES} shapes.", "world")
    obstacles = (*shapes, *world.obstacles)
    points = [*(robot.at for robot in written.robots), *written.places.values()]
    corner, size = open_floor(obstacles, ((at[0], at[1]) for at in points))
    _check_size(document, "world", *size, "Sizes are in metres.")
    return dataclasses.replace(world, grid=free_grid(corner, size), obstacles=obstacles)


def _check_area(document: Document, world: Site) -> None:
    if world.grid is not None:
        width, length = (cells * world.grid.resolution for cells in world.grid.cells.shape)
        _check_size(document, "map", length, width, "Check its metres per cell, or crop it.")
    else:
        _check_size(document, "floor", *(world.floor or (0.0, 0.0)), "Sizes are in metres.")


def _check_size(document: Document, key: str, length: float, width: float, advice: str) -> None:
    if length * width > MAX_AREA or max(length, width) > MAX_SIDE:
        raise document.error(
            f"this {key} is {length:g} by {width:g} m, past the limit of {MAX_AREA} square metres "
            f"or {MAX_SIDE} m a side. {advice}",
            key,
        )


def _grid(document: Document, written: ScenarioFile, key: str) -> Grid | None:
    if (name := getattr(written, key)) is None:
        return None
    return load_map(document.file(name, key), written.cell or DEFAULT_CELL, is_mask=key != "map")


def _obstacles(document: Document, written: ScenarioFile) -> tuple[Obstacle, ...]:
    obstacles = tuple(
        Obstacle(
            name=entry.name or f"{entry.shape}_{index + 1}",
            shape=entry.shape,
            size=getattr(entry, entry.shape),
            at=Pose2(*entry.at),
            known=entry.known,
            friction=entry.friction,
            steps=entry.steps or 1,
        )
        for index, entry in enumerate(written.obstacles)
    )
    names = ((obstacle.name, ("obstacles", i, "name")) for i, obstacle in enumerate(obstacles))
    _check_unique(document, "obstacles", names)
    return obstacles


def _robots(document: Document, written: ScenarioFile) -> tuple[RobotSpec, ...]:
    names = ((entry.name, ("robots", i, "name")) for i, entry in enumerate(written.robots))
    _check_unique(document, "robots", names)
    return tuple(_robot(document, written, index) for index in range(len(written.robots)))


def _robot(document: Document, written: ScenarioFile, index: int) -> RobotSpec:
    entry = written.robots[index]
    robot = RobotSpec(
        name=entry.name,
        at=Pose2(*entry.at),
        model=_model(document, entry.model, index),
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


def _model(document: Document, model: str, index: int) -> str:
    if model.lower().endswith(_MODEL_SUFFIXES) or "/" in model:
        return str(document.file(model, "robots", index, "model").resolve())
    return model.lower()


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
