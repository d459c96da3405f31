"""Gives locomotion a robot's combined pose, as motion processes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, ease
from quadrille.language.cybele.poses import HEAD, LEGS, LIGHT, TRUNK
from quadrille.language.cybele.score import Cue
from quadrille.messages.base import Message
from quadrille.messages.body import Posture
from quadrille.messages.motion import Animate, Assume
from quadrille.motion.postures import posture_offset
from quadrille.motion.process import MotionProcess
from quadrille.motion.processes.bend import Bend
from quadrille.motion.processes.jump import Jump
from quadrille.motion.processes.lean import Lean
from quadrille.motion.processes.shine import Shine
from quadrille.motion.processes.turn import Turn
from quadrille.motion.settings import skill_settings

SOURCE, JUMPING = "script", "script jump"
POSTURES = {"sit": Posture.SITTING, "lie": Posture.LYING}
NOTHING = 1e-6
RELEASE = 0.8  # s in which what a script has left of a pose is let go


class Gestures:
    """Turns a script's mixed pose into postures and motion processes for locomotion."""

    def __init__(self, model: RobotModel) -> None:
        self._model = model
        self._before = self._posture = Posture.STANDING
        self._changing = (0.0, 1.0)  # from when, and for how long
        self._sent: list[MotionProcess] = []
        self._jump: tuple[Cue, int] | None = None

    @property
    def frees_a_leg(self) -> bool:
        return any(process.frees for process in self._sent)

    def begin(self, cue: Cue) -> Iterator[Message]:
        """Starts a cue's change of posture, by a skill that knows how the body meets the floor."""
        posture = POSTURES.get(cue.motion.reaches, Posture.STANDING)
        if cue.motion.reaches and posture is not self._posture:
            self._before, self._posture = self._posture, posture
            self._changing = (cue.start, max(cue.end - cue.start, NOTHING))
            yield Assume(posture, cue.end - cue.start)

    def show(self, time: float, row: Array, cues: Sequence[Cue]) -> Iterator[Message]:
        """Sends a pose. `cues` are those being played, and any whose legs may be made ready."""
        processes = self._processes(time, row, cues)
        if processes != self._sent:
            self._sent = processes
            yield Animate(SOURCE, processes)
        jump = next((cue for cue in cues if cue.motion.jumps and cue.start <= time), None)
        count = 0
        if jump is not None:
            count = int(jump.motion.jumps * (time - jump.start) / (jump.end - jump.start))
        if (wanted := None if jump is None else (jump, count)) != self._jump:
            self._jump = wanted
            yield Animate(f"{JUMPING} {1 - count % 2}")
            yield Animate(f"{JUMPING} {count % 2}", [Jump(jump.motion.height)] if jump else [])

    def release(self) -> list[Message]:
        return [Animate(SOURCE, (), RELEASE), *(Animate(f"{JUMPING} {turn}") for turn in (0, 1))]

    def _processes(self, time: float, row: Array, cues: Sequence[Cue]) -> list[MotionProcess]:
        before, after = (
            np.array(posture_offset(self._model, p)) for p in (self._before, self._posture)
        )
        share = ease((time - self._changing[0]) / self._changing[1])
        lean = row[TRUNK] - before - share * (after - before)
        processes: list[MotionProcess] = []
        for kind, values in ((Lean, lean), (Turn, row[HEAD]), (Shine, row[LIGHT : LIGHT + 1])):
            processes += [kind(*values.tolist())] if np.abs(values).max() > NOTHING else []
        legs, standing = row[LEGS].reshape(4, 4), self._model.standing_pose.reshape(4, 3)
        lifted = np.flatnonzero(legs[:, 0] > NOTHING).tolist()
        for leg in lifted or _soon_lifted(time, cues):
            share, turns = legs[leg, 0], legs[leg, 1:]
            hip, thigh, calf = (standing[leg] + turns / max(share, NOTHING)).tolist()
            processes.append(Bend(leg, (hip, thigh, calf), float(share)))
        return processes


def _soon_lifted(time: float, cues: Sequence[Cue]) -> list[int]:
    """A leg is freed early, so that the weight is off it by the time that it is to move."""
    soon = time + skill_settings().shift_time + skill_settings().lift_time
    for cue in cues:
        if cue.start < soon and cue.motion.mask[LEGS].any():
            age = min((soon - cue.start) * cue.placing.speed, cue.motion.duration)
            shares = cue.motion.curve(np.array([age]))[0, LEGS][::4]
            if shares.max() > NOTHING:
                return [int(leg) for leg in np.flatnonzero(shares > NOTHING)]
    return []
