"""The faults of a radio, applied where a message is received."""

from __future__ import annotations

import heapq
import itertools
import random

from quadrille.agent.message_bus import EARLY
from quadrille.messages.base import Message
from quadrille.runtime.host import Radio
from quadrille.stage.settings import random_stream, stage_settings
from quadrille.world.scenario import Faults


class Receiver(Radio):
    """Loses, delays, reorders and repeats what peers send to one robot. Times are the stage's."""

    def __init__(self, robot: str, faults: Faults, seed: int, boot: int = 1) -> None:
        super().__init__()
        self._robot, self._faults, self.delay = robot, faults, faults.delay
        self._perfect = not (faults.loss or faults.delay or faults.partitions)
        self._repeats = stage_settings().radio.repeats if faults.loss or faults.delay else 0.0
        # The standard generator draws single numbers several times faster than NumPy's.
        stream = random_stream(seed, robot, "radio", str(boot))
        self._chance = random.Random(stream.bytes(16)).random
        self._delayed: list[tuple[float, int, Message]] = []
        self._count = itertools.count()

    def accept(self, now: float, sender: str, payload: Message) -> None:
        if self._perfect:
            self._arrived.append(payload)
        elif not self._cut_off(now, sender) and self._chance() >= self._faults.loss:
            for _ in range(2 if self._chance() < self._repeats else 1):
                due = now + self._chance() * self._faults.delay
                heapq.heappush(self._delayed, (due, next(self._count), payload))

    def due(self, now: float) -> list[Message]:
        heard = super().due(now)
        while self._delayed and self._delayed[0][0] <= now + EARLY:
            heard.append(heapq.heappop(self._delayed)[2])
        return heard

    def _cut_off(self, now: float, sender: str) -> bool:
        return any(
            cut.robot in (sender, self._robot) and cut.time <= now < cut.time + cut.duration
            for cut in self._faults.partitions
        )
