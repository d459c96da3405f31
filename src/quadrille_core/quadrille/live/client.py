"""What the live commands need of a transport, and how they choose a fleet."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Protocol, cast, runtime_checkable

from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Pose2
from quadrille.live.registry import POLL, Fleet, UnreachableError, fleets
from quadrille.messages.orders import OrderStatus, Priority, RobotStatus

if TYPE_CHECKING:
    from quadrille.explain.inquiry import Answer
    from quadrille.messages.rounds import Finding
    from quadrille.onboard.check_result import Check

ENTRY_POINT_GROUP = "quadrille.clients"


class Ticket(Protocol):
    """An order on its way."""

    def report(self) -> OrderStatus | None:
        """The order's latest status, if there is one yet. Raises UnreachableError."""

    def cancel(self) -> None:
        """Asks the robot to cancel the order."""


class Client(Protocol):
    """A connection to a running fleet, for the live commands.

    An entry point in `quadrille.clients` makes one from a Fleet. No call blocks for long.
    """

    def statuses(self) -> Mapping[str, RobotStatus]:
        """The latest status of each robot that has reported."""

    def order(
        self, robot: str, text: str, script: str = "", priority: Priority = Priority.NORMAL
    ) -> Ticket:
        """Gives a robot an order, and returns the Ticket to follow it by.

        With a Cybele script, `text` is its name.
        """

    def plan(self, robot: str, text: str) -> list[str]:
        """The steps that the order would become. Raises InputError for a refusal."""

    def ask(self, robot: str, question: str) -> Answer:
        """Asks a robot a question, and waits for the answer. Raises UnreachableError."""

    def latch(self, robot: str | None, latched: bool) -> None:
        """Sends the stop or its release, to one robot or to all. `statuses` shows if it arrived."""

    def close(self) -> None:
        """Releases the connection. The fleet goes on running."""


@runtime_checkable
class PoseClient(Client, Protocol):
    """A client whose transport can carry an order's goal as a pose."""

    def go(
        self, robot: str, text: str, goal: Pose2, priority: Priority = Priority.NORMAL
    ) -> Ticket:
        """`goal` is in `map`, and `text` is only for showing."""


@runtime_checkable
class FindingsClient(Client, Protocol):
    """A client that can read what the robots have found."""

    def findings(self, robots: Sequence[str]) -> Sequence[Finding]:
        """All that has been heard of from them, which may be several for one point."""

    def picture(self, finding: Finding) -> bytes | None:
        """Its JPEG, unless that is no longer kept. Raises UnreachableError."""


@runtime_checkable
class HardwareClient(Client, Protocol):
    """A Client that can also read the checks of real robots, and arm them."""

    def checks(self) -> Mapping[str, Sequence[Check]]:
        """The latest checks of each real robot that has reported."""

    def arm(self, robot: str, armed: bool) -> str:
        """Arms or disarms a robot, and waits for the answer: why not, or nothing."""


def connect(fleet: Fleet) -> Client:
    if fleet.transport == "local":
        from quadrille.live.local_client import LocalClient

        return LocalClient(fleet)
    try:
        make = entry_points(group=ENTRY_POINT_GROUP)[fleet.transport].load()
    except (KeyError, ModuleNotFoundError):
        raise InputError(
            f"{fleet} needs the package quadrille_{fleet.transport}. "
            "Use ./quadrille, or source your ROS 2 workspace."
        ) from None
    return cast(Client, make(fleet))


def find_fleets(robot: str | None, pid: int | None, patience: float) -> list[Fleet]:
    """Those that a command may mean. It waits `patience` seconds for one that is starting."""
    domain = os.environ.get("ROS_DOMAIN_ID", "").strip()
    deadline = time.monotonic() + patience
    while not (found := _listed(pid, domain)) and time.monotonic() < deadline:
        time.sleep(POLL)
    if not found and domain and pid is None:
        return [Fleet("ros", domain, pid=0)]  # its robots may be on other machines
    if not found:
        which = "No fleet is" if pid is None else f"Fleet {pid} is not"
        elsewhere = "To reach robots on other machines, set ROS_DOMAIN_ID to theirs."
        raise UnreachableError(f"{which} up. Start one with: quadrille up SCENARIO\n{elsewhere}")
    meant = [f for f in found if robot is None or robot in f.robots or not f.robots]
    if robot is not None and not meant:
        names = {name for fleet in found for name in fleet.robots}
        raise InputError(unknown_name("robot", robot, names))
    return meant


def only(found: list[Fleet]) -> Fleet:
    if len(found) > 1:
        raise InputError(
            f"{len(found)} fleets are up: {'; '.join(map(str, found))}. "
            + (
                f"Choose one, as in --fleet {found[0].pid}."
                if found[0].pid
                else "Choose one with ROS_DOMAIN_ID."
            )
        )
    return found[0]


@contextmanager
def refusing_if_unreachable() -> Iterator[None]:
    """Turns UnreachableError into InputError, which the console answers as a refusal."""
    try:
        yield
    except UnreachableError as error:
        raise InputError(str(error)) from None


def _listed(pid: int | None, domain: str) -> list[Fleet]:
    listed = fleets()
    domains = sorted({fleet.address for fleet in listed if fleet.real})
    listed = [fleet for fleet in listed if not fleet.real]
    listed += [Fleet("ros", address, pid=0) for address in domains]
    if pid is not None:
        return [fleet for fleet in listed if fleet.pid == pid]
    if not domain:
        return listed
    named = [fleet for fleet in listed if fleet.address == (domain.lstrip("0") or "0")]
    return named or [fleet for fleet in listed if fleet.transport != "ros"]
