"""The trajectory generator: from a foot's sequence of goals to the postures that meet them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quadrille.geometry import Array
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.limb_planning.problem import limb_planner_settings
from quadrille.spatial import pose_at, to_child
from quadrille.tasks.handling.arm import Arm, Burden, packed
from quadrille.tasks.handling.detours import planned_ways
from quadrille.tasks.handling.objectives import Terms, survey
from quadrille.tasks.handling.postures import discomfort, follow, relax, solve_posture, ways_to
from quadrille.tasks.handling.settings import handling_settings
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import Thing

CHECK_STEP = 0.03  # rad, or a third as many metres, between the postures that are checked
SCALE = np.array([3.0, 3.0, 3.0, 1.0, 1.0, 1.0, 1.0, 1.0])
LONGEST_JUMP = 0.9  # rad between two postures of a straight stroke
RELAXATIONS = 3
DRAWN_IN = (0.0, 0.25, 0.06)  # forward, inward and up, in lengths of the limb


class OutOfReachError(Exception):
    """A limb cannot do what is asked. The message is the reason, for the operator."""


@dataclass(frozen=True, eq=False)
class LimbGoal:
    """A line for the foot's centre to follow, and what happens at its end."""

    points: Array  # (n, 3), map frame; none for the foot's own place, just off the ground
    free: bool = True  # whether the first point may be reached by any way, or only straight
    on_trunk: bool = False  # the points are in the trunk's frame instead
    burden: Burden | None = None
    touches: tuple[str, ...] = ()  # things from which no clearance is kept
    ignores: tuple[str, ...] = ()  # things that move with the foot
    over: float | None = None  # the height of a surface that it works on, and may come down to
    grip: bool | None = None  # to close or open the gripper at the end
    brisk: bool = False  # at the speed of free space throughout
    nearest: bool = False  # a last point that is out of reach is projected
    then: Burden | None = None  # what the gripper holds afterwards
    leaves: Thing | None = None  # what it lets go, where that will then be
    rate: float = 1.0  # times the usual speed along the line


HOME = np.zeros((0, 3))


@dataclass(frozen=True, eq=False)
class LimbMove:
    """The postures that meet one LimbGoal."""

    stage: LimbGoal
    transit: Array  # (n, 8): intermediate goals, which overlap in time
    stroke: Array  # (n, 8), from the transit's last
    planner: str = ""  # the limb planner that found the transit, if one did


@dataclass(frozen=True, eq=False)
class Workspace:
    """All that a limb has to keep clear of."""

    boxes: tuple[tuple[str, Cuboid], ...]  # by the name of what they belong to, map frame
    tray: tuple[tuple[str, Cuboid], ...] = ()  # what lies on its own tray, trunk frame
    seat: tuple[float, ...] | None = None  # the trunk's offset, if the robot sits
    peers: tuple[Cuboid, ...] = ()  # those of the boxes that are a partner's
    loose: frozenset[str] = frozenset()  # things that were located, and that a brush will not harm


class LimbTrajectoryGenerator:
    """Turns sequences of LimbGoals into postures, for one arm at one stance."""

    def __init__(
        self, arm: Arm, map_from_stance: Array, workspace: Workspace, thorough: bool = False
    ) -> None:
        """Only if it is `thorough` does it seek a wide berth, or turn to the limb planner."""
        self._thorough = thorough
        self.arm, self._map_from_stance, self._workspace = arm, map_from_stance, workspace
        stance_from_map = np.linalg.inv(map_from_stance).astype(np.float64)
        boxes = ((name, box.seen_from(stance_from_map)) for name, box in workspace.boxes)
        reach = arm.length + arm.model.footprint.radius
        self._boxes = [(name, box) for name, box in boxes if box.distance(np.zeros(3)) < reach]
        self._settings = handling_settings()

    def terms(self, stage: LimbGoal, berth: float = 0.0) -> Terms:
        """A goal's constraints. `berth` is more clearance, from all that it does not touch."""
        scene = packed(
            (box, margin and margin + berth)
            for named in self._boxes
            for box, margin in self._margins(stage, *named)
        )
        tray = [box for name, box in self._workspace.tray if name not in stage.ignores]
        return self.arm.terms(scene, stage.burden, self._workspace.seat, tray)

    def _margins(self, stage: LimbGoal, name: str, box: Cuboid) -> Iterator[tuple[Cuboid, float]]:
        """The surface that is worked on needs clearance at its sides, but none on top."""
        clearance = self._settings.posture.clearance
        if name in stage.ignores:
            return
        if name in self._workspace.loose:
            clearance = self._settings.posture.own_clearance
        top = box.top + self._map_from_stance[2, 3]
        worked_on = stage.over is not None and abs(top - stage.over) < clearance / 2
        if name in stage.touches or worked_on:
            yield box, 0.0
        if name not in stage.touches:
            yield box.seen_from(pose_at((0, 0, -1.5 * clearance * worked_on))), clearance

    def home(self) -> Array:
        """The posture with the weight on the other three legs, and the foot just off the ground."""
        foot = self.arm.model.standing_feet[self.arm.leg] + (0, 0, self._settings.reach.raised)
        terms = self.arm.terms(packed(()), seat=self._workspace.seat)
        return follow(self.arm, terms, self.arm.rest, foot).posture

    def discomfort(self, moves: Sequence[LimbMove]) -> float:
        return max(discomfort(self.arm, move.stroke[-1]) for move in moves)

    def solve(self, chart: Sequence[LimbGoal], start: Array | None = None) -> list[LimbMove]:
        """A move for each goal, from `start` or from home. Raises OutOfReachError."""
        posture, moves = self.home() if start is None else start, []
        for stage in chart:
            moves.append(self._solve(stage, posture))
            self._check_strength(moves[-1])
            posture = moves[-1].stroke[-1]
        return moves

    def _points(self, stage: LimbGoal) -> Array:
        return stage.points if stage.on_trunk else to_child(self._map_from_stance, stage.points)

    def _solve(self, stage: LimbGoal, start: Array) -> LimbMove:
        terms, points = self.terms(stage), self._points(stage)
        if not stage.free:
            foot = survey(terms, start[None])[0, 3 * stage.on_trunk :][:3]
            stroke = self._track(terms, start, np.array([foot, *points]), stage)
            if stroke is None:
                raise OutOfReachError(self._why(stage, points[-1]))
            return LimbMove(stage, start[None], stroke)
        strokes = list(self._strokes(stage, terms, start))
        if not strokes:
            raise OutOfReachError(self._why(stage, points[-1]))
        may_brush = self._thorough and stage.burden is not None
        for brush in (0.0, self._settings.posture.brush)[: 1 + may_brush]:
            if move := self._lead_into(strokes, stage, terms._replace(brush=brush), start):
                return move
        raise OutOfReachError("the limb has no clear way there")

    def _lead_into(
        self, strokes: Sequence[Array], stage: LimbGoal, terms: Terms, start: Array
    ) -> LimbMove | None:
        planner_first = self._thorough and limb_planner_settings().plans_first
        if planner_first and (move := self._planned(stage, terms, start, strokes[0])):
            return move
        if self._thorough and (move := self._roomily(stage, terms, start, strokes[0])):
            return move
        for stroke in strokes:
            if (transit := self._transit(terms, start, stroke[0])) is not None:
                return LimbMove(stage, transit, stroke)
        for stroke in strokes if self._thorough else ():
            if (move := self._by_way_of_home(stage, terms, start, stroke)) is not None:
                return move
            tried = planner_first and stroke is strokes[0]
            if not tried and (move := self._planned(stage, terms, start, stroke)):
                return move
        return None

    def _planned(
        self, stage: LimbGoal, terms: Terms, start: Array, stroke: Array
    ) -> LimbMove | None:
        """By the limb planner: to the last step of a straight stroke, or else to its start."""
        last_step = max(len(stroke) - 2, 0) * (len(stage.points) <= 2)
        for join in sorted({last_step, 0}, reverse=True):
            for way, planner in planned_ways(self.arm, terms, start, stroke[join]):
                if (transit := self._eased(terms, way, tries=RELAXATIONS + 1)) is not None:
                    return LimbMove(stage, transit, stroke[join:], planner)
        return None

    def _roomily(
        self, stage: LimbGoal, terms: Terms, start: Array, stroke: Array
    ) -> LimbMove | None:
        """A move that skims nothing, even its work, since real legs stray from a path."""
        for berth in self._settings.posture.berths:
            roomy = self.terms(replace(stage, over=None), berth)._replace(brush=terms.brush)
            for before, after in ((0, 0), (0, 1), (1, 0)):
                first = self._drawn_in(roomy, start) if before else start
                last = self._drawn_in(roomy, stroke[0]) if after else stroke[0]
                if (middle := self._transit(roomy, first, last, lenient=True)) is not None:
                    transit = np.array([*[start] * before, *middle, *[stroke[0]] * after])
                    path = overlapped(transit)
                    if self._is_clear(roomy, path, lenient=True) and self._is_clear(terms, path):
                        return LimbMove(stage, transit, stroke)
        return None

    def _drawn_in(self, terms: Terms, posture: Array) -> Array:
        """With the foot nearer the trunk, and so off the edge of what it was over."""
        inward = self.arm.length * np.multiply(DRAWN_IN, (1, -self.arm.side, 1))
        foot = survey(terms, posture[None])[0, :3]
        return follow(self.arm, terms, posture, foot + inward).posture

    def _by_way_of_home(
        self, stage: LimbGoal, terms: Terms, start: Array, stroke: Array
    ) -> LimbMove | None:
        """A move through the foot's home, which is likely: the stance was chosen from there."""
        home = relax(terms, self.home())
        back, out = self._transit(terms, start, home), self._transit(terms, home, stroke[0])
        if back is None or out is None:
            return None
        return LimbMove(stage, back, np.concatenate([overlapped(out), stroke[1:]]))

    def _strokes(self, stage: LimbGoal, terms: Terms, start: Array) -> Iterator[Array]:
        """The ways along a goal's line, each worked back from a posture at its end."""
        if not len(stage.points):
            yield self.home()[None]
            return
        points, overhead = self._points(stage), self.arm.is_overhead(start[5:])
        ways = ways_to(self.arm, terms, points[-1], stage.on_trunk)
        ways.sort(key=lambda w: w.discomfort + (self.arm.is_overhead(w.posture[5:]) != overhead))
        for way in ways:
            if way.met or (stage.nearest and way.allowed):
                back = self._track(terms, way.posture, np.array([way.foot, *points[-2::-1]]), stage)
                if back is not None:
                    yield back[::-1]

    def _track(self, terms: Terms, start: Array, points: Array, stage: LimbGoal) -> Array | None:
        """Postures that keep the foot on a line, which starts where the foot is."""
        postures = [start]
        for first, last in itertools.pairwise(points):
            count = math.ceil(math.dist(first, last) / self._settings.reach.step)
            for point in np.linspace(first, last, count + 1)[1:]:
                found = follow(self.arm, terms, postures[-1], point, stage.on_trunk)
                if not found.met or np.abs(found.posture - postures[-1]).max() > LONGEST_JUMP:
                    return np.array(postures) if stage.nearest and not stage.free else None
                postures.append(found.posture)
        return np.array(postures)

    def _transit(
        self, terms: Terms, start: Array, end: Array, lenient: bool = False
    ) -> Array | None:
        """Straight if that is clear, or else through intermediate goals."""
        for goals in self._intermediate_goals(terms, start, end):
            path = np.array([start, *goals, end])
            if (eased := self._eased(terms, path, lenient)) is not None:
                return eased
        return None

    def _eased(
        self, terms: Terms, path: Array, lenient: bool = False, tries: int = RELAXATIONS
    ) -> Array | None:
        """The path if it is clear, or else with more goals, each moved off what it is too near."""
        for _ in range(tries):
            if self._is_clear(terms, overlapped(path), lenient):
                return path
            halved = np.repeat(path, 2, axis=0)
            middles = (halved[1:] + halved[:-1])[1:-1] / 2
            path = np.array([path[0], *(relax(terms, middle) for middle in middles), path[-1]])
        return None

    def _intermediate_goals(self, terms: Terms, start: Array, end: Array) -> Iterator[list[Array]]:
        """Over an obstacle, or round it. To swing over the top, behind the shoulder."""
        arm, (first, last) = self.arm, survey(terms, np.array([start, end]))[:, :3]
        if arm.is_overhead(start[5:]) != arm.is_overhead(end[5:]):
            rising = not arm.is_overhead(start[5:])
            for goals in self._over_the_top(terms, *((start, end) if rising else (end, start))):
                yield goals if rising else goals[::-1]
            return
        yield []
        for rise, out in ((0.0, 0.0), (0.12, 0.0), (0.3, 0.0), (0.12, 0.2), (0.0, -0.1)):
            height = max(first[2], last[2]) + rise * arm.length
            aside = out * arm.side * arm.length
            ends = ((start, *first[:2]), (end, *last[:2]))
            yield [
                follow(arm, terms, p, np.array([x, y + aside, height])).posture for p, x, y in ends
            ]

    def _over_the_top(self, terms: Terms, low: Array, high: Array) -> Iterator[list[Array]]:
        """The foot is drawn in under the shoulder, and goes up behind it."""
        arm, trunk = self.arm, (low[:5] + high[:5]) / 2
        foot = (survey(terms, low[None])[0, 3:6] - arm.limb.shoulder) / arm.length
        for back, rise in itertools.product((0.45, 0.36), (0.0, 0.12, -0.3)):
            behind = np.array([-back, 0.0, min(foot[2] + rise, -0.2)])
            way = np.r_[np.linspace(foot, behind, 5)[1:], [(-back, 0, 0), (-back, 0, 0.33)]]
            way[0][2] += rise
            goals, posture = [], low
            for point in arm.limb.shoulder + arm.length * way:
                near = np.r_[(posture[:5] + trunk) / 2, posture[5:]]
                goals.append(posture := follow(arm, terms, near, point, True).posture)
            yield goals

    def _is_clear(self, terms: Terms, path: Array, lenient: bool = False) -> bool:
        """A limb that starts too near something may leave it, but come no nearer.

        If `lenient`, the same holds of its end. The robot's own body and the scene count apart.
        """
        postures, nothing = densely(path), terms.scene[:0]
        outer = terms._replace(own=nothing, edges=terms.edges[:0])
        for part in (terms._replace(scene=nothing), outer):
            breaches = survey(part, postures)[:, 6]
            given = max(breaches[0], breaches[-1] * lenient)
            if breaches.max() > max(self._settings.posture.slack, given + 1e-3):
                return False
        return True

    def _check_strength(self, move: LimbMove) -> None:
        if (burden := move.stage.burden) is None:
            return
        limits = self.arm.model.effort_limits[self.arm.joints] * self._settings.posture.strength
        for posture in (*move.transit, *move.stroke):
            if (np.abs(self.arm.jacobian(posture[5:])[2]) * burden.mass * GRAVITY > limits).any():
                raise OutOfReachError(f"{burden.mass:.2g} kg is too heavy at that reach")

    def _why(self, stage: LimbGoal, point: Array) -> str:
        bare = self.arm.terms(packed(()), stage.burden, self._workspace.seat)
        free = solve_posture(self.arm, bare, point, stage.on_trunk)
        if stage.burden is not None and not free.met:
            weightless = self.arm.terms(
                packed(()), replace(stage.burden, mass=0.0), self._workspace.seat
            )
            if solve_posture(self.arm, weightless, point, stage.on_trunk).met:
                return f"{stage.burden.mass:.2g} kg is too heavy to balance at that reach"
        if not free.met:
            return f"it is {max(free.miss, 0.01):.2f} m beyond the limb's reach"
        names = dict.fromkeys(name for name, _ in self._boxes if name not in stage.ignores)

        def breach(name: str) -> float:
            boxes = packed(
                (b, self._settings.posture.clearance) for n, b in self._boxes if n == name
            )
            return float(survey(bare._replace(scene=boxes), free.posture[None])[0, 6])

        worst = max((name for name in names if name not in stage.touches), key=breach, default="")
        return f"{worst} is in the limb's way" if worst else "the limb has no clear way there"


def bell(share: Array) -> Array:
    """The share of a move that is made in that share of its time: its speed is a bell curve."""
    share = np.clip(share, 0.0, 1.0)
    return np.asarray(share**3 * (10 - 15 * share + 6 * share**2))


def overlapped(goals: Array, samples: int = 0) -> Array:
    """Postures at even times, as each goal is taken up before the one before it is reached."""
    steps = np.diff(goals, axis=0)
    if not len(steps):
        return goals
    lengths = np.abs(steps * SCALE).max(axis=1) + 1e-9
    middles = np.cumsum(lengths) - lengths / 2
    widths = lengths * (1 + 2 * handling_settings().reach.overlap)
    first, last = (middles - widths / 2).min(), (middles + widths / 2).max()
    times = np.linspace(first, last, samples or 8 * len(goals))
    return np.asarray(goals[0] + bell((times[:, None] - middles) / widths + 0.5) @ steps)


def densely(path: Array) -> Array:
    """The same path, at even steps that are short enough to check."""
    along = np.r_[0.0, np.cumsum(np.abs(np.diff(path, axis=0) * SCALE).max(axis=1))]
    even = np.linspace(0.0, along[-1], math.ceil(along[-1] / CHECK_STEP) + 1)
    return np.column_stack([np.interp(even, along, column) for column in path.T])
