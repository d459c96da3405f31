"""The plugin of the handling steps, which hands each to the SkillRunner."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import ClassVar

from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.registry import Plugin
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.scripts import SCRIPTS
from quadrille.tasks.handling.skill_runner import RunSkill, SkillResult, SkillRunner
from quadrille.tasks.handling.steps import AwaitLoad
from quadrille.tasks.routine import Routine


class SkillRoutine(Routine[PlanStep]):
    """Hands a handling step to the SkillRunner, and ends with its result."""

    hears: ClassVar[tuple[type[Message], ...]] = (SkillResult,)
    _request = 0

    def start(self, now: float) -> Iterator[Message]:
        self._request = next(self.context.request_ids)
        yield RunSkill(self._request, self.step, self.context.order.priority)

    def hear(self, now: float, message: Message) -> Iterable[Message]:
        if isinstance(message, SkillResult) and message.id == self._request:
            self.failure, self.final = message.failure, message.final
            self.done = not self.failure
        return ()

    def cancel(self) -> Iterator[Message]:
        yield RunSkill(self._request)


PLUGIN = Plugin(
    routines={step: SkillRoutine for step in SCRIPTS if step is not AwaitLoad},
    watched=(Scene,),
    components=(SkillRunner,),
)
