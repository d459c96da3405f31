"""A scenario once it has been read and checked."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.body import Camera, Level
from quadrille.messages.orders import Priority as Priority
from quadrille.messages.stairs import Flight
from quadrille.world.config import Config
from quadrille.world.demand import Demand
from quadrille.world.objects import Thing
from quadrille.world.people import Person
from quadrille.world.power import BatteryEntry
from quadrille.world.role_format import RoleEntry
from quadrille.world.round_format import RoundEntry
from quadrille.world.style_format import GroupEntry, StyleEntry

Size = tuple[float, float, float]  # length, width and height, m

FREE, OCCUPIED, UNKNOWN = 0, 100, -1  # cells of a Grid

STEP_OVER_HEIGHT = 0.25  # m: a lower box is terrain, a higher one is a wall
STEP_ACROSS_WIDTH = 0.4  # m: a wider hole is as good as a wall
EDGE_WIDTH = 0.05  # m, so that an Edge shows in a clearance field


@dataclass(frozen=True, eq=False)
class Grid:
    """A map as in nav_msgs/OccupancyGrid: 0 is free, 100 occupied, -1 unknown, row 0 the lowest."""

    cells: NDArray[np.int8]
    resolution: float
    map_from_grid: Pose2  # the outer corner of cell (0, 0)

    @property
    def blocked(self) -> NDArray[np.bool_]:
        """Where no robot may go: occupied or unknown."""
        return np.asarray((self.cells < FREE) | (self.cells >= OCCUPIED))

    def values_at(self, points: Array) -> NDArray[np.int8]:
        """The cells under points (n, 2) of the map frame; 0 beyond the grid."""
        columns, rows = np.floor(self.map_from_grid.inverse().apply(points) / self.resolution).T
        height, width = self.cells.shape
        inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        values = np.zeros(len(points), np.int8)
        values[inside] = self.cells[rows[inside].astype(int), columns[inside].astype(int)]
        return values


class Shape(StrEnum):
    """The form of an obstacle."""

    BOX = "box"
    PLATFORM = "platform"
    RAMP = "ramp"
    HOLE = "hole"
    ROUGH = "rough"
    STAIRS = "stairs"


@dataclass(frozen=True)
class Obstacle:
    """A feature of the ground: a box, platform, ramp, hole, rough patch or stairs."""

    name: str
    shape: Shape
    size: Size
    at: Pose2  # its centre on the floor
    known: bool = True
    friction: float | None = None
    furniture: bool = False  # it stands in for a fixed object, which routes keep out of
    steps: int = 1  # of stairs

    @property
    def parts(self) -> tuple[Obstacle, ...]:
        """Itself, or of stairs a platform for each step, which reaches to their high end."""
        if self.shape is not Shape.STAIRS:
            return (self,)
        length, width, height = self.size
        tread, rise = length / self.steps, height / self.steps
        return tuple(
            replace(
                self,
                shape=Shape.PLATFORM,
                size=(length - step * tread, width, (step + 1) * rise),
                at=self.at.compose(Pose2(step * tread / 2, 0.0)),
                steps=1,
            )
            for step in range(self.steps)
        )

    @property
    def is_wall(self) -> bool:
        """Whether legs can neither climb nor cross it."""
        if self.shape is Shape.HOLE:
            return min(self.size[:2]) > STEP_ACROSS_WIDTH
        return self.furniture or (self.shape is Shape.BOX and self.size[2] > STEP_OVER_HEIGHT)


@dataclass(frozen=True)
class Beyond:
    """Why some ground is beyond a robot."""

    ground: str  # such as: the stairs "north" rise 0.3 m a step
    limit: str  # such as: climbs 0.2 m
    sheer: bool = False  # it is a bare edge, to which unmapped stairs or a ramp might lead

    def words(self, robot: str = "the robot") -> str:
        return f"{self.ground}, and {robot} {self.limit}"


@dataclass(frozen=True)
class Edge:
    """A line that a robot cannot cross though no wall is there, such as a mezzanine's."""

    start: Point
    end: Point
    why: Beyond

    @property
    def wall(self) -> Obstacle:
        """What routes take it for."""
        (ax, ay), (bx, by) = self.start, self.end
        at = Pose2((ax + bx) / 2, (ay + by) / 2, math.atan2(by - ay, bx - ax))
        return Obstacle("", Shape.BOX, (math.hypot(bx - ax, by - ay), EDGE_WIDTH, 1.0), at)


@dataclass(frozen=True)
class Place:
    """A point that orders can name, perhaps with a heading."""

    position: Point
    yaw: float | None = None


@dataclass(frozen=True)
class Zone:
    """A named rectangle that can be closed to robots, slow or one-way."""

    size: Point
    at: Pose2
    closed: bool = False
    speed: float | None = None  # m/s at most
    one_way: bool = False  # along its own +x


@dataclass(frozen=True, eq=False)
class Site:
    """The ground that robots work on. Exactly one of `floor` and `grid` is set."""

    floor: Point | None = None
    grid: Grid | None = None
    obstacles: tuple[Obstacle, ...] = ()
    places: Mapping[str, Place] = field(default_factory=dict)
    zones: Mapping[str, Zone] = field(default_factory=dict)
    keepout_mask: Grid | None = None  # Nav2's: robots keep off occupied cells
    speed_mask: Grid | None = None  # Nav2's: percent of top speed, where 0 is no limit
    objects: tuple[Thing, ...] = ()  # as they start; robots are told of loose ones only roughly
    chargers: tuple[str, ...] = ()  # places
    rounds: Mapping[str, RoundEntry] = field(default_factory=dict)
    flights: tuple[Flight, ...] = ()  # that one robot can climb; see `world.edges.site_for`
    edges: tuple[Edge, ...] = ()  # that it cannot cross

    @property
    def walls(self) -> list[Obstacle]:
        """All the obstacles and edges that routes keep clear of."""
        walls = [obstacle for obstacle in self.obstacles if obstacle.is_wall]
        return walls + [edge.wall for edge in self.edges]


class RoutePlanner(StrEnum):
    """The kind of search that finds a robot's routes."""

    GRID = "grid"
    VISIBILITY = "visibility"


@dataclass(frozen=True)
class RobotSpec:
    """One robot of a scenario: its name, start, model and options."""

    name: str
    at: Pose2
    model: str = "default"  # or an example-robot-data name, or the absolute path of a URDF or xacro
    priority: Priority = Priority.NORMAL
    speed: float | None = None  # its top speed, m/s
    level: Level | None = None  # None is `auto`
    planner: RoutePlanner = RoutePlanner.GRID
    style: StyleEntry | None = None
    group: GroupEntry | None = None  # the parameters of the groups that it conducts
    battery: BatteryEntry | None = None
    joint_control: bool = True  # False on a real body that takes only a velocity
    mechanism: str = ""  # a plugin's, in place of the usual one of its level
    role: RoleEntry | None = None
    postures: bool = False  # True on a real body that sits and lies by itself
    controller: Path | None = None  # the file of its mechanism, such as a policy's manifest


@dataclass(frozen=True)
class OrderSpec:
    """One order of a scenario: whom it is for, and when it is given."""

    robot: str
    text: str
    time: float = 0.0  # not before
    after: str | None = None  # a robot whose earlier-listed orders must have ended
    line: int | None = None
    at_once: bool = field(default=False, kw_only=True)  # at `time`, whatever the robot is doing
    script: str = ""  # in Cybele; `text` is then its path
    priority: Priority = Priority.NORMAL


@dataclass(frozen=True)
class PushFault:
    """A shove to a robot's trunk."""

    robot: str
    time: float
    impulse: Size  # N s over 0.1 s, map frame


@dataclass(frozen=True)
class HaltFault:
    """The death of a robot's software, for a while or for good."""

    robot: str
    time: float
    duration: float | None = None  # after which its software starts afresh


@dataclass(frozen=True)
class PartitionFault:
    """A spell for which a robot's radio is cut off."""

    robot: str
    time: float
    duration: float


@dataclass(frozen=True)
class Faults:
    """All that a scenario makes go wrong, in the radio, the clocks and the robots."""

    loss: float = 0.0
    delay: float = 0.0
    pushes: tuple[PushFault, ...] = ()
    halts: tuple[HaltFault, ...] = ()
    partitions: tuple[PartitionFault, ...] = ()
    skews: Mapping[str, float] = field(default_factory=dict)  # s added to a robot's clock
    search: float = 0.0  # s that each search takes, if that is longer than usual


@dataclass(frozen=True, eq=False)
class Scenario:
    """All that a run simulates: the world, the robots, their orders and the faults."""

    path: Path
    world: Site  # the truth, for the stage alone
    site: Site  # what robots are told: the world less its `known: false` obstacles
    robots: tuple[RobotSpec, ...]
    orders: tuple[OrderSpec, ...] = ()
    faults: Faults = field(default_factory=Faults)
    time_limit: float = 600.0
    camera: Camera | None = None
    config: Config = field(default_factory=Config)  # the settings under which it runs
    demand: Demand | None = None
    people: tuple[Person, ...] = ()  # the truth, for the stage alone
