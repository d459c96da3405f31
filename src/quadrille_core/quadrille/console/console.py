"""Serves the console for as long as a run lasts, and does what its page asks."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any

from quadrille.console.access import Access
from quadrille.console.panels import fleet_panel, robot_panel, rules_panel
from quadrille.console.server import Text, serving
from quadrille.errors import InputError, unknown_name
from quadrille.messages.base import Message
from quadrille.messages.body import Camera
from quadrille.messages.orders import CancelOrder, Stop
from quadrille.messages.travel import Pace
from quadrille.report.fleet_state import FleetState
from quadrille.report.scenery import scenery
from quadrille.report.snapshots import FleetSnapshot, take_snapshot
from quadrille.stage.observer import Observer
from quadrille.stage.result import RunResult
from quadrille.stage.rule_watch import RuleWatch
from quadrille.stage.run import Run

PACE_STEP = 1.25
SHOWN_RULESETS = ("locomotion", "obstacles")
GONE_AFTER = 5.0  # s of wall time without a call, after which no page is watching
SHOT_PERIOD = 0.02  # s of wall time, at least


class Console(Observer):
    """Serves the console during a simulated run. It takes snapshots only while a page is open."""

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
        self._has_camera = False
        self._resources = ExitStack()

    def on_start(self, run: Run) -> None:
        self._run, self._board = run, FleetState(run.stage)
        calls: list[Callable[..., Any]] = [self.state, self.order, self.ask, self.pace]
        calls += [self.cancel, self.latch, self.pause, self.look]
        self.url = self._resources.enter_context(
            serving(self._access, lambda: scenery(run.scenario, run.options.seed), calls)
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

    def on_end(self, result: RunResult) -> None:
        self._resources.close()

    def state(self, robot: str | None = None, since: float = 0.0) -> dict[str, Any] | None:
        """What the page shows, or None until the first frame."""
        self._watched = time.monotonic()
        if (shot := self._shot) is None:
            return None
        run, board, camera = self._run, self._board, self._run.stage.switcher.camera
        state = fleet_panel(run, board, shot, since)
        state["problems"] = sorted(set(self._rules.problems.copy().values()))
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
        return self._run.tell(self._known(robot), text)

    def ask(self, robot: str, text: Text) -> str:
        return self._ask(self._known(robot), text)

    def pace(self, robot: str | None, faster: bool) -> None:
        self._send(robot, Pace(PACE_STEP if faster else 1 / PACE_STEP))

    def cancel(self, robot: str) -> None:
        """Every open order, the last first, so that none starts as another ends."""
        for (name, id_), order in reversed(self._run.operator.orders.copy().items()):
            if name == self._known(robot) and not order.status.ended:
                self._run.send(robot, CancelOrder(id_))

    def latch(self, robot: str | None, latched: bool) -> None:
        self._send(robot, Stop(latched))

    def pause(self, paused: bool) -> None:
        self._run.pacer.paused = paused

    def look(self, camera: Camera) -> None:
        self._watched, self._has_camera = time.monotonic(), True
        self._run.stage.switcher.place(camera)

    def _send(self, robot: str | None, message: Message) -> None:
        for name in self._board.names if robot is None else [robot]:
            self._run.send(name, message)

    def _known(self, robot: str) -> str:
        if robot not in self._board.models:
            raise InputError(unknown_name("robot", robot, self._board.names))
        return robot
