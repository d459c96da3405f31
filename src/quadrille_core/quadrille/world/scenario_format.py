"""The keys of scenario format 1, as users write them. `loading` turns them into a Scenario."""

from __future__ import annotations

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from quadrille.messages.body import Level
from quadrille.world.camera_format import CameraEntry
from quadrille.world.demand import Demand
from quadrille.world.object_format import MAX_OBJECTS, ObjectEntry
from quadrille.world.people import MAX_PEOPLE, Person
from quadrille.world.power import BatteryEntry
from quadrille.world.role_format import RoleEntry
from quadrille.world.round_format import MAX_ROUNDS, RoundEntry
from quadrille.world.scenario import Priority, RoutePlanner, Scenario, Shape
from quadrille.world.schema import (
    Entry,
    NonNegative,
    Number,
    Placement,
    Positive,
    Share,
    Text,
    numbers,
    one_of,
    problem,
)
from quadrille.world.style_format import GroupEntry, StyleEntry

MAX_ROBOTS = 5_000
MAX_ORDERS = 20_000
MAX_OBSTACLES = 10_000
MAX_STEPS = 100  # of one flight
MAX_NAME_LENGTH = 64
MAX_SCRIPT_BYTES = 1_000_000
MAX_MODEL_ARGUMENTS = 100
GROUNDS = ("floor", "map", "world")
RESERVED_NAMES = ("everyone", "fleet", "stage")

# What each kind of fault needs beside the robot, and what else it may have.
_ROBOT_FAULTS: dict[str, tuple[set[str], set[str]]] = {
    "push": ({"time", "impulse"}, set()),
    "halt": ({"time"}, {"duration"}),
    "partition": ({"time", "duration"}, set()),
    "skew": ({"seconds"}, set()),
}
_FLEET_FAULTS = ("loss", "delay", "search")


def _robot_name(name: str) -> str:
    if name.lower() in RESERVED_NAMES:
        raise problem(f"this name is reserved, as are all of: {', '.join(RESERVED_NAMES)}.")
    if not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name) or len(name) > MAX_NAME_LENGTH:
        words = re.findall("[A-Za-z0-9]+", name[: MAX_NAME_LENGTH // 2])
        mended = "_".join(words if words and words[0][0].isalpha() else ["robot", *words])
        raise problem(
            f"a robot's name is its ROS namespace: up to {MAX_NAME_LENGTH} letters and digits, "
            f'starting with a letter, with single underscores between them. Try "{mended}".'
        )
    return name


Extent = Annotated[tuple[Positive, Positive, Positive], numbers("[length, width, height]")]


PriorityName = Annotated[
    Priority, one_of("priority level", {rank.name.lower(): rank for rank in Priority})
]


class ObstacleEntry(Entry):
    """One item of `obstacles`, which has exactly one shape."""

    name: Text | None = None
    box: Extent | None = None
    platform: Extent | None = None
    ramp: Extent | None = None
    hole: Extent | None = None
    rough: Extent | None = None
    stairs: Extent | None = None
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    at: Placement
    known: bool = True
    friction: NonNegative | None = None

    @property
    def shape(self) -> Shape:
        return Shape(self.exactly_one(*Shape))

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if self.shape is Shape.STAIRS and self.steps is None:
            raise problem('stairs need the key "steps", as in "steps: 8".')
        if self.shape is not Shape.STAIRS and self.steps is not None:
            raise problem('"steps" goes only with "stairs". Remove it.', "steps")
        return self


class ZoneEntry(Entry):
    """One value of `zones`: a rectangle, which may start closed."""

    size: Annotated[tuple[Positive, Positive], numbers("[length, width]")]
    at: Placement
    closed: bool = False
    speed: Annotated[float, Field(ge=0.05, le=100)] | None = None
    one_way: bool = False


class RobotEntry(Entry):
    """One item of `robots`."""

    name: Annotated[Text, AfterValidator(_robot_name)]
    at: Placement
    model: Text = "default"
    model_args: dict[Text, Annotated[str, Field(max_length=4000)]] = Field(
        default_factory=dict, max_length=MAX_MODEL_ARGUMENTS
    )
    priority: PriorityName = Priority.NORMAL
    speed: Positive | None = None
    level: Annotated[
        Level | None, one_of("level", {"auto": None} | {level.value: level for level in Level})
    ] = None
    planner: Annotated[
        RoutePlanner, one_of("planner", {planner.value: planner for planner in RoutePlanner})
    ] = RoutePlanner.GRID
    style: StyleEntry | None = None
    battery: BatteryEntry | None = None
    role: RoleEntry | None = None
    mechanism: Text | None = None
    controller: Text | None = None


class OrderEntry(Entry):
    """One item of `orders`, in English (`do`) or as a Cybele file (`script`)."""

    robot: Text
    do: Text | None = None
    script: Text | None = None
    time: NonNegative = 0.0
    after: Text | None = None
    priority: PriorityName = Priority.NORMAL

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        self.exactly_one("do", "script")
        return self


class FaultEntry(Entry):
    """One item of `faults`, which has only the keys of its kind."""

    loss: Share | None = None
    delay: NonNegative | None = None
    search: NonNegative | None = None
    push: Text | None = None
    halt: Text | None = None
    partition: Text | None = None
    skew: Text | None = None
    time: NonNegative = 0.0
    duration: Positive | None = None
    impulse: Annotated[tuple[Number, Number, Number], numbers("[x, y, z]")] = (0.0, 0.0, 0.0)
    seconds: Number = 0.0

    @property
    def kind(self) -> str:
        common = [key for key in _FLEET_FAULTS if key in self.model_fields_set]
        return self.exactly_one(*_ROBOT_FAULTS, *(common[:1] or _FLEET_FAULTS))

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        needed, optional = _ROBOT_FAULTS.get(self.kind, (set(), set(_FLEET_FAULTS)))
        if missing := needed - self.model_fields_set:
            raise problem(f'a {self.kind} needs the key "{min(missing)}".')
        if stray := self.model_fields_set - needed - optional - {self.kind}:
            raise problem(f'a {self.kind} takes no "{min(stray)}". Remove it.', min(stray))
        return self


class SiteFile(Entry):
    """The top level of a site file: the keys that scenarios can share."""

    format: Annotated[int, one_of("format", {"1": 1, "1.0": 1})] = 1
    floor: Annotated[tuple[Positive, Positive], numbers("[x, y]")] | None = None
    map: Text | None = None
    world: Text | None = None
    world_skips: list[Text] = Field(default_factory=list)
    cell: Positive | None = None
    keepout_mask: Text | None = None
    speed_mask: Text | None = None
    places: dict[Text, Placement] = Field(default_factory=dict)
    chargers: list[Text] = Field(default_factory=list)
    zones: dict[Text, ZoneEntry] = Field(default_factory=dict)
    obstacles: list[ObstacleEntry] = Field(default_factory=list, max_length=MAX_OBSTACLES)
    objects: list[ObjectEntry] = Field(default_factory=list, max_length=MAX_OBJECTS)

    @model_validator(mode="after")
    def _has_one_ground(self) -> Self:
        self.exactly_one(*GROUNDS)
        if self.cell is not None and not (self.map or "").lower().endswith(".map"):
            raise problem('"cell" goes only with a MovingAI .map file. Remove it.', "cell")
        return self


class ScenarioFile(SiteFile):
    """The top level of a scenario file, with the keys of its site file taken in."""

    site: Text | None = None
    time_limit: Positive = Scenario.time_limit
    people: list[Person] = Field(default_factory=list, max_length=MAX_PEOPLE)
    robots: list[RobotEntry] = Field(min_length=1, max_length=MAX_ROBOTS)
    orders: list[OrderEntry] = Field(default_factory=list, max_length=MAX_ORDERS)
    demand: Demand | None = None
    rounds: dict[Text, RoundEntry] = Field(default_factory=dict, max_length=MAX_ROUNDS)
    faults: list[FaultEntry] = Field(default_factory=list)
    camera: CameraEntry | None = None
    group: GroupEntry | None = None
    config: Any = None  # `use_scenario_settings` reads it
