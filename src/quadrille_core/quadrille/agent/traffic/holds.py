"""What keeps a robot in its place: a stop, a pause, or work where it stands."""

from __future__ import annotations

from quadrille.agent.traffic.direct_control import DirectControl
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.travel import Hold
from quadrille.navigation.settings import settings


class Holds:
    """The reasons for which traffic may not move a robot."""

    def __init__(self, state: TrafficState, direct: DirectControl) -> None:
        self._state, self._direct = state, direct
        self.stopped = self.paused = False
        self.hold = Hold(False)
        self._released_at: float | None = None  # while beacons from before the stop may be about

    def take(self, now: float, hold: Hold) -> tuple[()]:
        self.hold = hold
        return ()

    def set_stop(self, now: float, latched: bool) -> None:
        if self.stopped and not latched:
            self._released_at = now
        self.stopped = latched

    def review(self, now: float) -> None:
        if self._released_at is not None and now - self._released_at > settings().guard.silence:
            self._released_at = None

    @property
    def able(self) -> bool:
        """Whether the robot can be moved."""
        ready = self._state.path.estimate.ready
        return ready and not (self.stopped or self.busy or self._direct.active)

    @property
    def busy(self) -> bool:
        """Whether it keeps its place for now. A Hold lapses while it has somewhere to go."""
        holding = self.hold.active or self._released_at is not None
        return self.paused or (holding and self._state.journey.goto is None)

    @property
    def frozen(self) -> bool:
        """Whether it stands still on its trajectory. A Drive is obeyed even in a pause."""
        return self.paused and not self._direct.driving
