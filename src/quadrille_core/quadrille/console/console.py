"""Serves the console for as long as a run lasts, and does what its page asks."""

from __future__ import annotations

import itertools
import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import Any

from quadrille.console.access import Access
from quadrille.console.control import robot_resource
from quadrille.console.orders import OrderFeed, Text, is_question
from quadrille.console.panels import fleet_panel, robot_panel, rules_panel
from quadrille.console.server import serving
from quadrille.console.site_editor import SiteEditor
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Pose2
from quadrille.live.resources import Robot
from quadrille.live.speedometer import Speedometer
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import Camera
from quadrille.messages.orders import (
    ANYONE,
    CancelOrder,
    Order,
    Priority,
    RobotStatus,
    Stop,
)
from quadrille.messages.rounds import Finding
from quadrille.messages.travel import Pace
from quadrille.report.fleet_state import FleetState
from quadrille.report.scenery import scenery
from quadrille.report.snapshots import FleetSnapshot, take_snapshot
from quadrille.report.trouble import zone_change
from quadrille.runtime.findings import picture_path
from quadrille.stage.observer import Observer
from quadrille.stage.operator import Key
from quadrille.stage.result import OrderRecord, RunResult
from quadrille.stage.rule_watch import RuleWatch
from quadrille.stage.run import Run

PACE_STEP = 1.25
SHOWN_RULESETS = ("locomotion", "obstacles", "people", "priority")
GONE_AFTER = 5.0  # s of wall time without a call, after which no page is watching
SHOT_PERIOD = 0.02  # s of wall time, at least


class Console(Observer):
    """The console and FleetControl of a simulated run. It takes snapshots while a page is open."""

    def __init__(
        self,
        access: Access,
        rules: RuleWatch,
        report: Callable[[str], None],
        ask: Callable[[str, str], str],  # puts a question to a robot, or raises InputError
    ) -> None:
        self._access, self._rules, self._report, self._ask = access, rules, report, ask
        self._shot: FleetSnapshot | None = None
        self._watched = self._shot_taken = -math.inf
        self._has_camera, self._findings_heard = False, 0
        self.feed, self._speedometer, self._ids = OrderFeed(), Speedometer(), itertools.count(1)
        self._given: dict[Key, OrderRecord] = {}  # a paused run has yet to hear of these
        self._unwanted: set[Key] = set()  # the orders that it has been asked to cancel
        self._resources = ExitStack()

    def on_start(self, run: Run) -> None:
        self._run, self._board = run, FleetState(run.stage)
        self._closed = {name: zone.closed for name, zone in run.scenario.world.zones.items()}
        self._editor = SiteEditor(run.scenario.path)
        calls: list[Callable[..., Any]] = [self.state, self.order, self.ask, self.pace]
        calls += [self.cancel, self.latch, self.pause, self.look]
        calls += [self._editor.save_place, self._editor.save_zone, is_question]
        self.url = self._resources.enter_context(
            serving(self._access, lambda: scenery(run.scenario, run.options.seed), calls, self)
        )
        self._report(f"Console: {self.url}")

    def on_frame(self, run: Run) -> None:
        now = time.monotonic()
        watched = now - self._watched < GONE_AFTER
        if self._shot is None or (watched and now - self._shot_taken >= SHOT_PERIOD):
            self._shot, self._shot_taken = take_snapshot(run.stage), now
        if self._has_camera and not watched:
            self._has_camera = False
            run.stage.switcher.place(run.scenario.camera)

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        self._board.note(run.time, robot, message)
        if isinstance(message, RobotStatus):
            truth = run.stage.bodies[robot].truth
            self._speedometer.note(run.time, robot, (truth.x, truth.y))
        elif isinstance(message, Finding):
            self._findings_heard += 1
        elif isinstance(message, Decision) and (change := zone_change(message)):
            self._closed[change[0]] = change[1]

    def on_end(self, result: RunResult) -> None:
        self._resources.close()

    def state(
        self, robot: str | None = None, since: float = 0.0, revision: int = 0
    ) -> dict[str, Any] | None:
        """What the page shows, or None until the first frame. `revision` is that of its cards."""
        self._watched = time.monotonic()
        if (shot := self._shot) is None:
            return None
        run, board, camera = self._run, self._board, self._run.stage.switcher.camera
        state = fleet_panel(run, board, shot, since)
        state |= self.feed.changes(self.orders, revision)
        unwanted, orders = self._unwanted.copy(), self.orders()
        state["cancelling"] = [key for key in unwanted if not orders[key].status.ended]
        state["speeds"] = [each.speed for each in self.robots()]
        state["saved"], state["confirmed"] = self._editor.saved, self._rules.confirmed
        state["problems"] = sorted(set(self._rules.problems.copy().values()))
        state["closed"] = [name for name, closed in self._closed.copy().items() if closed]
        state["findings"] = self._findings_heard
        state["camera"] = camera and asdict(camera)
        if robot is not None:
            state |= robot_panel(run, board, shot, self._known(robot))
            state["rules"] = {
                stem: rules_panel(board, robot, shot.time, self._rules.in_force[stem])
                for stem in SHOWN_RULESETS
                if stem in self._rules.in_force
            }
        return state

    def order(self, robot: str, text: Text) -> str:
        return self.give(robot, text, None, Priority.NORMAL)

    def give(self, robot: str, text: str, goal: Pose2 | None, priority: Priority) -> str:
        order = Order(f"order-{next(self._ids)}", text, goal=goal, priority=priority)
        self._given[self._known(robot), order.id] = OrderRecord(order.id, robot, text)
        self._run.send(robot, order)
        return order.id

    def ask(self, robot: str, text: Text) -> str:
        return self._ask(self._known(robot), text)

    def pace(self, robot: str | None, faster: bool) -> None:
        self._send(robot, Pace(PACE_STEP if faster else 1 / PACE_STEP))

    def cancel(self, robot: str, order: str | None = None) -> None:
        """The order of that id, or else every open one: the last first, so that none starts."""
        if robot != ANYONE:
            self._known(robot)
        held = {key: o for key, o in self.orders().items() if robot in (key[0], o.robot)}
        if order is not None and not (held := {k: o for k, o in held.items() if o.id == order}):
            raise InputError(f'{robot} has no order "{order}".')
        for key, record in reversed(held.items()):
            if not record.status.ended:
                self._unwanted.add(key)
                self._withdraw(key)

    def latch(self, robot: str | None, latched: bool) -> None:
        self._send(robot, Stop(latched))

    def pause(self, paused: bool) -> None:
        self._run.pacer.paused = paused

    def look(self, camera: Camera) -> None:
        self._watched, self._has_camera = time.monotonic(), True
        self._run.stage.switcher.place(camera)

    def robots(self) -> list[Robot]:
        statuses, charges = self._run.operator.robots.copy(), self._run.stage.batteries.charges
        told = {n: replace(status, battery=charges.get(n)) for n, status in statuses.items()}
        speeds = self._speedometer.speeds
        return [robot_resource(n, told.get(n), speeds.get(n)) for n in self._board.names]

    def orders(self) -> dict[Key, OrderRecord]:
        heard = self._run.operator.orders.copy()
        return heard | {key: order for key, order in self._given.copy().items() if key not in heard}

    def findings(self) -> list[Finding]:
        return self._run.rounds.findings

    def picture(self, finding: Finding) -> bytes | None:
        path = picture_path(self._run.rounds.folder, finding.file)
        return path.read_bytes() if path else None

    def _withdraw(self, key: Key) -> None:
        """Whoever placed an order to anyone passes the word on to the robot that took it."""
        self._send(None if key[0] == ANYONE else key[0], CancelOrder(key[1]))

    def _send(self, robot: str | None, message: Message) -> None:
        for name in self._board.names if robot is None else [robot]:
            self._run.send(name, message)

    def _known(self, robot: str) -> str:
        if robot not in self._board.models:
            raise InputError(unknown_name("robot", robot, self._board.names))
        return robot
