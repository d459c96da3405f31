"""The planner node: turns a task into plan steps."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.agent.part import Brief, Handler, Part
from quadrille.language.commands import RefusalError
from quadrille.messages.base import Message
from quadrille.messages.orders import Plan, PlanRequest
from quadrille.tasks.decomposition import decompose


class Planner(Part):
    def __init__(self, brief: Brief) -> None:
        self._site = brief.site

    def handlers(self) -> dict[type[Message], Handler]:
        return {PlanRequest: self._plan}

    def preview(self, text: str) -> tuple[str, ...]:
        """The steps in words, with nothing run. Raises InputError for a refusal."""
        return tuple(map(str, decompose(text, self._site)))

    def _plan(self, now: float, request: PlanRequest) -> Iterator[Message]:
        try:
            yield Plan(request.id, decompose(request.text, self._site))
        except RefusalError as refusal:
            yield Plan(request.id, refusal=str(refusal))
