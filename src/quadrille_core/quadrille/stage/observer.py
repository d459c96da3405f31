"""How records and displays follow a run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from quadrille.messages.base import Message
from quadrille.stage.result import RunResult

if TYPE_CHECKING:
    from quadrille.stage.run import Run


class Observer:
    """Override what you need. All methods are called in the run's own thread."""

    def on_start(self, run: Run) -> None:
        """Before any body exists or any process has been started."""

    def on_frame(self, run: Run) -> None:
        """At time 0, and after each frame."""

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        """For each OrderStatus, RobotStatus, Outlook and Decision, whose time is the stage's.

        A RuleText comes once, with an empty `robot`.
        """

    def on_end(self, result: RunResult) -> None:
        """However the run ended, provided that `on_start` returned."""
