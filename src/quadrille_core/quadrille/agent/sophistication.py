"""Runs the sophistication rules, which set the control switches of a robot on `auto`."""

from __future__ import annotations

import math

from quadrille.component import RobotContext
from quadrille.messages.base import Decision
from quadrille.messages.body import Camera, Level, Switches
from quadrille.messages.sensing import Vector
from quadrille.motion.settings import skill_settings
from quadrille.rules.lasting import Lasting
from quadrille.rules.library import load_ruleset
from quadrille.rules.vocabularies.sophistication import DRAW_CAMERA, NULL, SET_SWITCHES

MEMORY = 60.0  # s after an event for which the rules run even if nothing else changes


class Sophistication:
    """The runner of the sophistication rules, which set a robot's control switches."""

    def __init__(self, context: RobotContext, radius: float) -> None:
        ruleset = load_ruleset("sophistication", context.rules_dir)
        self._rules = Lasting(ruleset, SET_SWITCHES, context.robot.name)
        self._radius, self._settings = radius, skill_settings()
        self.switches = Switches(Level.KINEMATIC)
        self.camera: Camera | None = None
        self._teams: set[str] = set()
        self.pushed_at = self._seen_at = self._uneven_at = -math.inf
        self._changed_at = -math.inf
        # With no camera on flat ground, the rules wait for these to change.
        self._bands: object = None

    def join(self, team: str, active: bool) -> None:
        self._teams = self._teams | {team} if active else self._teams - {team}

    def choose(
        self, now: float, place: Vector, speed: float, terrain: str, level: Level, gesturing: bool
    ) -> list[Decision]:
        camera = self.camera
        calm = camera is None and terrain == "flat"
        bands = (level, gesturing, bool(self._teams), int(speed * 2)) if calm else None
        recent = (
            now - max(self.pushed_at, self._uneven_at, self._changed_at, self._seen_at) < MEMORY
        )
        if bands and bands == self._bands and not (recent or self._rules.revised):
            return []
        self._bands = bands
        lead = speed * 2 * self._settings.rules_period
        in_sight = camera is not None and in_view(camera, place, self._radius + lead)
        self._seen_at = now if in_sight else self._seen_at
        self._uneven_at = self._uneven_at if terrain == "flat" else now
        decisions = self._rules.run(
            now,
            {
                "watched": camera is not None,
                "in_sight": in_sight,
                "unseen_for": now - self._seen_at,
                "camera_distance": math.dist(camera.position, place) if camera else math.inf,
                "terrain": terrain,
                "flat_for": now - self._uneven_at,
                "since_push": now - self.pushed_at,
                "in_group": bool(self._teams),
                "gesturing": gesturing,
                "speed": speed,
                "level": level.value,
            },
        )
        self._set_switches(now)
        return decisions

    def _set_switches(self, now: float) -> None:
        """Whatever the rules say, it stays a while at a level before it drops to a lower one."""
        actions, old = self._rules.actions, self.switches
        chosen = (
            actions[SET_SWITCHES].arguments["mechanism"] if SET_SWITCHES in actions else old.level
        )
        level = Level.KEYFRAME if chosen == NULL else Level(str(chosen))
        if level is not old.level:
            dropping = level is Level.KEYFRAME or old.level is Level.DYNAMIC
            if dropping and now < self._changed_at + self._settings.least_stay:
                level = old.level
            else:
                self._changed_at = now
        interest = (
            float(actions[DRAW_CAMERA].arguments["interest"]) if DRAW_CAMERA in actions else 0.0
        )
        limbs = chosen != NULL or level is not Level.KEYFRAME
        if (level, limbs, interest) != (old.level, old.limbs, old.interest):
            self.switches = Switches(level, limbs, interest)


def in_view(camera: Camera, place: Vector, radius: float) -> bool:
    """Whether any of a ball is in the camera's cone. Walls hide nothing."""
    distance, depth = math.dist(camera.position, place), math.dist(camera.position, camera.target)
    if distance <= radius or depth == 0:
        return True
    triples = zip(camera.position, camera.target, place, strict=True)
    cosine = (
        sum((target - eye) * (point - eye) for eye, target, point in triples) / distance / depth
    )
    angle = math.acos(min(max(cosine, -1.0), 1.0))
    return angle <= camera.field_of_view / 2 + math.asin(radius / distance)
