"""How records and displays follow a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Generic, Protocol

from typing_extensions import TypeVar

from quadrille.messages.base import Message
from quadrille.stage.result import RunResult

if TYPE_CHECKING:
    from quadrille.stage.options import RunOptions
    from quadrille.stage.stage import Stage
    from quadrille.world.scenario import Scenario

RunT = TypeVar("RunT", contravariant=True, default=Any)  # a Run, or as much of one as it needs


class RunView(Protocol):
    """What a Run shows to its own recorder."""

    scenario: Scenario
    options: RunOptions
    stage: Stage

    @property
    def time(self) -> float: ...

    def result(self) -> RunResult: ...


class Observer(Generic[RunT]):
    """A follower of a run. Override what you need. All is called in the run's own thread."""

    def on_start(self, run: RunT) -> None:
        """Called before any body exists or any process has been started."""

    def on_frame(self, run: RunT) -> None:
        """Called at time 0, and after each frame."""

    def on_message(self, run: RunT, robot: str, message: Message) -> None:
        """Takes each OrderStatus, RobotStatus, Outlook, Finding and Decision, in the stage's time.

        A RuleText comes once, with an empty `robot`.
        """

    def on_end(self, result: RunResult) -> None:
        """Takes the result however the run ended, provided that `on_start` returned."""
