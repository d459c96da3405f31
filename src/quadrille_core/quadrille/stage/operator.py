"""Stands in for the person who gives a scenario's orders and watches them end."""

from __future__ import annotations

import itertools
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from quadrille.agent.message_bus import EARLY
from quadrille.language.address import read_address
from quadrille.messages.base import Message
from quadrille.messages.orders import ANYONE, CancelOrder, Order, OrderStatus, RobotStatus, Status
from quadrille.stage.result import OrderRecord
from quadrille.world.scenario import OrderSpec

Key = tuple[str, str]  # a robot, and the id of one of its orders


@dataclass(frozen=True)
class _Scheduled:
    order: Order
    time: float
    follows: tuple[Key, ...]  # orders that must have ended
    at_once: bool = False  # it passes the orders ahead of it


class Operator:
    """The giver of a scenario's orders.

    It also keeps track of the orders that others give, once a robot reports on them.
    """

    def __init__(self, specs: Sequence[OrderSpec], time_limit: float) -> None:
        self.orders: dict[Key, OrderRecord] = {}
        self.robots: dict[str, RobotStatus] = {}  # of the live robots that have reported
        self._time_limit = time_limit
        self._open: set[Key] = set()
        self._scheduled: dict[str, deque[_Scheduled]] = defaultdict(deque)
        self._tendered: dict[str, Key] = {}  # the orders to anyone, by id
        self._taken: set[str] = set()  # those that a robot has won
        self._callers: dict[str, str] = {}  # for each of the scenario's, the robot that places it
        self._hurried = {spec.robot for spec in specs if spec.at_once}
        self._schedule(specs)
        self._own = list(self.orders)

    def tick(self, now: float, live: Collection[str]) -> list[tuple[str, Message]]:
        """What to send to which robot in this frame."""
        if now + EARLY >= self._time_limit:
            return self._time_out(now)
        mail: list[tuple[str, Message]] = []
        for robot, queue in self._scheduled.items():
            to = min(live, default=robot) if robot == ANYONE else robot
            early = [entry for entry in queue if entry.at_once] if robot in self._hurried else []
            for entry in (*itertools.islice(queue, 1), *early):
                if to in live and self._is_due(now, entry) and entry in queue:
                    queue.remove(entry)
                    mail.append((to, entry.order))
                    self._callers[entry.order.id] = to
        return mail

    def expect(self, robot: str, id_: str, text: str) -> None:
        """Counts an order as open, if it is new."""
        if (robot, id_) not in self.orders:
            self.orders[robot, id_] = OrderRecord(id_, robot, text)
            self._open.add((robot, id_))
            if robot == ANYONE or read_address(text, ()).to == (ANYONE,):
                self._tendered[id_] = (robot, id_)

    def hear(self, now: float, report: OrderStatus) -> None:
        key = self._tendered.get(report.id, (report.robot, report.id))
        self.expect(*key, report.text)
        if key not in self._open:
            return
        record = self.orders[key]
        if report.id in self._taken and report.robot != record.robot:
            return  # whoever passed it on has lost touch, and the winner has not
        if report.id in self._tendered and not read_address(report.text, ()).to:
            self._taken.add(report.id)
            record = replace(record, robot=report.robot)
        if record.started is None and report.status is not Status.QUEUED:
            record = replace(record, started=now)
        self.orders[key] = replace(
            record, status=report.status, step=report.step, progress=report.progress
        )
        if report.status.ended:
            self._end(now, key, report.status, report.reason)

    def lose(self, now: float, robot: str, reason: str, back_at: float) -> list[OrderStatus]:
        """Fails a halted robot's orders, except those that are not due until it is back."""
        self.robots.pop(robot, None)
        later = deque(entry for entry in self._scheduled[robot] if entry.time >= back_at)
        self._scheduled[robot] = later
        kept = {(robot, entry.order.id) for entry in later}
        lost = [key for key, record in self.orders.items() if self._holder(record) == robot]
        lost = [key for key in lost if key in self._open and key not in kept]
        return [self._end(now, key, Status.FAILED, reason) for key in lost]

    def _holder(self, record: OrderRecord) -> str:
        return self._callers.get(record.id, ANYONE) if record.robot == ANYONE else record.robot

    def end_all(self, now: float, status: Status, reason: str) -> list[OrderStatus]:
        self._scheduled.clear()
        return [self._end(now, key, status, reason) for key in self.orders if key in self._open]

    def is_finished(self, live: Collection[str]) -> bool:
        """Whether every order has ended, and every live robot is at rest where it belongs."""
        return not self._open and all(
            name in self.robots and self.robots[name].settled for name in live
        )

    def _schedule(self, specs: Sequence[OrderSpec]) -> None:
        ids = [f"scenario-{number}" for number in range(1, len(specs) + 1)]
        last_awaited: dict[str, dict[str, int]] = defaultdict(dict)
        for index, spec in enumerate(specs):
            if spec.after not in (None, spec.robot):
                last_awaited[str(spec.after)][spec.robot] = index
        latest: dict[str | None, tuple[Key, ...]] = defaultdict(tuple)
        for index, (id_, spec) in enumerate(zip(ids, specs, strict=True)):
            waiting = tuple(name for name, at in last_awaited[spec.robot].items() if at > index)
            in_turn = not (spec.at_once or spec.robot == ANYONE)
            follows = (latest[spec.robot] if in_turn else ()) + latest[spec.after]
            text = f"{ANYONE}, {spec.text}" if spec.robot == ANYONE else spec.text
            order = Order(id_, text, waiting, spec.script)
            entry = _Scheduled(order, spec.time, follows, spec.at_once)
            self._scheduled[spec.robot].append(entry)
            self.expect(spec.robot, id_, spec.text)
            latest[spec.robot] = (*(() if in_turn else latest[spec.robot]), (spec.robot, id_))

    def _is_due(self, now: float, entry: _Scheduled) -> bool:
        return now + EARLY >= entry.time and self._open.isdisjoint(entry.follows)

    def _time_out(self, now: float) -> list[tuple[str, Message]]:
        """The limit binds the scenario's own orders, not those given to a fleet that stays up."""
        late = [key for key in self._own if key in self._open]
        self._own, self._scheduled = [], defaultdict(deque)
        for key in late:
            self._end(now, key, Status.TIMED_OUT, self.time_out_reason)
        return [(self._holder(self.orders[key]), CancelOrder(key[1])) for key in late]

    @property
    def time_out_reason(self) -> str:
        return f"the scenario's time_limit of {self._time_limit:g} s ran out"

    def _end(self, now: float, key: Key, status: Status, reason: str) -> OrderStatus:
        self._open.remove(key)
        record = replace(self.orders[key], status=status, reason=reason, ended=now)
        self.orders[key] = record
        return OrderStatus(*key, record.text, status, reason, record.step, record.progress)
