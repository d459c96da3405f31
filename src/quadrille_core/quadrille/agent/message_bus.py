"""Carries messages between the parts that share a process."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

from quadrille.component import Component, Handler
from quadrille.messages.base import Message

EARLY = 1e-6  # s: rounding must not make a tick wait for the next frame


class MessageBus:
    """Gives each message to every part that takes its type, until none is left.

    Both methods return all that the parts said, in order. The transport picks from that what must
    leave the process: Actuation, Transmit, Job, Decision, OrderStatus and so on.
    """

    def __init__(self, nodes: Iterable[Component]) -> None:
        parts = list(_with_faculties(nodes))
        self._handlers: dict[type[Message], list[Handler]] = defaultdict(list)
        for part in parts:
            for kind, handler in part.handlers().items():
                self._handlers[kind].append(handler)
        self._due = {part: -math.inf for part in parts if part.period < math.inf}

    def deliver(self, now: float, *messages: Message) -> list[Message]:
        """Each has its full effect before the next, so that an order cannot slip past a stop."""
        said: list[Message] = []
        for message in messages:
            self._spread(now, deque((message,)), said)
        return said

    def _spread(self, now: float, queue: deque[Message], said: list[Message]) -> None:
        while queue:
            message = queue.popleft()
            for handler in self._handlers.get(type(message), ()):
                for answer in handler(now, message):
                    said.append(answer)
                    queue.append(answer)

    def tick(self, now: float) -> list[Message]:
        """Wakes the parts that are due."""
        said: list[Message] = []
        for part, due in self._due.items():
            if now >= due:
                self._due[part] = now + part.period - EARLY
                if spoken := list(part.tick(now)):
                    said += spoken
                    self._spread(now, deque(spoken), said)
        return said


def _with_faculties(parts: Iterable[Component]) -> Iterator[Component]:
    for part in parts:
        yield part
        yield from _with_faculties(part.children)
