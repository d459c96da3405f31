"""Decides when the executor says how its robot is, and what it says."""

from __future__ import annotations

import math
from typing import NamedTuple

from quadrille.agent.message_bus import EARLY
from quadrille.geometry import Twist2
from quadrille.messages.body import Estimate
from quadrille.messages.orders import Order, PlanStep, RobotStatus
from quadrille.messages.travel import OwnMotion
from quadrille.tasks.settings import executor_settings

FALLEN, PAUSED = "fallen", "paused"
NO_OWN_MOTION = OwnMotion(active=False)


class Workload(NamedTuple):
    """What the executor has on hand, as far as a RobotStatus tells of it."""

    stopped: bool
    suspended: str  # the reason
    busy: bool  # it has orders, or is seeing to its battery
    running: Order | None
    step: PlanStep | None  # the last that started


class StatusReporter:
    """The maker of a robot's RobotStatus, on each change and when a report is due."""

    def __init__(self, robot: str, has_battery: bool = False) -> None:
        self._robot, self._settings = robot, executor_settings()
        self._has_battery = has_battery
        self._reported: tuple[object, ...] = ()
        self._due = -math.inf

    def status(
        self, now: float, estimate: Estimate, own_motion: OwnMotion | None, work: Workload
    ) -> RobotStatus | None:
        """The status to send, or None while nothing has changed and no report is due."""
        own_motion = own_motion or NO_OWN_MOTION
        busy = work.busy or own_motion.active
        still = (work.stopped or not busy) and is_still(estimate.twist)
        state = (estimate.ready, work.stopped, still and not busy, estimate.level)
        doing = _doing(estimate, own_motion, work)
        gist = (state, still, doing, id(work.step))
        if now < self._due and gist == self._reported:
            return None
        self._reported = gist
        self._due = now + self._settings.status_period - EARLY
        battery = estimate.battery if self._has_battery else None
        pose, braking = estimate.map_from_trunk, work.stopped and not still
        return RobotStatus(self._robot, *state, pose, doing, battery, braking)


def is_still(twist: Twist2) -> bool:
    """Whether a body with that velocity counts as standing."""
    settings = executor_settings()
    return twist.speed < settings.still_speed and abs(twist.yaw_rate) < settings.still_yaw_rate


def _doing(estimate: Estimate, own_motion: OwnMotion, work: Workload) -> str:
    if work.stopped:
        return "stopped"
    if not estimate.ready:
        return FALLEN if estimate.fallen else "not ready"
    if work.suspended:
        return work.suspended
    if own_motion.active:
        return own_motion.doing or "making room"
    return "idle" if work.running is None else work.running.text
