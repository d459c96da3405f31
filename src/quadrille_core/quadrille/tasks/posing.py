"""The routines that move the body where it stands: postures, hops and raised legs."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TypeVar

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import load_model
from quadrille.messages.base import Message
from quadrille.messages.body import Posture
from quadrille.messages.motion import Animate, Assume
from quadrille.messages.orders import PlanStep, Raised
from quadrille.motion.processes.jump import Jump
from quadrille.motion.processes.swing import Swing
from quadrille.motion.settings import skill_settings
from quadrille.tasks.routine import Routine
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import RaiseLegs, Spring, TakePosture

StepT = TypeVar("StepT", bound=PlanStep)
HOPPING, RAISING = "hop order", "raise order"  # sources of motion processes


class _Commanding(Routine[StepT]):
    """It gives locomotion one command, and is done when that has taken full effect."""

    holds_ground = True

    def command(self) -> Message:
        raise NotImplementedError

    def has_taken_effect(self) -> bool:
        return any(command is self._command for command in self.context.estimate.reached)

    def start(self, now: float) -> Iterator[Message]:
        self._command = self.command()
        self._deadline = now + executor_settings().body.patience / getattr(self.step, "speed", 1.0)
        yield self._command

    def tick(self, now: float) -> Iterator[Message]:
        self.done = self.has_taken_effect()
        if not self.done and now > self._deadline:
            self.failure = f'its body did not manage to "{self.step}"'
            yield from self.cancel()


class Poser(_Commanding[TakePosture]):
    """Makes the robot stand, sit or lie."""

    def command(self) -> Message:
        posture, settings = self.step.posture, skill_settings()
        usual = settings.lying.time if posture is Posture.LYING else settings.sitting.time
        return Assume(posture, None if self.step.speed == 1 else usual / self.step.speed)


class Hopper(_Commanding[Spring]):
    """Makes the robot hop once."""

    def command(self) -> Message:
        return Animate(HOPPING, (Jump(self.step.height),))

    def tick(self, now: float) -> Iterator[Message]:
        yield from super().tick(now)
        if self.done:
            yield from self.cancel()

    def cancel(self) -> Iterator[Message]:
        yield Animate(HOPPING)


class LegRaiser(_Commanding[RaiseLegs]):
    """Raises the step's legs, and lowers the others."""

    def command(self) -> Message:
        model, settings = load_model(self.context.robot.model), executor_settings().body
        out, up = (share * model.standing_height for share in settings.raised_foot)
        swings = []
        for leg in map(LEG_NAMES.index, self.step.legs):
            x, y, z = model.standing_feet[leg].tolist()
            swings.append(Swing(leg, (x + math.copysign(out, x), y, z + up)))
        return Animate(RAISING, swings, settings.raise_time / self.step.speed)

    def has_taken_effect(self) -> bool:
        if self.step.legs:
            return super().has_taken_effect()
        return all(self.context.estimate.body().support)

    def start(self, now: float) -> Iterator[Message]:
        yield from super().start(now)
        yield Raised(self.step.legs)

    def cancel(self) -> Iterator[Message]:
        yield from (Animate(RAISING), Raised())
