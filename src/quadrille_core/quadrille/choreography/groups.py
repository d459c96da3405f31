"""The routine of a robot that travels in a group."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quadrille.body.model import load_model
from quadrille.choreography.ensemble import Ensemble
from quadrille.choreography.group_orders import Flock
from quadrille.choreography.group_plan import GroupPlan, GroupPlanResult, GroupRequest, plan_group
from quadrille.choreography.settings import settings
from quadrille.choreography.show import PathProgress, Show, invite
from quadrille.geometry import Footprint
from quadrille.messages.base import CancelJob, Job, Message
from quadrille.messages.ensemble import Invitation, Pulse
from quadrille.messages.travel import SAMPLE_TIME, CancelGoto, Goto, GotoResult, SpeedLimit
from quadrille.motion.motor_limits import top_speed
from quadrille.navigation.settings import settings as traffic_settings
from quadrille.tasks.routine import RoutineContext
from quadrille.world.style_format import GroupEntry

SOURCE = "group"
DISPERSED = (1,)  # a Pulse's `answers`, once its sender has left the plan
BLOCKED = "the way is blocked"  # how a path's failure begins, if another way may do
LEAST_SPEED = 0.2  # m/s; under a lower limit, a member is waiting for the others


class Flocking(Show[Flock]):
    """The routine of travelling in a group.

    The conductor plans for all. It is the plan's first member, unless it stays behind. Once any
    member is held up, each takes a route of its own to its place in the formation.
    """

    hears = (*Show.hears, GroupPlanResult)

    def __init__(
        self, step: Flock, context: RoutineContext, invitation: Invitation | None = None
    ) -> None:
        super().__init__(step, context, invitation or invite(context, step.members))
        self._footprint = load_model(context.robot.model).footprint
        self._asked = False
        self._planned: GroupPlanResult | None = None
        self._plan: GroupPlan | None = None
        self._following: PathProgress | None = None
        self._limit, self._arrived = math.inf, False
        self._moved = (-math.inf, math.inf)  # how far along the plan it has got, and when
        self._goto: Goto | None = None  # its own journey, once the group has dispersed

    @property
    def doing(self) -> str:
        return "wait for the others" if self._plan is None or self._arrived else str(self.step)

    def play(self, now: float, ensemble: Ensemble) -> Iterator[Message]:
        if ensemble.leads and not ensemble.rulings:
            yield from self._conduct(now, ensemble)
        lead_in = settings().ensemble.lead_in
        if ensemble.time(now) < -lead_in:
            return
        if self._plan is None:
            self._plan = GroupPlan(ensemble.rulings[0].values)
            self._members = ensemble.cast[-self._plan.poses.shape[1] :]
            yield from self._set_off(self._plan, round(max(-ensemble.time(now), 0.0) / SAMPLE_TIME))
        if self._following is None or self._goto is not None:
            return
        if why := self._hindrance(now, ensemble, self._following):
            yield from self._disperse(self._following, why)
        elif not self._arrived:
            yield from self._keep_up(ensemble, self._plan, self._following)

    def account(self, pulse: Pulse) -> Pulse:
        guard, level = traffic_settings().guard, self.context.estimate.level
        return replace(
            pulse,
            progress=0.0 if self._following is None else self._following.time,
            top_speed=top_speed(self.context.robot),
            radius=self._footprint.radius + guard.tolerance[level],
            answers=DISPERSED if self._goto else (),
            finished=self._arrived,
        )

    def take(self, now: float, message: Message) -> tuple[()]:
        if isinstance(message, GroupPlanResult):
            self._planned = message
        elif isinstance(message, GotoResult) and self._goto and message.id == self._goto.id:
            self._arrived, self.failure = message.arrived, message.reason
        elif self._following is not None:
            self._following.hear(message)
        return ()

    def withdraw(self) -> list[Message]:
        following = self._following.cancel() if self._following else []
        following = [CancelGoto(self._goto.id)] if self._goto else following
        return [*following, SpeedLimit(SOURCE, math.inf), CancelJob(SOURCE)]

    def _conduct(self, now: float, ensemble: Ensemble) -> Iterator[Message]:
        if self._planned is not None:
            self.failure = self._planned.problem
            if not self.failure:
                ensemble.rule(now + settings().ensemble.count_in, 0, self._planned.values)
        elif ensemble.gathered and not self._asked:
            self._asked = True
            pulses = [ensemble.pulses[name] for name in ensemble.cast if name in self.step.members]
            request = self._request(pulses)
            yield Job(SOURCE, functools.partial(plan_group, request))
            facts = request.group.model_dump() | {"formation": str(request.formation)}
            yield self.decision(SOURCE, "all have joined", "plan the group's way", **facts)

    def _request(self, pulses: list[Pulse]) -> GroupRequest:
        """No faster than the slowest member, and no closer than the largest can turn."""
        step, group = self.step, self.step.group or GroupEntry()
        largest = max(pulse.radius for pulse in pulses)
        bounds = {
            "top_speed": min(group.top_speed, *(pulse.top_speed or math.inf for pulse in pulses)),
            "least_distance": max(group.least_distance, 2 * largest + traffic_settings().guard.gap),
        }
        scale = max(largest / self.account(pulses[0]).radius, 1.0)
        footprint = Footprint(*(scale * side for side in self._footprint))
        starts = np.array([pulse.pose for pulse in pulses], float)
        group, closed = group.model_copy(update=bounds), self.context.closed_zones
        return GroupRequest(starts, step.goal, step.yaw, step.formation, group, footprint, closed)

    def _set_off(self, plan: GroupPlan, standing: int) -> Iterator[Message]:
        if self.name not in self._members:
            self._arrived = True
            return
        own = plan.poses[:, self._members.index(self.name)]
        poses = np.pad(own, ((standing, 0), (0, 0)), "edge")
        self._following = PathProgress(self.context, poses, -standing * SAMPLE_TIME)
        yield self._following.glide
        x, y, _ = poses[-1].round(2).tolist()
        yield self.decision(SOURCE, "the plan has come", "go with the group", x=x, y=y)

    def _hindrance(self, now: float, ensemble: Ensemble, following: PathProgress) -> str:
        """Why the plan is to be left, if it is."""
        for name in ensemble.others:
            if name in ensemble.pulses and ensemble.pulses[name].answers == DISPERSED:
                return f"{name} has left the plan"
        if following.result is not None:
            return following.result.reason * following.result.reason.startswith(BLOCKED)
        waits = self._limit < LEAST_SPEED or self.context.paused or following.time < 0
        if waits or following.time > self._moved[0] + SAMPLE_TIME:
            self._moved = (following.time, now)
        held = now - self._moved[1] > settings().group.patience
        return "it is held up" if held else ""

    def _disperse(self, following: PathProgress, why: str) -> Iterator[Message]:
        """Leaves the rest to ordinary traffic, in which it also makes room for the others."""
        poses = following.glide.poses
        speed = float(np.hypot(*np.diff(poses[:, :2], axis=0).T).max()) / SAMPLE_TIME
        x, y, yaw = poses[-1].tolist()
        request, priority = next(self.context.request_ids), self.context.order.priority
        self._goto = Goto(request, (x, y), yaw, max(speed, LEAST_SPEED), priority=priority)
        self._arrived = self.holds_ground = False
        yield from (*following.cancel(), SpeedLimit(SOURCE, math.inf), self._goto)
        yield self.decision(SOURCE, "the plan cannot be kept", "replan alone to its place", why=why)

    def _keep_up(
        self, ensemble: Ensemble, plan: GroupPlan, following: PathProgress
    ) -> Iterator[Message]:
        if following.result is not None:
            self._arrived, self.failure = following.result.arrived, following.result.reason
            return
        me = self._members.index(self.name)
        pulses = [ensemble.pulses.get(name) for name in self._members]
        times = np.array(
            [0.0 if p is None else plan.duration if p.finished else p.progress for p in pulses]
        )
        times[me] = following.time
        self.progress = min(max(following.time / plan.duration, 0.0), 1.0)
        if (limit := round(plan.speed_limit(me, times), 2)) != self._limit:
            self._limit = limit
            yield SpeedLimit(SOURCE, limit)
