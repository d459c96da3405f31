"""Carries messages between the components that share a process."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from quadrille.component import Component, Handler
from quadrille.messages.base import ComponentFault, Message

EARLY = 1e-6  # s: rounding must not make a tick wait for the next frame


class MessageBus:
    """Gives each message to every component that takes its type, until none is left.

    A component that raises an exception says a ComponentFault instead, and the others go on.
    """

    def __init__(self, nodes: Iterable[Component]) -> None:
        components = list(_with_children(nodes))
        self._handlers: dict[type[Message], list[tuple[Component, Handler]]] = defaultdict(list)
        for component in components:
            for kind, handler in component.handlers().items():
                self._handlers[kind].append((component, handler))
        self._due = {each: -math.inf for each in components if each.period < math.inf}

    def deliver(self, now: float, *messages: Message) -> list[Message]:
        """Gives the messages to their handlers, and returns all that they said, in order."""
        said: list[Message] = []
        for _ in self.delivering(now, messages, said):
            pass
        return said

    def tick(self, now: float) -> list[Message]:
        """Wakes the components that are due, and returns all that they said, in order."""
        said: list[Message] = []
        for _ in self.ticking(now, said):
            pass
        return said

    def delivering(
        self, now: float, messages: Iterable[Message], said: list[Message], unheard: int = 0
    ) -> Iterator[None]:
        """`deliver`, with a pause before each answer is passed on. It adds them to `said`.

        Each message has its full effect before the next, so that an order cannot slip past a stop.
        The last `unheard` of `said` have yet to be passed on.
        """
        handlers, passed = self._handlers, len(said) - unheard
        for message in messages:
            while True:
                for component, handler in handlers.get(type(message), ()):
                    try:
                        said += handler(now, message)
                    except Exception as error:
                        if not isinstance(message, ComponentFault):
                            said.append(ComponentFault.of(type(component).__name__, error, message))
                if passed == len(said):
                    break
                message, passed = said[passed], passed + 1
                if type(message) in handlers:
                    yield

    def ticking(self, now: float, said: list[Message]) -> Iterator[None]:
        """`tick`, with a pause after each component. It adds what they say to `said`."""
        for component, due in self._due.items():
            if now >= due:
                self._due[component], count = now + component.period - EARLY, len(said)
                try:
                    said += component.tick(now)
                except Exception as error:
                    said.append(ComponentFault.of(type(component).__name__, error))
                if spoken := len(said) - count:
                    for _ in self.delivering(now, (said[count],), said, spoken - 1):
                        pass
                yield


def _with_children(components: Iterable[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        yield from _with_children(component.children)
