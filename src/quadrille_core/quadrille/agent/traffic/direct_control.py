"""Moves the robot as it is told, with no route: by a FollowPath or a Drive, under the guard."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Array, Pose2, Twist2, ease, wrap
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.travel import SAMPLE_TIME, Drive, FollowPath, GotoResult
from quadrille.navigation.clearance import clearance_at, fits
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import barrier_gaps

DRIVE_LIFE = 0.5  # s for which a Drive holds
DRIVE_ROWS = 50  # planned at a time
REDRIVE_PERIOD = 0.45  # s between changes of plan among peers, who must acknowledge each
NOTICEABLE = 0.03  # m/s and rad/s
JOINING_ROWS = 10  # over which a FollowPath takes up the robot's offset from its start
FARTHEST_START = 0.3  # m and rad
WALL_GAP = 0.02  # m
SETTLING_TIME = 3.0  # s


class DirectControl:
    """The mover that turns FollowPath and Drive messages into the trajectory."""

    def __init__(self, state: TrafficState) -> None:
        self._state = state
        self._waiting: deque[FollowPath] = deque()  # until the robot has braked
        self._following: deque[tuple[FollowPath, int]] = deque()  # each with its last row
        self._ended_since = math.inf
        self._wanted, self._planned = Twist2(), Twist2()
        self._drive_ends = self._planned_at = -math.inf
        self.driving = False

    @property
    def active(self) -> bool:
        return self.driving or bool(self._following or self._waiting)

    @property
    def follow(self) -> FollowPath | None:
        return self._following[0][0] if self._following else None

    def take_path(self, follow: FollowPath) -> None:
        if not self.active:
            self._state.path.brake()
        self._waiting.append(follow)

    def take_drive(self, now: float, drive: Drive) -> Iterator[Message]:
        if not self.driving and any(drive.twist):
            yield from self.abandon("it is being driven")
            self.driving = True
        self._wanted, self._drive_ends = self._within_limits(drive.twist), now + DRIVE_LIFE

    def has(self, request: int) -> bool:
        return any(follow.id == request for follow in self._paths())

    def abandon(self, reason: str, cancelled: int | None = None) -> Iterator[Message]:
        """Brakes, and fails every path that it has been given.

        As with a Goto, the one that was `cancelled` gets no result.
        """
        for follow in self._paths():
            if follow.id != cancelled:
                yield GotoResult(follow.id, False, reason)
        if self.active:
            self._state.path.brake()
        self._following.clear()
        self._waiting.clear()
        self.driving, self._planned = False, Twist2()

    def tick(self, now: float) -> Iterator[Message]:
        path = self._state.path
        if self.driving:
            self._drive(now)
            return
        while self._waiting and (self._following or path.finished):
            if problem := self._begin(self._waiting[0]):
                yield from self.abandon(problem)
            else:
                self._following.append((self._waiting.popleft(), path.trajectory.last))
        while self._following and self._has_ended(now, *self._following[0]):
            yield GotoResult(self._following.popleft()[0].id, True)
        if self._following and (problem := self._hindrance(now)):
            yield from self.abandon(problem)

    def _paths(self) -> list[FollowPath]:
        return [*(follow for follow, _ in self._following), *self._waiting]

    def _hindrance(self, now: float) -> str:
        """Why the path is given up. Unlike a route, it cannot be made to lead round or out."""
        path = self._state.path
        if area := self._state.site_rules.enclosing(*path.trajectory.poses[[path.row, -1]]):
            return f"it is in {area}"
        rules = settings().negotiation
        patience = 0.0 if path.fenced else rules.busy_patience if path.hindrance else rules.patience
        blocked = now - path.blocked_since > patience
        return f"the way is blocked by {path.blocker}" if blocked else ""

    def _has_ended(self, now: float, follow: FollowPath, row: int) -> bool:
        """The last one ends when the robot is within its tolerance, or has had time to be."""
        path = self._state.path
        if len(self._following) > 1 or not path.finished:
            self._ended_since = math.inf
            return path.row >= row
        self._ended_since = min(self._ended_since, now)
        return path.error() <= follow.tolerance or now - self._ended_since > SETTLING_TIME

    def _begin(self, follow: FollowPath) -> str:
        """Adds it to the trajectory, or says why not."""
        path = self._state.path
        if not self._following and path.astray:
            path.rest()
        poses = np.array(follow.poses, float).reshape(-1, 3)
        if not len(poses) or not np.isfinite(poses).all():
            return "its trajectory is empty or not finite"
        end = path.trajectory.poses[-1]
        poses[:, 2] = np.unwrap(poses[:, 2])
        poses[:, 2] += end[2] + wrap(poses[0, 2] - end[2]) - poses[0, 2]
        offset = end - poses[0]
        if np.abs(offset).max() > FARTHEST_START:
            return "the robot is not at the start of its trajectory"
        if len(poses) <= JOINING_ROWS and offset.any():
            poses = np.vstack([poses, np.tile(poses[-1], (JOINING_ROWS + 1 - len(poses), 1))])
        poses += np.outer(1 - ease(np.arange(len(poses)) / JOINING_ROWS), offset)
        if not follow.touching and (clear := self._clear_rows(poses)) < len(poses):
            return self._name_wall(poses[clear])
        if self._following:
            path.splice(path.trajectory.last, poses[1:])
        else:
            path.set_off(poses)
        return ""

    def _clear_rows(self, poses: Array) -> int:
        """How many of the poses come before a wall. One that starts too near may move away."""
        state, field = self._state, self._state.planning_map.field
        start = clearance_at(field, poses[0, 0], poses[0, 1])
        x, y, yaw = poses[0].tolist()
        cramped = not fits(field, x, y, yaw, *state.me.footprint, WALL_GAP)
        walls = state.obstructions.rows(state.me.footprint.radius)
        gaps = barrier_gaps(walls, poses)
        for row, (x, y, yaw) in enumerate(poses.tolist()):
            leaving = cramped and clearance_at(field, x, y) >= start - 1e-3
            if gaps[row] < min(gaps[0], 0.0) - 1e-3:
                return row
            if not (leaving or fits(field, x, y, yaw, *state.me.footprint, WALL_GAP)):
                return row
        return len(poses)

    def _name_wall(self, pose: Array) -> str:
        found, radius = self._state.obstructions, self._state.me.footprint.radius
        for row, words in zip(found.rows(radius), found.words([]), strict=True):
            if barrier_gaps(row[None], pose[None])[0] < 0:
                return f"the way is blocked by {words}"
        return "a wall is in the way at ({:.1f}, {:.1f})".format(*pose[:2])

    def _within_limits(self, twist: Twist2) -> Twist2:
        motion, speeds = limits().motion, self._state.speeds
        crab = motion.crab_speed * settings().tracking.headroom
        vx, vy = max(twist.vx, -crab), min(max(twist.vy, -crab), crab)
        scale = min(min(speeds.top, speeds.limit) / (math.hypot(vx, vy) + 1e-9), 1.0)
        return Twist2(
            vx * scale, vy * scale, min(max(twist.yaw_rate, -motion.yaw_rate), motion.yaw_rate)
        )

    def _drive(self, now: float) -> None:
        state, path = self._state, self._state.path
        wanted = self._wanted if now < self._drive_ends else Twist2()
        if not any(wanted):
            if any(self._planned):
                path.brake()
            self._planned, self.driving = wanted, now < self._drive_ends or not path.finished
            return
        state.me.speed = max(state.journey.speed, wanted.speed)
        crowded = bool(state.neighbours.rivals(now, wanted.speed * 2))
        changed = max(abs(a - b) for a, b in zip(wanted, self._planned, strict=True)) > NOTICEABLE
        running_out = path.trajectory.last - path.row < DRIVE_ROWS * 0.6
        if (changed or running_out) and now - self._planned_at >= REDRIVE_PERIOD * crowded:
            self._planned, self._planned_at = wanted, now
            self._replan_drive(wanted, REDRIVE_PERIOD if crowded else 0.0, changed)

    def _replan_drive(self, wanted: Twist2, delay: float, changed: bool) -> None:
        path = self._state.path
        poses = path.trajectory.poses
        standing = path.speed() < NOTICEABLE and (changed or path.finished)
        row = path.committed_row(delay) if changed else path.trajectory.last
        start = np.array(path.trajectory.pose(path.progress)) if standing else poses[row]
        velocity = (
            np.zeros(3) if standing or not row else (poses[row] - poses[row - 1]) / SAMPLE_TIME
        )
        ahead = _rolled_out(start, velocity, wanted)
        ahead = ahead[: max(self._clear_rows(ahead), 1)]
        if standing:
            path.set_off(ahead)
        else:
            path.splice(row, ahead[1:])


def _rolled_out(start: Array, velocity: Array, wanted: Twist2) -> Array:
    """Poses from `start`, as the velocity in the map frame closes on the twist."""
    gain = settings().tracking.acceleration * SAMPLE_TIME
    yaw_gain = limits().motion.yaw_acceleration * settings().tracking.headroom * SAMPLE_TIME
    (x, y, yaw), (vx, vy, rate) = start.tolist(), velocity.tolist()
    poses = [(x, y, yaw)]
    for _ in range(DRIVE_ROWS):
        rate += min(max(wanted.yaw_rate - rate, -yaw_gain), yaw_gain)
        aim = Pose2(0.0, 0.0, yaw + rate * SAMPLE_TIME / 2).compose(Pose2(wanted.vx, wanted.vy))
        share = min(gain / (math.hypot(aim.x - vx, aim.y - vy) + 1e-9), 1.0)
        vx, vy = vx + (aim.x - vx) * share, vy + (aim.y - vy) * share
        x, y, yaw = x + vx * SAMPLE_TIME, y + vy * SAMPLE_TIME, yaw + rate * SAMPLE_TIME
        poses.append((x, y, yaw))
    return np.array(poses)
