"""Decides when the executor says how its robot is, and what it says."""

from __future__ import annotations

import math
from typing import NamedTuple

from quadrille.agent.message_bus import EARLY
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

    def __init__(self, robot: str) -> None:
        self._robot, self._settings = robot, executor_settings()
        self._reported: tuple[object, ...] = ()
        self._due = -math.inf

    def status(
        self, now: float, estimate: Estimate, own_motion: OwnMotion | None, work: Workload
    ) -> RobotStatus | None:
        """The status to send, or None while nothing has changed and no report is due."""
        own_motion = own_motion or NO_OWN_MOTION
        busy = work.busy or own_motion.active
        state = (
            estimate.ready,
            work.stopped,
            not busy and self._is_still(estimate),
            estimate.level,
        )
        doing = _doing(estimate, own_motion, work)
        if now < self._due and (state, doing, id(work.step)) == self._reported:
            return None
        self._reported = (state, doing, id(work.step))
        self._due = now + self._settings.status_period - EARLY
        return RobotStatus(self._robot, *state, estimate.map_from_trunk, doing)

    def _is_still(self, estimate: Estimate) -> bool:
        return (
            estimate.twist.speed < self._settings.still_speed
            and abs(estimate.twist.yaw_rate) < self._settings.still_yaw_rate
        )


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
