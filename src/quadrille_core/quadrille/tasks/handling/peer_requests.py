"""A robot's end of the Tidings messages."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from quadrille.messages.base import Message, Transmit
from quadrille.messages.handling import Deal, Phase, Tidings
from quadrille.tasks.handling.beliefs import Beliefs
from quadrille.tasks.handling.settings import handling_settings

BOOT_STRIDE = 1 << 20  # deals in one boot


class PeerRequests:
    """The deals that a robot has with its peers, and what each of them last said."""

    def __init__(self, beliefs: Beliefs, boot: int) -> None:
        self._beliefs, self._boot = beliefs, boot
        self._settings = handling_settings().teamwork
        self.mine: dict[str, Deal] = {}  # by partner
        self.numbers = itertools.count(boot % BOOT_STRIDE * BOOT_STRIDE)
        self._heard: dict[str, tuple[float, Tidings]] = {}
        self._sequence = itertools.count()
        self._said: tuple[Deal, ...] = ()
        self._said_at = self._fresh_until = -math.inf

    def say(self, deal: Deal) -> None:
        """Makes that its side of the deal with its partner."""
        self.mine[deal.partner] = deal

    def end(self, *partners: str) -> None:
        for partner in partners:
            del self.mine[partner]

    def hear(self, now: float, message: Tidings) -> None:
        """Takes a peer's message, unless a later one has overtaken it."""
        _, last = self._heard.get(message.robot, (now, None))
        if last is None or last.boot != message.boot or last.sequence < message.sequence:
            self._heard[message.robot] = (now, message)
            for told in message.things:
                self._beliefs.hear(message.robot, told)

    def theirs(self, now: float, peer: str) -> Deal | None:
        """What that peer last said to this robot, unless it has been silent too long."""
        time, message = self._heard.get(peer, (-math.inf, None))
        if message is None or now - time > self._settings.lease:
            return None
        return next((deal for deal in message.deals if deal.partner == self._beliefs.robot), None)

    def answer(self, now: float, peer: str) -> Deal | None:
        """Its side of the deal that this robot has with it."""
        mine, theirs = self.mine.get(peer), self.theirs(now, peer)
        same = mine and theirs and (mine.number, mine.object) == (theirs.number, theirs.object)
        return theirs if same else None

    def requests(self, now: float) -> Iterator[tuple[str, Deal]]:
        for peer in self._heard:
            if (deal := self.theirs(now, peer)) and deal.phase in (Phase.OFFER, Phase.PUSH):
                yield peer, deal

    @property
    def leads(self) -> bool:
        """Whether it is asking something of a partner."""
        return any(deal.phase in (Phase.OFFER, Phase.PUSH, Phase.GO) for deal in self.mine.values())

    def is_due(self, now: float) -> bool:
        return now >= self._said_at + self._settings.period

    def speak(self, now: float) -> Iterator[Message]:
        beliefs, deals = self._beliefs, tuple(self.mine.values())
        if beliefs.changed or deals != self._said:
            self._fresh_until, self._said_at = now + self._settings.fresh, -math.inf
        busy = deals or now < self._fresh_until
        period = self._settings.period if busy else self._settings.quiet_period
        if (busy or beliefs.news) and now >= self._said_at + period:
            self._said, self._said_at, news = deals, now, beliefs.tell()
            yield Transmit(Tidings(beliefs.robot, self._boot, next(self._sequence), news, deals))
