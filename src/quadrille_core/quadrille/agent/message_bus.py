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

    Both methods return all that the components said, in order. One that raises an exception says
    a ComponentFault instead, and the others go on.
    """

    def __init__(self, nodes: Iterable[Component]) -> None:
        components = list(_with_children(nodes))
        self._handlers: dict[type[Message], list[tuple[Component, Handler]]] = defaultdict(list)
        for component in components:
            for kind, handler in component.handlers().items():
                self._handlers[kind].append((component, handler))
        self._due = {each: -math.inf for each in components if each.period < math.inf}

    def deliver(self, now: float, *messages: Message) -> list[Message]:
        """Gives the messages to their handlers.

        Each has its full effect before the next, so that an order cannot slip past a stop.
        """
        said: list[Message] = []
        for message in messages:
            if len(spread := self._spread(now, [message])) > 1:
                said += spread[1:]
        return said

    def tick(self, now: float) -> list[Message]:
        """Wakes the components that are due."""
        said: list[Message] = []
        for component, due in self._due.items():
            if now >= due:
                self._due[component] = now + component.period - EARLY
                spoken: list[Message] = []
                try:
                    spoken += component.tick(now)
                except Exception as error:
                    spoken.append(ComponentFault.of(type(component).__name__, error))
                said += spoken and self._spread(now, spoken)
        return said

    def _spread(self, now: float, messages: list[Message]) -> list[Message]:
        """Those, and after them all that is said in answer."""
        for message in messages:  # the list grows
            for component, handler in self._handlers.get(type(message), ()):
                try:
                    messages += handler(now, message)
                except Exception as error:
                    if not isinstance(message, ComponentFault):
                        messages.append(ComponentFault.of(type(component).__name__, error, message))
        return messages


def _with_children(components: Iterable[Component]) -> Iterator[Component]:
    for component in components:
        yield component
        yield from _with_children(component.children)
