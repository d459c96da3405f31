"""The console of a fleet that runs elsewhere, such as real robots: only what they publish."""

from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from quadrille.body.model import load_model
from quadrille.console.panels import LISTED_ORDERS
from quadrille.console.server import Text
from quadrille.errors import InputError, unknown_name
from quadrille.live.client import Client, Ticket
from quadrille.live.registry import POLL, UnreachableError
from quadrille.live.watcher import Watcher
from quadrille.messages.body import Camera
from quadrille.messages.orders import Status
from quadrille.report.snapshots import object_rows
from quadrille.world.scenario import RobotSpec, Scenario


@dataclass
class _Given:
    id: int
    robot: str
    text: str
    ticket: Ticket
    status: Status = Status.QUEUED
    reason: str = ""
    step: str = ""
    progress: float = 0.0

    def renew(self) -> None:
        try:
            if report := self.ticket.report():
                self.status, self.reason = report.status, report.reason
                self.step, self.progress = report.step, report.progress
        except UnreachableError as error:
            self.status, self.reason = Status.FAILED, str(error)

    def shown(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "ticket"}


class RemoteConsole:
    """Answers the page's calls for a remote fleet, on any thread, while one calls `follow`."""

    def __init__(self, scenario: Scenario, client: Client, watcher: Watcher) -> None:
        self._robots = {robot.name: robot for robot in scenario.robots}
        self._objects = object_rows(thing for thing in scenario.world.objects if not thing.fixed)
        self._client, self._watcher, self._turn = client, watcher, threading.Lock()
        self._orders: list[_Given] = []
        self._ids, self._began = itertools.count(), time.monotonic()

    @property
    def calls(self) -> list[Callable[..., Any]]:
        return [self.state, self.order, self.ask, self.pace, self.cancel, self.latch, self.look]

    def follow(self) -> None:
        """Sends the orders that wait, and takes in their progress."""
        for given in [given for given in self._orders if not given.status.ended]:
            with self._turn:
                given.renew()
        time.sleep(POLL)

    def state(self, robot: str | None = None, since: float = 0.0) -> dict[str, Any]:
        reports = [self._watcher.last(name) for name in self._robots]
        silent = self._watcher.unconfirmed_stops()
        orders = [given.shown() for given in self._orders if given.robot == robot]
        return {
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
            "orders": orders[-LISTED_ORDERS:],
        }

    def order(self, robot: str, text: Text) -> None:
        with self._turn:
            ticket = self._client.order(self._known(robot), text)
            self._orders.append(_Given(next(self._ids), robot, text, ticket))

    def ask(self, robot: str, text: Text) -> str:
        try:
            with self._turn:
                return self._client.ask(self._known(robot), text).text
        except UnreachableError as error:
            raise InputError(str(error)) from None

    def pace(self, robot: str | None, faster: bool) -> None:
        for name in [robot] if robot else self._robots:
            self.order(name, "faster" if faster else "slower")

    def cancel(self, robot: str) -> None:
        self.order(robot, "cancel everything")

    def latch(self, robot: str | None, latched: bool) -> None:
        self._watcher.latch(robot and self._known(robot), latched)
        for given in list(self._orders) if latched else ():
            if robot in (None, given.robot):  # one that is yet to be sent must not follow a release
                given.ticket.cancel()

    def look(self, camera: Camera) -> None:
        """The page shares its camera, which means nothing to a real robot."""

    def _trunk(self, spec: RobotSpec) -> list[float]:
        status, _ = self._watcher.last(spec.name)
        x, y, yaw = status.map_from_trunk if status else spec.at
        return [x, y, load_model(spec.model).standing_height, 0.0, 0.0, yaw]

    def _known(self, robot: str) -> str:
        if robot not in self._robots:
            raise InputError(unknown_name("robot", robot, self._robots))
        return robot
