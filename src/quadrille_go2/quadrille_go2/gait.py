"""A Go2 on the vendor's gait: a body that takes a velocity."""

from __future__ import annotations

import math

from quadrille.body.readings import Command, Mode, Reading
from quadrille.geometry import Pose2, Twist2
from quadrille.messages.body import Odometry
from quadrille_go2 import wire
from quadrille_go2.joints import battery_of, joints_of, overheated
from quadrille_go2.network import Network, take
from quadrille_go2.services import Service
from quadrille_go2.settings import go2_settings
from quadrille_go2.wire import Sport

LOW_STATE_PERIOD = 0.1  # s: the joints are only shown, and the battery changes slowly


class VendorGait:
    """The BodyAdapter that drives a Go2 by velocity, through its sport service."""

    def __init__(self, network: Network) -> None:
        self._settings = go2_settings()
        self.period = self._settings.reading_period
        self._network = network  # its domain closes once nothing holds it
        self._sport = Service(network, wire.SPORT)
        self._states = network.reader(self._settings.odometry_topic, wire.SportModeState)
        self._low_states = network.reader(wire.LOW_STATE, wire.LowState)
        self._low: wire.LowState | None = None
        self._low_due = self._stop_due = -math.inf
        self._commanded = math.inf  # when it was last told to walk, unless it has since been halted
        self._standing_at: float | None = None  # when it will have stood up
        self._balancing = False
        self._stamp: wire.TimeSpec | None = None

    def read(self, now: float) -> Reading | None:
        if now - self._commanded > self._settings.walk_patience:
            self.halt(now)
        if now >= self._low_due:
            self._low_due = now + LOW_STATE_PERIOD
            self._low = next(iter(take(self._low_states, 1)), self._low)
        state = next(iter(take(self._states, 1)), None)
        if state is None or (state.stamp == self._stamp and state.stamp != wire.TimeSpec()):
            return None
        self._stamp = state.stamp
        (x, y, z), (roll, pitch, yaw) = state.position, state.imu_state.rpy
        twist = Twist2(state.velocity[0], state.velocity[1], state.yaw_speed)
        odometry, low = Odometry(Pose2(x, y, yaw), twist, z, roll, pitch), self._low
        if low is None:
            return Reading(odometry, ready=self._balancing)
        about = (joints_of(low), wire.JOINTS, battery_of(low), self._balancing, overheated(low))
        return Reading(odometry, None, *about)

    def obey(self, now: float, command: Command) -> None:
        if command.mode is Mode.HALT:
            self.halt(now)
        elif command.mode is not Mode.WALK:
            self._standing_at, self._balancing = None, False  # its remote control may lay it down
        elif self._balancing:
            self._commanded, self._stop_due = now, -math.inf
            self._move(command.twist)
        elif self._standing_at is None:
            self._standing_at = now + self._settings.stand_time
            self._sport.ask(Sport.STAND_UP)
        elif now >= self._standing_at:
            self._balancing = True
            self._sport.ask(Sport.BALANCE_STAND)

    def halt(self, now: float) -> None:
        """Stops the robot on its feet. Damp would drop it."""
        self._commanded = math.inf
        if now >= self._stop_due:
            self._stop_due = now + self._settings.repeat_period
            self._move(Twist2())
            self._sport.ask(Sport.STOP_MOVE)

    def leave(self, now: float) -> None:
        if self._commanded < math.inf:
            self.halt(now)

    def _move(self, twist: Twist2) -> None:
        x, y, z = map(float, twist)
        self._sport.ask(Sport.MOVE, reply=False, x=x, y=y, z=z)
