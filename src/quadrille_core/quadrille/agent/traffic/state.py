"""What the goal manager, the negotiator and the knot member of one robot all work from."""

from __future__ import annotations

from collections.abc import Iterable

from quadrille.agent.traffic.barriers import Barriers, gather_barriers
from quadrille.agent.traffic.closures import Closures
from quadrille.agent.traffic.journey import Journey
from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.agent.traffic.passing import Passing
from quadrille.agent.traffic.peer_table import OwnState
from quadrille.agent.traffic.people_rules import PeopleRules
from quadrille.agent.traffic.scan_monitor import ScanMonitor
from quadrille.agent.traffic.shared_obstacles import SharedObstacles
from quadrille.agent.traffic.site_rules import SiteRules
from quadrille.agent.traffic.speeds import Speeds
from quadrille.agent.traffic.stair_turns import StairTurns
from quadrille.agent.traffic.trajectory_manager import TrajectoryManager
from quadrille.agent.traffic.warm_up import warm_up
from quadrille.body.model import load_model
from quadrille.component import RobotContext
from quadrille.geometry import Point, Twist2
from quadrille.messages.base import Decision, FactValue
from quadrille.messages.body import Estimate, Level
from quadrille.navigation.obstructions import Obstructions
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.settings import settings
from quadrille.world.passable import mobility_of

COURSES_A_BOOT = 1 << 20  # so that a restarted reasoner's trajectory is never taken for an old one


class TrafficState:
    """The owners of a robot's traffic state. Each is changed through its own methods."""

    def __init__(self, context: RobotContext) -> None:
        robot, pose = context.robot, context.robot.at
        first = Estimate(pose, Twist2(), robot.level or Level.KINEMATIC, False, 0, 0.0)
        footprint = load_model(robot.model).footprint
        self.context = context
        self.speeds = Speeds(robot)
        tolerance = settings().guard.tolerance[first.level]
        self.me = OwnState(
            robot.name,
            context.boot,
            footprint,
            tolerance,
            self.speeds.cruise,
            pose.position,
            pose.position,
        )
        warm_up()
        self.planning_map = planning_map_of(context.site, footprint)
        self.neighbours = Neighbours(self.me)
        self.scans = ScanMonitor(self.me, self.neighbours, self.planning_map.field, context.fleet)
        self.people = PeopleRules(context, self.me, self.scans.tracker, self.planning_map.field)
        self.closures = Closures(context)
        self.obstructions = Obstructions(context.site)
        self.shared = SharedObstacles(self.me, self.scans, self.obstructions)
        self.passing = Passing(self.me, self.neighbours, self.planning_map, self.shared)
        self.site_rules = SiteRules(self.me, self.planning_map, self.closures)
        self.stairs = StairTurns(self.planning_map, mobility_of(load_model(robot.model)))
        self.path = TrajectoryManager(
            self.me, self.site_rules, self.stairs, first, context.boot % 1024 * COURSES_A_BOOT
        )
        self.journey = Journey(pose.position, pose.yaw, self.speeds.cruise, 0.0)

    def observe(self, now: float, estimate: Estimate) -> tuple[()]:
        """Software that restarts keeps the place where it finds its body, not the scenario's."""
        path, first = self.path, not self.path.located
        path.observe(estimate)
        if first and path.astray:
            path.rest()
            if self.journey.goto is None:
                self.settle(now)
        return ()

    def begin(self, journey: Journey) -> None:
        self.journey = journey
        self.me.goal, self.me.speed = journey.goal, journey.speed

    def rest_at(self, now: float, place: Point, yaw: float | None = None) -> None:
        """The robot is idle, and is to keep that place."""
        self.begin(Journey(place, yaw, self.speeds.planned(None), now))

    def settle(self, now: float) -> None:
        """The robot is idle, and keeps the place where its trajectory ends."""
        self.rest_at(now, self.path.end, float(self.path.trajectory.poses[-1, 2]))

    def barriers(self, now: float, start: Point) -> Barriers:
        known = (self.neighbours, self.scans, self.closures, self.obstructions)
        others = (self.journey, self.people, self.shared.hearsay)
        return gather_barriers(now, self.me, start, *known, *others)

    def decision(
        self,
        now: float,
        mechanism: str,
        rule: str,
        action: str,
        peers: Iterable[str] = (),
        **facts: FactValue,
    ) -> Decision:
        rounded = {key: round(v, 2) if isinstance(v, float) else v for key, v in facts.items()}
        return Decision(now, self.me.name, mechanism, rule, action, rounded, tuple(peers))
