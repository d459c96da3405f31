"""What one robot knows of the latest rounds. It only grows, so news may come in any order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from quadrille.messages.clock import Clock
from quadrille.messages.rounds import PointBid, RoundState, Setback
from quadrille.rounds.schedule import Schedule, window_of
from quadrille.world.round_format import RoundEntry

TOGETHER = 5.0  # s: requests for a round that are this close are one, as are two robots' clocks


class Ledger:
    """The rounds whose time is not up, and the last of each name whose time is.

    Times are the site's.
    """

    def __init__(self, entries: Mapping[str, RoundEntry]) -> None:
        self.entries = entries
        self.rounds: list[RoundState] = []
        self.set_clock(Clock())

    def set_clock(self, clock: Clock) -> None:
        self._schedules = {name: Schedule(name, e, clock) for name, e in self.entries.items()}

    def advance(self, time: float) -> None:
        """Opens the rounds that are due, and forgets old ones."""
        for schedule in self._schedules.values():
            if (state := schedule.open_at(time)) is not None:
                self.learn(time, state)
        self.rounds = [
            s for s in self.rounds if self.open_points(s) or not self._is_superseded(time, s)
        ]

    def request(self, time: float, name: str) -> RoundState:
        """Begins a round now, unless one has only just begun."""
        self.advance(time)
        if (state := self.find(name, time)) is not None and self.open_points(state):
            return state
        entry = self.entries[name]
        earlier = [s for s in self.rounds if s.round == name and s.requested]
        number = 1 + max([entry.times or 0, *(state.number for state in earlier)])
        self.rounds.append(RoundState(name, number, time, time + window_of(entry), requested=True))
        return self.rounds[-1]

    def learn(self, time: float, news: RoundState) -> None:
        """Adds what a peer knows, as far as it fits this robot's scenario and clock."""
        if news in self.rounds or news.round not in self.entries or news.due > time + TOGETHER:
            return
        known = next((state for state in self.rounds if is_same(state, news)), None)
        if known is not None:
            self.rounds[self.rounds.index(known)] = self._merged(known, news)
        elif not self._is_superseded(time, news):
            self.rounds.append(self._merged(news, news))

    def find(self, name: str, due: float) -> RoundState | None:
        near = (s for s in self.rounds if s.round == name and abs(s.due - due) < TOGETHER)
        return min(near, key=lambda state: abs(state.due - due), default=None)

    def open_points(self, state: RoundState) -> list[int]:
        ended = {*state.done, *state.missed}
        return [index for index in range(self.size(state)) if index not in ended]

    def size(self, state: RoundState) -> int:
        return len(self.entries[state.round].points)

    def place_of(self, bid: PointBid) -> str | None:
        points = self.entries[bid.round].points if bid.round in self.entries else []
        return points[bid.point].at if 0 <= bid.point < len(points) else None

    def _is_superseded(self, time: float, state: RoundState) -> bool:
        """Whether the time of a later round of its kind is up."""
        return any(
            (other.round, other.requested) == (state.round, state.requested)
            and state.deadline < other.deadline <= time
            for other in self.rounds
        )

    def _merged(self, known: RoundState, news: RoundState) -> RoundState:
        points = set(range(self.size(known)))
        done = {*known.done, *news.done} & points
        missed = {*known.missed, *news.missed} & (points - done)
        setbacks = _latest((*known.setbacks, *news.setbacks))
        return replace(
            min(known, news, key=lambda state: (state.due, state.number)),
            done=tuple(sorted(done)),
            missed=tuple(sorted(missed)),
            setbacks=tuple(setbacks[point] for point in sorted(setbacks.keys() & (points - done))),
            refused=(),
        )


def is_same(a: RoundState, b: RoundState) -> bool:
    """Whether two states are of one round. Two robots may have been asked for it at once."""
    if (a.round, a.requested) != (b.round, b.requested):
        return False
    return abs(a.due - b.due) < TOGETHER and (not a.requested or a.number == b.number)


def setback_at(state: RoundState, point: int) -> Setback | None:
    return next((setback for setback in state.setbacks if setback.point == point), None)


def _latest(setbacks: Iterable[Setback]) -> dict[int, Setback]:
    return {s.point: s for s in sorted(setbacks, key=lambda s: (s.tries, s.time, s.robot))}
