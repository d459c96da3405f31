"""What a run needs of a transport, and how one is found."""

from __future__ import annotations

import importlib.util
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, cast

from quadrille.errors import InputError, unknown_name
from quadrille.messages.base import Message
from quadrille.stage.result import RunError

if TYPE_CHECKING:
    from quadrille.component import RobotContext
    from quadrille.messages.body import Sense
    from quadrille.stage.stage import Stage

ENTRY_POINT_GROUP = "quadrille.transports"


class TransportError(RunError):
    """The transport cannot go on."""


class Transport(ABC):
    """Runs the robots' software, and carries messages to, from and between them.

    An entry point in `quadrille.transports` names a subclass. It is made before the stage has
    any bodies, and `close` is always called.
    """

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    @abstractmethod
    def start(self, context: RobotContext) -> None:
        """Starts one robot's software. It need not be up until the next `exchange` returns."""

    @abstractmethod
    def halt(self, robot: str) -> None:
        """Kills one robot's software, without a word to its peers."""

    @abstractmethod
    def exchange(
        self, senses: Mapping[str, Sense], mail: Sequence[tuple[str, Message]]
    ) -> Iterable[tuple[str, Message]]:
        """One step at `stage.time`: delivers, and waits until every robot in `senses` has answered.

        `mail` holds the operator's (robot, message) pairs, and comes only at the start of a frame.
        Returns each Actuation, OrderStatus, RobotStatus, Outlook, Decision, Finding and
        TakePicture, with its robot.
        """

    def died(self) -> Iterable[str]:
        """The robots whose software has ended by itself since the last call."""
        return ()

    def idle(self, seconds: float) -> None:
        """Passes wall time, while the run is paused or ahead of its pace."""
        time.sleep(seconds)

    def close(self) -> None:  # noqa: B027 - a transport may hold nothing
        """Ends whatever it started."""


def default_transport() -> str:
    registered = entry_points(group=ENTRY_POINT_GROUP).names
    return "ros" if "ros" in registered and importlib.util.find_spec("rclpy") else "local"


def find_transport(name: str) -> Callable[[Stage], Transport]:
    registered = entry_points(group=ENTRY_POINT_GROUP)
    advice = "Start it with ./quadrille or from a ROS 2 workspace, or use --transport local."
    if name == "ros" and name not in registered.names:
        raise InputError(f"the ros transport needs the package quadrille_ros. {advice}")
    if name not in registered.names:
        raise InputError(unknown_name("transport", name, registered.names))
    try:
        return cast("Callable[[Stage], Transport]", registered[name].load())
    except ModuleNotFoundError as error:
        raise InputError(f"the {name} transport needs {error.name}. {advice}") from None
