"""The reasoner's component that remembers, says what the robot means to do, and answers."""

from __future__ import annotations

import functools
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from quadrille.agent.sensing.obstacle_rules import ObstacleRules
from quadrille.agent.traffic.journey import Route
from quadrille.agent.traffic.traffic import Traffic
from quadrille.agent.vitals import Vitals
from quadrille.body.model import load_model
from quadrille.component import Component, Handler, RobotContext
from quadrille.errors import InputError
from quadrille.explain.inquiry import Answer
from quadrille.explain.memory import Memory
from quadrille.explain.questions import answer
from quadrille.explain.rule_files import rule_texts
from quadrille.explain.settings import explain_settings
from quadrille.explain.view import View
from quadrille.geometry import Array, Pose2
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.body import Estimate, Load
from quadrille.messages.console import Link, Outlook, RuleText
from quadrille.messages.orders import OrderStatus, RobotStatus, StepStarted
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.motion.bit_vectors import as_facts, drive_of
from quadrille.navigation.settings import settings
from quadrille.rules.library import revise_ruleset
from quadrille.spatial import pose_at
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.semantics import net_of
from quadrille.world.frames import FrameForest, Frames, Transform
from quadrille.world.published_frames import PublishedFrames

PRESENT = 1.0  # s: a question about a time this recent is about now
ROUTE_TOLERANCE = 0.02  # m
NO_ROUTE = np.zeros((0, 2))


class Explainer(Component):
    """The component that records decisions, publishes the robot's intent and answers questions.

    `answer` only reads, so another thread may call it, and the fleet may be paused.
    """

    def __init__(
        self, context: RobotContext, traffic: Traffic, obstacles: ObstacleRules | None = None
    ) -> None:
        self._context, self._traffic, self._settings = context, traffic, explain_settings().outlook
        self.period = self._settings.period
        self.memory, self.fleet, self.now = Memory(context.robot.name), context.fleet, 0.0
        self._scene, self._load = Scene.told(context.site), Load()
        self.new_frames: Callable[[], Frames] = FrameForest  # under ROS, it may make tf2 buffers
        self._grips: dict[str, Transform] = {}
        self._published = PublishedFrames()
        self._order = self._step = ""
        self._vitals = Vitals(context, traffic.state, obstacles)
        self._recent: deque[tuple[float, Estimate, dict[str, Pose2]]] = deque(maxlen=2)
        self._said: tuple[object, ...] = ()
        self._arrival, self._horizon = 0.0, settings().negotiation.horizon
        for saved in rule_texts(context.rules_dir):
            self.memory.note(-math.inf, saved)

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            **dict.fromkeys((Decision, Outlook, RobotStatus), self._note),
            OrderStatus: self._on_order,
            StepStarted: self._on_step,
            RuleText: self._on_rule_text,
            Load: self._on_load,
            Scene: self._on_scene,
            PublishedFrames: self._on_frames,
        }

    def tick(self, now: float) -> Iterator[Message]:
        self.now = now
        self._vitals.observe(now)
        state = self._traffic.state
        peers = {name: peer.beacon.pose for name, peer in state.neighbours.peers.items()}
        self._recent.append((now, state.path.estimate, peers))
        slipped = abs(now + self._eta() - self._arrival) > self._settings.eta_drift
        if self._gist(now) != self._said or (slipped and self._eta()):
            yield self._outlook(now)

    def answer(self, question: str) -> Answer:
        return answer(self, question)

    def view(self, time: float) -> View | None:
        if time < self.now - PRESENT:
            return None
        state = self._traffic.state
        try:
            body = state.path.estimate.body()
        except LookupError:
            return None  # locomotion has not reported yet
        peers = state.neighbours.peers.copy()
        return View(
            load_model(self._context.robot.model),
            self._scene.site,
            body.map_from_trunk,
            body.angles,
            {name: peer.beacon.pose for name, peer in peers.items()},
            {name: self.now - peer.heard for name, peer in peers.items()},
            self._scene.things,
            self._facts(),
            self._context.seed,
            self.memory.robot,
            self._grips,
            self._published.poses,
            self.new_frames,
            (body.extras.pan, body.extras.tilt),
        )

    def before(self, time: float) -> tuple[float, View] | None:
        """As of its last tick but one, less any correction of its localisation since."""
        recent, view = self._recent.copy(), self.view(time)
        if view is None or len(recent) < 2 or recent[0][1].sample is None:
            return None
        (then, estimate, peers), latest = recent[0], self._traffic.state.path.estimate
        x, y, yaw = latest.map_from_odom.compose(estimate.map_from_odom.inverse())
        body = estimate.body()
        return self.now - then, replace(
            view,
            map_from_trunk=pose_at((x, y, 0.0), yaw) @ body.map_from_trunk,
            angles=body.angles,
            peers={**view.peers, **peers},
            head=(body.extras.pan, body.extras.tilt),
        )

    def _note(self, now: float, message: Message) -> tuple[()]:
        self.now = now
        self.memory.note(now, message)
        return ()

    def _on_order(self, now: float, report: OrderStatus) -> tuple[()]:
        if report.status.ended and report.id == self._order:
            self._step = ""
        return self._note(now, report)

    def _on_step(self, now: float, started: StepStarted) -> Iterator[Message]:
        self._order, self._step = started.order, str(started.step)
        yield self._outlook(now, net_of(started.step, self.memory.robot).links)

    def _on_rule_text(self, now: float, saved: RuleText) -> Iterator[Message]:
        made = functools.partial(Decision, now, self.memory.robot, "rules")
        try:
            revise_ruleset(saved.text, Path(saved.file), self._context.rules_dir)
        except InputError as error:
            yield made("a saved rule file is broken", "keep the old rules", {"error": str(error)})
        else:
            self._note(now, saved)
            yield made("a rule file was saved", "use the new rules", {"file": saved.file})

    def _on_load(self, now: float, load: Load) -> tuple[()]:
        self._load = load
        return ()

    def _on_scene(self, now: float, scene: Scene) -> tuple[()]:
        taken = [
            new
            for old, new in ((old, scene.things[name]) for name, old in self._scene.things.items())
            if new.carrier and (new.carrier, new.limb) != (old.carrier, old.limb)
        ]
        if taken and (view := self.view(self.now)) is not None:
            self._grips = self._grips | {thing.name: view.grip(thing) for thing in taken}
        self._scene = scene
        return ()

    def _on_frames(self, now: float, published: PublishedFrames) -> tuple[()]:
        self._published = published
        return ()

    def _eta(self) -> float:
        path = self._traffic.state.path
        return 0.0 if path.finished else float(path.trajectory.duration - path.progress)

    def _gist(self, now: float) -> tuple[object, ...]:
        traffic, path = self._traffic, self._traffic.state.path
        course = None if path.finished else path.course
        peers = (frozenset(traffic.negotiator.conflicts), self._yields_to(now))
        body = (self._load, path.estimate.fallen, self._vitals.gist(now))
        motion = (drive_of(path.estimate.skill), path.estimate.processes)
        return (course, peers, self._step, body, motion, traffic.holds.stopped)

    def _yields_to(self, now: float) -> tuple[str, ...]:
        """Those that won its last verdicts, for as long as its route makes room for them."""
        traffic, state = self._traffic, self._traffic.state
        revised = state.journey.route is Route.REVISED
        if state.path.finished or not (revised or traffic.negotiator.conflicts):
            return ()
        verdicts = self.memory.recent("priority", max(now - self._horizon, state.journey.started))
        winners = {d.peers[0]: d.facts.get("winner") for d in verdicts if d.peers}
        here, peers = state.me.position, state.neighbours.peers
        return tuple(
            name
            for name, winner in sorted(winners.items())
            if winner == name and name in peers and _approaches(peers[name].beacon.route, here)
        )

    def _outlook(self, now: float, net: tuple[Link, ...] = ()) -> Outlook:
        traffic, state = self._traffic, self._traffic.state
        self._said, self._arrival = self._gist(now), now + self._eta()
        route, speed = NO_ROUTE, 0.0
        if not (state.path.finished or traffic.holds.stopped):
            trajectory, stride = state.path.trajectory, self._settings.route_spacing / SAMPLE_TIME
            ahead = trajectory.poses[trajectory.index(state.path.progress) :, :2]
            route, speed = _corners(ahead, round(stride)), state.me.speed
        allowance = state.me.footprint.radius + state.me.tolerance + settings().guard.gap / 2
        return Outlook(
            route,
            round(self._eta(), 2),
            speed,
            round(speed * self._horizon + allowance, 2),
            tuple(traffic.negotiator.conflicts),
            self._yields_to(now),
            self._step,
            net,
            self._facts(),
        )

    def _facts(self) -> dict[str, FactValue]:
        estimate = self._traffic.state.path.estimate
        return {
            **as_facts(drive_of(estimate.skill), estimate.processes),
            **({"fallen": True} if estimate.fallen else {}),
            **{f"held.{leg}": name for leg, name in enumerate(self._load.held) if name},
            **{f"tray.{place}": name for place, name in enumerate(self._load.tray)},
            **self._vitals.facts(self.now),
        }


def _approaches(route: Array, point: tuple[float, float]) -> bool:
    """Whether a beacon's route has yet to come to its nearest to that point."""
    return bool(np.hypot(*(route[:, 1:] - point).T).argmin())


def _corners(points: Array, stride: int) -> Array:
    """A few points that keep the shape of a long route."""
    line = shapely.linestrings(np.concatenate([points[::stride], points[-1:]]))
    simple = shapely.simplify(line, ROUTE_TOLERANCE, preserve_topology=False)
    return np.asarray(shapely.get_coordinates(simple))
