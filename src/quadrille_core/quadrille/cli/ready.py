"""Tells whoever started a fleet that it now takes orders."""

from __future__ import annotations

import os

from quadrille.cli.output import say
from quadrille.live.registry import fleets
from quadrille.stage.observer import Observer
from quadrille.stage.run import Run


class ReadyNotice(Observer):
    """Prints one line once every live robot has reported that it is ready."""

    def __init__(self) -> None:
        self._given = False

    def on_frame(self, run: Run) -> None:
        robots = run.operator.robots
        if self._given or not robots:
            return
        if all(name in robots and robots[name].ready for name in run.live):
            self._given = True
            own = "".join(str(fleet) for fleet in fleets() if fleet.pid == os.getpid())
            say(f"Ready: {own}. Use status, tell and stop from another terminal. Ctrl-C ends it.")
