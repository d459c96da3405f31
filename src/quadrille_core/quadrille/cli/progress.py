"""Shows how a run is going, on standard error."""

from __future__ import annotations

import sys
import time

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from quadrille.cli.output import complain, printable
from quadrille.messages.base import Decision, Message
from quadrille.messages.orders import OrderStatus, Status
from quadrille.stage.observer import Observer
from quadrille.stage.result import RunResult
from quadrille.stage.run import Run

REDRAW_PERIOD = 0.2  # s of wall time
HEARTBEAT_PERIOD = 10.0  # s of wall time between lines of a log in which nothing happens
ROBOTS_SHOWN = 12
BAR_WIDTH = 20


def progress_display() -> Observer:
    return LiveProgress() if sys.stderr.isatty() else LoggedProgress()


class LoggedProgress(Observer):
    """Logs a line as each order ends, for a pipe or a file."""

    def on_start(self, run: Run) -> None:
        complain(_opening(run))
        self._heartbeat_due = time.monotonic() + HEARTBEAT_PERIOD

    def on_frame(self, run: Run) -> None:
        if not run.options.stay_up and time.monotonic() >= self._heartbeat_due:
            self._log(_headline(run))

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        if isinstance(message, OrderStatus) and message.status.ended:
            self._log(f"{run.time:.1f} s: {robot}: {message.text}: {message.status}")

    def _log(self, line: str) -> None:
        complain(line)
        self._heartbeat_due = time.monotonic() + HEARTBEAT_PERIOD


class LiveProgress(Observer):
    """Draws a row for each robot, and the latest decision, on a terminal."""

    def on_start(self, run: Run) -> None:
        self._live = Live(
            Text(_opening(run)), console=Console(stderr=True), auto_refresh=False, transient=True
        )
        self._live.start(refresh=True)
        self._redraw_due = 0.0
        self._progress: dict[str, float] = {}
        self._decision = ""

    def on_frame(self, run: Run) -> None:
        if run.time > 0 and time.monotonic() >= self._redraw_due:
            decision = Text(printable(self._decision), "dim", no_wrap=True, overflow="ellipsis")
            view = Group(Text(_headline(run), "bold"), self._table(run), decision)
            self._live.update(view, refresh=True)
            self._redraw_due = time.monotonic() + REDRAW_PERIOD

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        if isinstance(message, OrderStatus) and message.status is Status.RUNNING:
            self._progress[robot] = message.progress
        elif isinstance(message, OrderStatus) and message.status.ended:
            self._progress.pop(robot, None)
        elif isinstance(message, Decision) and message.peers:
            self._decision = (
                f"{message.t:.1f} s: {robot}, meeting {', '.join(message.peers)}: "
                f"{message.action} ({message.ruleset}: {message.rule})"
            )

    def on_end(self, result: RunResult) -> None:
        self._live.stop()

    def _table(self, run: Run) -> Table:
        table = Table.grid(padding=(0, 2))
        names = list(run.stage.robots)
        if len(names) > ROBOTS_SHOWN:
            names.sort(key=lambda name: name not in self._progress)
        for name in names[:ROBOTS_SHOWN]:
            status = run.operator.robots.get(name)
            doing = status.doing if status else "starting" if name in run.live else "halted"
            table.add_row(
                Text(printable(name), "cyan"),
                Text(run.stage.bodies[name].level, "dim"),
                ProgressBar(1.0, self._progress.get(name, 0.0), BAR_WIDTH),
                Text(printable(doing), no_wrap=True, overflow="ellipsis"),
            )
        if len(names) > ROBOTS_SHOWN:
            table.add_row(Text(f"and {len(names) - ROBOTS_SHOWN} more", "dim"))
        return table


def _opening(run: Run) -> str:
    count = len(run.stage.robots)
    robots = "1 robot" if count == 1 else f"{count} robots"
    return f"Starting {robots} on the {run.transport_name} transport."


def _headline(run: Run) -> str:
    orders = run.operator.orders.values()
    ended = sum(order.status.ended for order in orders)
    return f"{run.time:.1f} s: {ended} of {len(orders)} orders have ended"
