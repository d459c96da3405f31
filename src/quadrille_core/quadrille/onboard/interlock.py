"""Whether the robot may move: the stop, arming, and the way back from a pause."""

from __future__ import annotations

import math

from quadrille.body.hardware_settings import hardware_settings

STOPPED, NOT_ARMED = "stopped", "not armed"


class Interlock:
    """The state that says whether a real robot may move and, if not, why."""

    def __init__(self, stopped: bool) -> None:
        self._settings = hardware_settings().watchdogs
        self.stopped = stopped
        self.armed = False
        self.hindrance = NOT_ARMED  # why it may not move; empty if it may
        self._began = self._last_cause = -math.inf

    def review(self, now: float, fault: str, seen_until: float, at_rest: bool) -> None:
        """Updates `hindrance`.

        A pause ends only when nothing from before it is left to be carried out. So the command
        must be `at_rest`, and the reasoner, which has worked through all up to `seen_until`, must
        have noticed the pause and dropped its trajectory.
        """
        cause = STOPPED if self.stopped else NOT_ARMED if not self.armed else fault
        if cause:
            if not self.hindrance or self._began == -math.inf:
                self._began = now
            self.hindrance, self._last_cause = cause, now
        elif (
            at_rest
            and now - self._last_cause >= self._settings.recovery
            and seen_until - self._began >= self._settings.acknowledgement
        ):
            self.hindrance = ""
        elif self.hindrance in (STOPPED, NOT_ARMED):
            self.hindrance = "getting ready"
