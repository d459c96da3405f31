"""The shape of a part of the executor, for those that live below quadrille.agent."""

from __future__ import annotations

import math
from collections.abc import Iterable

from quadrille.messages.base import Message


class Faculty:
    period = math.inf  # s between ticks
    children = ()

    def tick(self, now: float) -> Iterable[Message]:
        return ()
