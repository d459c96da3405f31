"""The orders that a robot has accepted, on disk, so that a crash neither loses nor repeats one."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from quadrille.body.hardware_settings import hardware_settings
from quadrille.messages.base import Message
from quadrille.messages.orders import Order, OrderStatus, Status, TaskStarted
from quadrille.onboard.latch import StopLatch
from quadrille.runtime.storage import write_durably

REMEMBERED = 100  # ended orders
ALIVE_PERIOD = 10.0  # s between marks that the software is still running

log = logging.getLogger(__name__)


class _Contents(BaseModel):
    format: int = 1
    open: dict[str, Order] = {}  # in the order of their arrival
    risky: set[str] = set()  # those in a task that must not be run again from its start
    ended: dict[str, OrderStatus] = {}
    last_stop: str = ""  # the latch's, when the open orders began


class Journal:
    """The file of a robot's accepted orders.

    Each change is on disk before the call returns, and so before the robot acts on it.
    """

    def __init__(self, folder: Path, robot: str) -> None:
        self._file, self._robot = folder / "orders.json", robot
        self._latch = StopLatch(folder)
        self._contents, self._idle = _Contents(), 0.0
        self._marked = time.monotonic()
        try:
            self._idle = time.time() - self._file.stat().st_mtime
            self._contents = _Contents.model_validate_json(self._file.read_bytes())
        except FileNotFoundError:
            pass
        except ValidationError:
            kept = self._file.rename(self._file.with_suffix(".damaged"))
            log.error("the journal cannot be read, so no order is resumed. It is now %s", kept)

    def recover(self) -> tuple[list[Order], list[OrderStatus]]:
        """After a start: the orders to give the executor, and how all the others ended."""
        contents = self._contents
        for order in list(contents.open.values()):
            if contents.last_stop != self._latch.last_stop():
                reason = f"{self._robot} was stopped while its software was down"
                self.note(OrderStatus(self._robot, order.id, order.text, Status.CANCELLED, reason))
                continue
            if order.id in contents.risky:
                why = f"during task {order.resume_at + 1}, which may be partly done"
            elif self._idle > hardware_settings().resume_within:
                why = f"{self._idle / 60:.0f} minutes ago"
            else:
                continue
            reason = f"{self._robot}'s software stopped {why}. Give the order again if need be."
            self.note(OrderStatus(self._robot, order.id, order.text, Status.FAILED, reason))
        return list(contents.open.values()), list(contents.ended.values())

    def accept(self, order: Order) -> OrderStatus | None:
        """Records an order. If it ended before, returns how, and it must then not be run."""
        if order.id not in self._contents.ended and order.id not in self._contents.open:
            if not self._contents.open:
                self._contents.last_stop = self._latch.last_stop()
            self._contents.open[order.id] = order
            self._save()
        return self._contents.ended.get(order.id)

    def note(self, message: Message) -> None:
        """Takes whatever the executor says."""
        contents = self._contents
        if isinstance(message, TaskStarted) and message.order in contents.open:
            order = contents.open[message.order]
            contents.open[order.id] = replace(order, resume_at=message.index)
            (contents.risky.discard if message.repeatable else contents.risky.add)(order.id)
            self._save()
        elif isinstance(message, OrderStatus):
            if message.status.ended and message.id in contents.open:
                del contents.open[message.id]
                contents.risky.discard(message.id)
                contents.ended = dict(
                    [*contents.ended.items(), (message.id, message)][-REMEMBERED:]
                )
                self._save()
        elif contents.open and time.monotonic() - self._marked > ALIVE_PERIOD:
            self._save()

    @property
    def open_orders(self) -> list[str]:
        return list(self._contents.open)

    def _save(self) -> None:
        self._marked = time.monotonic()
        try:
            write_durably(self._file, self._contents.model_dump_json())
        except OSError as error:
            log.error("the journal cannot be written, so orders will not be resumed: %s", error)
            with suppress(OSError):  # an old one would have finished orders done twice
                self._file.unlink()
