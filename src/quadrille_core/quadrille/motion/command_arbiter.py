"""Joins the commands to the body with the trajectory's twist, into one Intent a frame."""

from __future__ import annotations

import math
from collections.abc import Callable

from quadrille.body.model import RobotModel
from quadrille.geometry import STILL, Twist2
from quadrille.messages.base import Message
from quadrille.messages.body import Posture, Skill
from quadrille.messages.motion import Animate, Assume, Ground, Style
from quadrille.motion.figure import Snapshot
from quadrille.motion.gait import PLAIN, TROT, Stride, load_gait
from quadrille.motion.mechanism import ALL_SUPPORT, Intent, Mechanism
from quadrille.motion.mixer import Mixer
from quadrille.motion.processes.rise import Rise
from quadrille.motion.settings import skill_settings

STYLE = "style"  # the source of a style's height
CHANGES = {
    Posture.STANDING: Skill.STAND_UP,
    Posture.SITTING: Skill.SIT,
    Posture.LYING: Skill.LIE_DOWN,
}
GAIT_SKILLS = {skill.value: skill for skill in (Skill.WALK, Skill.TROT, Skill.RUN, Skill.CLIMB)}


class CommandArbiter:
    """Merges the wanted twist, postures, styles and motion processes into one Intent.

    Travel comes first: a posture, a leap or a freed leg waits until the robot has stopped.
    """

    def __init__(self, model: RobotModel) -> None:
        self._model, self._settings = model, skill_settings()
        self.mixer = Mixer(model)
        self.intent = Intent()
        self.reached: tuple[Message, ...] = ()
        self.styled_gait = ""
        self._assume: Assume | None = None
        self._posture = Posture.STANDING  # that the mechanism is told
        self._styles: dict[str, Style] = {}
        self._stride, self._rise = PLAIN, 0.0
        self._gait, self._speeds = TROT, (0.0, math.inf)
        self._stale = False  # whether the next Intent differs even if the twist does not

    def assume(self, command: Assume) -> None:
        self._assume = command

    def style(self, style: Style) -> None:
        self._styles[style.source] = style
        styles, (least, most) = self._styles.values(), self._settings.style_range
        height, *stride = (
            min(most, max(least, math.prod(getattr(style, name) for style in styles)))
            for name in ("height", "timing", "stride", "swing_height")
        )
        self._stride, self._stale = Stride(*stride), True
        self.styled_gait = next((style.gait for style in reversed(styles) if style.gait), "")
        if (rise := (height - 1) * self._model.standing_height) != self._rise:
            self._rise = rise
            processes = (Rise(rise),) if rise else ()
            self.mixer.take(Animate(STYLE, processes, self._settings.style_time))

    def use_gait(self, name: str) -> None:
        """Chooses the gait. Outside that gait's range of speeds, the robot trots."""
        if name != self._gait:
            self._gait, self._speeds = name, load_gait(name, self._model.standing_height).speeds

    def halt(self) -> None:
        """Drops every motion process, and any change of posture that has not begun."""
        self.mixer.clear(keep=STYLE)
        self._assume = None

    def can_travel(self, mechanism: Mechanism) -> bool:
        standing = self._posture is mechanism.posture is Posture.STANDING
        return standing and not self.mixer.anchored

    def step(
        self,
        twist: Twist2,
        ground: Ground | None,
        mechanism: Mechanism,
        figure: Callable[[], Snapshot],
        setting_off: Callable[[], bool],
        period: float,
    ) -> Intent:
        mixer, last = self.mixer, self.intent
        if mixer.active or self._assume is not None or self._posture is not Posture.STANDING:
            self._obey(twist, mechanism, figure, setting_off, period)
        gait = self._gait if self._gait == TROT else self._gait_at(twist.speed)
        if self._stale or twist is not last.twist or ground is not last.ground or gait != last.gait:
            time = self._assume.duration if self._assume else None
            self._stale = False
            self.intent = Intent(
                twist,
                gait,
                self._stride,
                mixer.trunk,
                self._posture,
                time,
                mixer.limbs,
                mixer.hop,
                ground,
            )
        return self.intent

    def skill(self, mechanism: Mechanism) -> Skill:
        if not mechanism.clock.running:
            if mechanism.fallen:
                return Skill.GET_UP
            if self._posture is not mechanism.posture:
                return CHANGES[self._posture]
            return Skill.HOP if self.mixer.leaping else Skill.REST
        (forward, left, turning), least = self.intent.twist, self._settings.least_speed
        gait = GAIT_SKILLS.get(self.intent.gait, Skill.TROT)
        if forward > max(abs(left), least):
            curving = gait is Skill.RUN and abs(turning) > least
            return Skill.TURN_RUNNING if curving else gait
        if max(abs(left), -forward) > least:
            return Skill.SIDE_STEP if abs(left) > -forward else Skill.BACK_UP
        return Skill.TURN_IN_PLACE if abs(turning) > least else Skill.STOP

    def _gait_at(self, speed: float) -> str:
        least, most = self._speeds
        slack = 0.0 if self.intent.gait == self._gait else self._settings.least_speed
        inside = speed <= most - slack and (not least or speed >= least + slack)
        return self._gait if inside else TROT

    def _obey(
        self,
        twist: Twist2,
        mechanism: Mechanism,
        figure: Callable[[], Snapshot],
        setting_off: Callable[[], bool],
        period: float,
    ) -> None:
        mixer = self.mixer
        travelling = twist != STILL or (not mixer.anchored and setting_off())
        if travelling and self._posture is not Posture.STANDING:
            self._assume, self._posture, self._stale = None, Posture.STANDING, True
        still = not (travelling or mechanism.clock.running) and mechanism.ready
        wanted = self._assume.posture if self._assume else self._posture
        if wanted is not self._posture and still and mixer.limbs is ALL_SUPPORT and not mixer.hop:
            self._posture, self._stale = wanted, True
        mixer.active |= self._posture is not mechanism.posture
        in_posture = wanted is self._posture is mechanism.posture
        if mixer.active:
            # A step to keep its balance does not make it put a freed leg down.
            still = (still or mixer.anchored) and in_posture and not mechanism.fallen
            mixer.step(figure(), mechanism.free, self._posture, still, period)
            self._stale = True
        assumed = (self._assume,) if self._assume and in_posture else ()
        self.reached = (*mixer.reached, *assumed)
