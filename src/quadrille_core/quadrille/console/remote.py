"""The console of a fleet that runs elsewhere, such as real robots: only what they publish."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from quadrille.body.model import load_model
from quadrille.console.control import robot_resource
from quadrille.console.orders import LISTED_ORDERS, OrderFeed, Text, is_question
from quadrille.console.site_editor import SiteEditor
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Pose2
from quadrille.live.client import (
    Client,
    FindingsClient,
    PoseClient,
    Ticket,
    refusing_if_unreachable,
)
from quadrille.live.registry import POLL, UnreachableError
from quadrille.live.resources import Robot
from quadrille.live.watcher import Watcher
from quadrille.messages.body import Camera
from quadrille.messages.orders import Priority, Status
from quadrille.messages.rounds import Finding
from quadrille.report.snapshots import object_rows
from quadrille.runtime.findings import merged
from quadrille.stage.operator import Key
from quadrille.stage.people import People
from quadrille.stage.result import OrderRecord
from quadrille.world.power import battery_settings
from quadrille.world.scenario import RobotSpec, Scenario


@dataclass
class _Given:
    """An order that this console gave, with the ticket by which it follows it."""

    robot: str  # that it was given to; the record names the one that took it
    record: OrderRecord
    ticket: Ticket
    cancelling: bool = False

    def renew(self, now: float) -> None:
        record = self.record
        try:
            if said := self.ticket.report():
                record = replace(record, robot=said.robot, status=said.status, reason=said.reason)
                record = replace(record, step=said.step, progress=said.progress, awaits=said.awaits)
        except UnreachableError as error:
            record = replace(record, status=Status.FAILED, reason=str(error))
        if record.started is None and record.status is not Status.QUEUED:
            record = replace(record, started=now)
        if record.status.ended:
            record = replace(record, ended=now)
        if record != self.record:
            self.record = record

    def cancel(self) -> None:
        if not self.record.status.ended:
            self.cancelling = True
            self.ticket.cancel()


class RemoteConsole:
    """The page's calls and the FleetControl of a remote fleet, while a thread calls `follow`."""

    def __init__(self, scenario: Scenario, client: Client, watcher: Watcher) -> None:
        self._robots = {robot.name: robot for robot in scenario.robots}
        things = object_rows(thing for thing in scenario.world.objects if not thing.fixed)
        self._objects = [*things.tolist(), *People(scenario.people, {}).rows().tolist()]
        self._client, self._watcher, self._turn = client, watcher, threading.Lock()
        self._orders: list[_Given] = []
        self._ids, self._began = itertools.count(1), time.monotonic()
        self.feed, self._editor = OrderFeed(), SiteEditor(scenario.path)
        self._findings: list[Finding] = []
        self._findings_heard = 0

    @property
    def calls(self) -> list[Callable[..., Any]]:
        calls: list[Callable[..., Any]] = [self.state, self.order, self.ask, self.pace]
        calls += [self.cancel, self.latch, self.look, is_question]
        return [*calls, self._editor.save_place, self._editor.save_zone]

    def follow(self) -> None:
        """Sends the orders that wait, and takes in their progress and the findings."""
        for given in [given for given in self._orders if not given.record.status.ended]:
            with self._turn:
                given.renew(time.monotonic() - self._began)
        if isinstance(self._client, FindingsClient):
            with self._turn, suppress(UnreachableError):
                heard = self._client.findings(list(self._robots))
                if len(heard) != self._findings_heard:
                    self._findings, self._findings_heard = merged(heard), len(heard)
        time.sleep(POLL)

    def state(
        self, robot: str | None = None, since: float = 0.0, revision: int = 0
    ) -> dict[str, Any]:
        reports = [self._watcher.last(name) for name in self._robots]
        silent = self._watcher.unconfirmed_stops()
        orders = [record for record in self.orders().values() if record.robot == robot]
        speeds = self._watcher.speedometer.speeds
        return {
            **self.feed.changes(self.orders, revision),
            "cancelling": [
                (g.robot, g.record.id)
                for g in self._orders
                if g.cancelling and not g.record.status.ended
            ],
            "speeds": [speeds.get(s.robot) if there and s else None for s, there in reports],
            "batteries": [s.battery if there and s else None for s, there in reports],
            "reserve": battery_settings().reserve,
            "findings": self._findings_heard,
            "saved": self._editor.saved,
            "time": time.monotonic() - self._began,
            "trunks": [self._trunk(spec) for spec in self._robots.values()],
            "angles": [load_model(spec.model).standing_pose for spec in self._robots.values()],
            "objects": self._objects,
            "levels": ["ready" if there and s and s.ready else "not ready" for s, there in reports],
            "doing": [s.doing if there and s else None for s, there in reports],
            "stopped": [bool(s and s.stopped) for s, _ in reports],
            "speech": [""] * len(reports),
            "outlooks": {},
            "problems": [f"The stop is not confirmed by {', '.join(silent)}."] if silent else [],
            "orders": [asdict(order) for order in orders[-LISTED_ORDERS:]],
        }

    def order(self, robot: str, text: Text) -> str:
        """Returns the id by which the page knows it."""
        return self.give(robot, text, None, Priority.NORMAL)

    def ask(self, robot: str, text: Text) -> str:
        with refusing_if_unreachable(), self._turn:
            return self._client.ask(self._known(robot), text).text

    def pace(self, robot: str | None, faster: bool) -> None:
        for name in [robot] if robot else self._robots:
            self.order(name, "faster" if faster else "slower")

    def cancel(self, robot: str, order: str | None = None) -> None:
        """The order of that id, or else every open one, whoever gave it."""
        if order is None:
            self.order(robot, "cancel everything")
            return
        for given in list(self._orders):
            if given.record.id == order and robot in (given.robot, given.record.robot):
                with refusing_if_unreachable():
                    given.cancel()
                return
        raise InputError(f'{robot} has no order "{order}".')

    def latch(self, robot: str | None, latched: bool) -> None:
        self._watcher.latch(robot and self._known(robot), latched)
        for given in list(self._orders) if latched else ():
            if robot in (None, given.robot):  # one that is yet to be sent must not follow a release
                given.cancel()

    def look(self, camera: Camera) -> None:
        """The page shares its camera, which means nothing to a real robot."""

    def robots(self) -> list[Robot]:
        speeds, reports = self._watcher.speedometer.speeds, map(self._watcher.last, self._robots)
        named = zip(self._robots, reports, strict=True)
        return [robot_resource(n, status, speeds.get(n), there) for n, (status, there) in named]

    def orders(self) -> dict[Key, OrderRecord]:
        return {(given.robot, given.record.id): given.record for given in list(self._orders)}

    def findings(self) -> list[Finding]:
        return self._findings

    def picture(self, finding: Finding) -> bytes | None:
        assert isinstance(self._client, FindingsClient)
        with refusing_if_unreachable(), self._turn:
            return self._client.picture(finding)

    def give(self, robot: str, text: str, goal: Pose2 | None, priority: Priority) -> str:
        """A `goal` goes as English if the client takes no pose."""
        with refusing_if_unreachable(), self._turn:
            if goal is not None and isinstance(self._client, PoseClient):
                ticket = self._client.go(self._known(robot), text, goal, priority)
            else:
                ticket = self._client.order(self._known(robot), text, priority=priority)
            record = OrderRecord(f"order-{next(self._ids)}", robot, text)
            self._orders.append(_Given(robot, record, ticket))
        return record.id

    def _trunk(self, spec: RobotSpec) -> list[float]:
        status, _ = self._watcher.last(spec.name)
        x, y, yaw = status.map_from_trunk if status else spec.at
        return [x, y, load_model(spec.model).standing_height, 0.0, 0.0, yaw]

    def _known(self, robot: str) -> str:
        if robot not in self._robots:
            raise InputError(unknown_name("robot", robot, self._robots))
        return robot
