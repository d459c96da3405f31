"""Puts the console's questions to the fleet that this process runs."""

from __future__ import annotations

import os
import threading

from quadrille.live.client import Client, connect, find_fleets, only, refusing_if_unreachable
from quadrille.stage.observer import Observer
from quadrille.stage.result import RunResult

FLEET_PATIENCE = 5.0  # s of wall time for the fleet to list itself


class Questioner(Observer):
    """Puts a question to a robot from any thread, as `quadrille ask` does."""

    def __init__(self) -> None:
        self._client: Client | None = None
        self._turn = threading.Lock()

    def ask(self, robot: str, question: str) -> str:
        with refusing_if_unreachable(), self._turn:
            if self._client is None:
                self._client = connect(only(find_fleets(None, os.getpid(), FLEET_PATIENCE)))
            return self._client.ask(robot, question).text

    def on_end(self, result: RunResult) -> None:
        with self._turn:
            if self._client is not None:
                self._client.close()
