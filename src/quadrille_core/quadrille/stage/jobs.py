"""Searches on the stage: each takes the same simulated time, however slow the machine is."""

from __future__ import annotations

from quadrille.agent.message_bus import EARLY
from quadrille.limits import limits
from quadrille.messages.base import CancelJob, Job, Message
from quadrille.world.scenario import Site


class JobQueue:
    """One robot's jobs. A job is worked when it falls due, so a cancelled one costs nothing."""

    def __init__(self, site: Site, delay: float = 0.0) -> None:
        self._site = site
        self._delay = max(limits().rates.job, delay) - EARLY
        self._waiting: dict[str, tuple[float, Job]] = {}

    def take(self, now: float, request: Job | CancelJob) -> None:
        self._waiting.pop(request.key, None)
        if isinstance(request, Job):
            self._waiting[request.key] = (now + self._delay, request)

    def results(self, now: float) -> list[Message]:
        """What the jobs that are due returned, oldest first."""
        if not self._waiting:
            return []
        due = [key for key, (time, _) in self._waiting.items() if time <= now]
        return [self._waiting.pop(key)[1].run(self._site) for key in due]
