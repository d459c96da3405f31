"""Runs the people ruleset on those whom the robot sees, and keeps what it asks for."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from quadrille.agent.message_bus import EARLY
from quadrille.agent.traffic.peer_table import OwnState
from quadrille.agent.traffic.trajectory_manager import TrajectoryManager
from quadrille.component import RobotContext
from quadrille.geometry import Array
from quadrille.messages.base import Decision, FactValue
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.clearance import Clearance
from quadrille.navigation.outlines import outline_gaps
from quadrille.navigation.people_tracker import PeopleTracker, TrackedBody
from quadrille.navigation.person_strips import Strip, strip_of
from quadrille.navigation.separation import Limit, corner_speed
from quadrille.navigation.settings import settings
from quadrille.rules.library import load_ruleset
from quadrille.rules.ruleset import Firing
from quadrille.rules.vocabularies import people as words

SOURCE = "people"
PERIOD = 0.24  # s between runs of the ruleset on people
CORNER_PERIOD = 5.0  # s between runs on corners, while nobody is seen
LONGEST_QUIET = 1e6  # s: the `quiet` of a robot that has never seen anyone
REPEAT = 5.0  # s without firing, after which a rule's firing is recorded again
LINGER = 1.0  # s after its last firing for which a rule counts as in force
HELD_UP = 0.2  # m: one who stands this near the robot is waiting for it to move
BRUSHING = 0.04  # m beside a strip within which a robot halts its owner
IN_STRIP = 0.3  # m beside a strip within which a robot is in the way
STANDING = 1.0  # s without motion after which routes go round someone
STRIDE = 2  # rows of the trajectory between the moments that are compared


@dataclass
class Encounter:
    """How one person stands to the robot, and what the rules ask for."""

    body: TrackedBody
    gap: float = math.inf
    strip: Strip | None = None
    standing: bool = False
    heeded: bool = False  # they have been near enough for routes to go round them
    awaited: bool = False  # the robot has left their strip, and they have yet to pass
    hindering: bool = False  # they have held it up, so routes leave it room to turn
    steps_aside: bool = False
    berth: float = 0.0
    wait_rule: str = ""  # by which the robot last waited for them
    facts: dict[str, FactValue] | None = None


class PeopleRules:
    """The runner of rules/people.rules."""

    def __init__(
        self, context: RobotContext, me: OwnState, tracker: PeopleTracker, walls: Clearance
    ) -> None:
        self._me, self._tracker, self._walls = me, tracker, walls
        self._rules, self._settings = load_ruleset(SOURCE, context.rules_dir), settings().people
        self.encounters: dict[int, Encounter] = {}
        self._speed = math.inf
        self._stop: tuple[int, int, TrackedBody] | None = None  # trajectory, row, and for whom
        self._corner: Firing | None = None
        self._least = math.inf  # m/s below which the robot does not slow for a corner
        self._due = self._corner_due = -math.inf
        self._fired: dict[tuple[str, int], float] = {}

    def review(
        self, now: float, path: TrajectoryManager, idle: bool, able: bool
    ) -> Iterator[Decision]:
        """Judges each person afresh, if that is due. `able` is whether the robot may step aside."""
        people = self._tracker.people
        if now >= self._corner_due or (people and not self.encounters):
            self._judge_corners(now, idle)
        if not (people or self.encounters) or now < self._due:
            return
        self._due, self._speed, self._stop = now + PERIOD - EARLY, math.inf, None
        self.encounters = {b.id: self.encounters.get(b.id) or Encounter(b) for b in people}
        self._fired = {key: time for key, time in self._fired.items() if now - time < REPEAT}
        for encounter in self.encounters.values():
            yield from self._judge(now, encounter, path, idle, able)

    def limit(
        self, now: float, path: TrajectoryManager, routed: bool
    ) -> tuple[Limit, list[Decision]]:
        """What the rules allow of the trajectory, and any new decision to slow for a corner."""
        speed, decisions = self._speed, []
        if routed and self._corner and self._me.speed > self._least and not path.finished:
            way = (path.trajectory, path.row, self._me.footprint, self._me.speed)
            cap = max(corner_speed(self._walls, *way), self._least)
            if cap < min(speed, path.speed()) and self._is_news(now, self._corner.rule, 0):
                decisions.append(self._corner.decision(now, self._me.name))
            speed = min(speed, cap if cap < self._me.speed else math.inf)
        if self._stop is not None and self._stop[0] == path.course:
            return Limit(self._stop[1], speed, self._stop[2]), decisions
        return Limit(speed=speed), decisions

    def patience(self, encounter: Encounter) -> float:
        """For how long an order would wait, if they stood in its only way."""
        waits = (a for f in self._if_blocking(encounter) for a in f.actions if a.name == words.WAIT)
        return max((float(action.arguments["patience"]) for action in waits), default=0.0)

    def waiting(self, now: float, encounter: Encounter) -> Iterator[Decision]:
        """The decisions to wait for one who does stand in the only way."""
        for firing in self._if_blocking(encounter):
            if any(action.name == words.WAIT for action in firing.actions):
                encounter.wait_rule = firing.rule
                yield self._decision(now, firing, encounter.body)

    def in_force(self, now: float, barred: bool) -> set[str]:
        """The rules that are slowing, stopping or moving the robot. Any thread may ask."""
        rules = {rule for (rule, _), time in self._fired.copy().items() if now - time <= LINGER}
        return rules | {e.wait_rule for e in self.encounters.values() if barred and e.wait_rule}

    def _if_blocking(self, encounter: Encounter) -> list[Firing]:
        return self._rules.run({**encounter.facts, "blocking": True}) if encounter.facts else []

    def _facts(self, now: float, kind: str, idle: bool) -> dict[str, FactValue]:
        quiet = round(min(now - self._tracker.last_seen, LONGEST_QUIET), 1)
        flags = dict.fromkeys(("oncoming", "crossing", "blocking"), False)
        return {"kind": kind, "distance": 0.0, "speed": 0.0, "quiet": quiet, "idle": idle, **flags}

    def _judge_corners(self, now: float, idle: bool) -> None:
        self._corner_due, self._corner, self._least = now + CORNER_PERIOD, None, math.inf
        for firing in self._rules.run(self._facts(now, "corner", idle)):
            for action in (action for action in firing.actions if action.name == words.TAKE_CARE):
                if (least := float(action.arguments["least"])) < self._least:
                    self._corner, self._least = firing, least

    def _judge(
        self, now: float, encounter: Encounter, path: TrajectoryManager, idle: bool, able: bool
    ) -> Iterator[Decision]:
        body, footprint = encounter.body, self._me.footprint
        here = np.array([path.estimate.map_from_trunk])
        encounter.gap = gap = float(outline_gaps(here, (*footprint,), body.points)[0])
        encounter.standing = now - body.walked > STANDING
        encounter.heeded |= gap < self._settings.heeded
        oncoming, stop_row = self._meeting(encounter, path, here)
        encounter.facts = self._facts(now, body.kind, idle) | {
            "distance": round(gap, 2),
            "speed": round(abs(body.velocity), 2),
            "oncoming": oncoming,
            "crossing": stop_row is not None,
        }
        encounter.steps_aside, encounter.berth = False, 0.0
        for firing in self._rules.run(encounter.facts):
            matters = False
            for action in firing.actions:
                if action.name == words.SLOW_DOWN:
                    speed = max(float(action.arguments["speed"]), self._settings.creep_speed)
                    self._speed, matters = min(self._speed, speed), matters or not path.finished
                elif action.name == words.KEEP_CLEAR:
                    encounter.berth = max(encounter.berth, float(action.arguments["berth"]))
                elif action.name == words.STEP_ASIDE and able and encounter.strip is not None:
                    encounter.steps_aside = matters = True
                elif action.name == words.GIVE_WAY and stop_row is not None:
                    matters = True
                    if self._stop is None or stop_row < self._stop[1]:
                        self._stop = (path.course, stop_row, body)
            if matters and self._is_news(now, firing.rule, body.id):
                yield self._decision(now, firing, body)

    def _meeting(
        self, encounter: Encounter, path: TrajectoryManager, here: Array
    ) -> tuple[bool, int | None]:
        """Whether they come at the robot, or else the row at which to stop and let them pass."""
        body, footprint, held_up = encounter.body, self._me.footprint, encounter.gap < HELD_UP
        if held_up and encounter.standing:
            encounter.strip = self._wanted_strip(body, here)
            return True, None
        if encounter.standing:
            encounter.strip, encounter.awaited = None, False
            return False, None
        encounter.strip = strip = strip_of(body, body.heading, self._walls)
        steps = np.arange(0, round(self._settings.horizon / SAMPLE_TIME), STRIDE)
        times = steps.astype(np.float64) * SAMPLE_TIME
        stays = bool(path.blocker) and path.hindrance is not body
        rows = np.minimum(path.row + steps * (not stays), path.trajectory.last)
        ahead, beside = strip.offsets(path.trajectory.poses[rows], footprint)
        encounter.awaited &= bool(ahead[0] > -strip.depth and beside[0] < math.inf)
        inside = (beside < IN_STRIP) & (ahead > -strip.depth)
        if held_up and inside[0] and ahead[0] > 0:
            return True, None
        meets = inside & strip.passes(ahead, times, footprint.radius + IN_STRIP)
        if not meets.any() or (beside[0] < IN_STRIP and ahead[0] <= 0):
            return False, None
        committed = int(rows.searchsorted(path.committed_row(0.0))) * (path.speed() > 0.2)
        if inside[: committed + 1].any():
            return True, None
        near = (beside < max(encounter.berth, IN_STRIP)) & (ahead > -strip.depth)
        return False, int(rows[max(int(near.argmax()) - 1, 0)])

    def _wanted_strip(self, body: TrackedBody, here: Array) -> Strip:
        """Of one who waits for the robot: as before if it is in that, or else straight at it."""
        if body.heading:
            strip = strip_of(body, body.heading, self._walls)
            ahead, beside = strip.offsets(here, self._me.footprint)
            if ahead[0] > -strip.half_width and beside[0] < BRUSHING:
                return strip
        to_robot = complex(here[0, 0], here[0, 1]) - body.centre
        return strip_of(body, to_robot / abs(to_robot), self._walls)

    def _is_news(self, now: float, rule: str, about: int) -> bool:
        last, self._fired[rule, about] = self._fired.get((rule, about), -math.inf), now
        return now - last >= REPEAT

    def _decision(self, now: float, firing: Firing, body: TrackedBody) -> Decision:
        decision = firing.decision(now, self._me.name)
        return replace(decision, facts={**decision.facts, "who": body.words})
