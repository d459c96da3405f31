"""The Go2's own software, as far as the adapter can tell."""

from __future__ import annotations

import json
import math
import time
from collections import deque
from typing import TYPE_CHECKING, Any

import numpy as np

from quadrille.geometry import Array, Pose2, Twist2
from quadrille.onboard.process import ask_for_priority
from quadrille.stage.sliding import Floor, SlidingBase
from quadrille_go2 import wire
from quadrille_go2.crc import checksum
from quadrille_go2.network import LOOPBACK, QUEUE, Network, take
from quadrille_go2.settings import go2_settings
from quadrille_go2.wire import Sport, Switcher

if TYPE_CHECKING:
    from quadrille_go2.standin.physics import Physics

HEIGHT = 0.32  # m, of the trunk on the vendor's gait
STANDING = [wire.MotorState(q=angle) for angle in (0.0, 0.72, -1.44) * 4]
GAIT_PERIOD = 0.02  # s between states on the vendor's gait
CHARGE = 90  # percent
LONGEST_CATCH_UP = 0.05  # s: a stand-in that was held up for longer loses that time


class StandIn:
    """A simulated Go2 that speaks the vendor's messages.

    On its own gait it slides. Once that is released, it is a body in `physics`.
    """

    def __init__(self, network: Network, at: Pose2, physics: Physics | None = None) -> None:
        self._settings = settings = go2_settings().stand_in
        self._at, self.physics = at, physics
        self._network = network  # its domain ends when the last reference to it does
        self._base = SlidingBase(settings.least_speed, settings.request_life)
        self._requests = {
            service: network.reader(f"{service}/request", wire.Request, QUEUE)
            for service in (wire.SPORT, wire.SWITCHER)
        }
        self._responses = {
            service: network.writer(f"{service}/response", wire.Response, QUEUE)
            for service in self._requests
        }
        self._commands = network.reader(wire.LOW_COMMAND, wire.LowCmd)
        self._low = network.writer(wire.LOW_STATE, wire.LowState)
        self._high = network.writer(go2_settings().odometry_topic, wire.SportModeState)
        self._incoming: deque[tuple[float, Array]] = deque()
        self._outgoing: deque[tuple[float, wire.LowState]] = deque()
        self._balancing = False
        self._time = self._gait_due = -math.inf
        self.released = False
        self.accepted = self.rejected = 0  # joint commands
        self.heard: deque[tuple[float, int, Any]] = deque(maxlen=10_000)  # time, api and parameters

    @property
    def truth(self) -> tuple[float, ...]:
        if self.released and self.physics is not None:
            return self.physics.truth
        x, y, yaw = self._at.compose(self._base.pose)
        return (x, y, HEIGHT, 0.0, 0.0, yaw)

    @property
    def period(self) -> float:
        return self._settings.step if self.released else GAIT_PERIOD / 2

    def step(self, now: float) -> None:
        if now >= self._gait_due or not self.released:
            self._serve(now)
        for command in take(self._commands, 1):
            self._take(now, command)
        if self.released and self.physics is not None:
            self._simulate(now, self.physics)
        if now >= self._gait_due:
            self._gait_due = now + GAIT_PERIOD - self._settings.step / 2
            if not self.released:
                self._slide(now)

    def _serve(self, now: float) -> None:
        for service, reader in self._requests.items():
            for request in take(reader):
                api, parameters = request.header.identity.api_id, json.loads(request.parameter)
                if service == wire.SPORT and self.released:
                    continue
                data = (
                    self._sport(now, api, parameters)
                    if service == wire.SPORT
                    else self._switch(api)
                )
                if not request.header.policy.noreply:
                    header = wire.ResponseHeader(request.header.identity)
                    self._responses[service].write(wire.Response(header, data))

    def _sport(self, now: float, api: int, parameters: Any) -> str:
        self.heard.append((now, api, parameters))
        if api != Sport.MOVE:
            self._base.command(now, Twist2())
            if api != Sport.STOP_MOVE:
                self._balancing = api in (Sport.BALANCE_STAND, Sport.RECOVERY_STAND)
        elif self._balancing:
            self._base.command(now, Twist2(*(parameters[axis] for axis in "xyz")))
        return ""

    def _switch(self, api: int) -> str:
        if api == Switcher.RELEASE_MODE and self.physics is not None and not self.released:
            self.physics.lay(self._at.compose(self._base.pose))
            self.released = True
        return json.dumps({"form": "0", "name": "" if self.released else "normal"})

    def _take(self, now: float, command: wire.LowCmd) -> None:
        if command.crc != checksum(command) or not self.released:
            self.rejected += 1
            return
        self.accepted += 1
        motors = command.motor_cmd[: len(wire.JOINTS)]
        servo = np.array([(m.q, m.dq, m.tau, m.kp, m.kd) for m in motors]).T
        servo *= [motor.mode == wire.SERVO_MODE for motor in motors]
        self._incoming.append((now + self._settings.delay, servo))

    def _simulate(self, now: float, physics: Physics) -> None:
        step, began = self._settings.step, self._time
        self._time = max(self._time, now - LONGEST_CATCH_UP)
        while self._time + step / 2 < now:
            while self._incoming and self._incoming[0][0] < self._time + step / 2:
                physics.servo = self._incoming.popleft()[1]
            physics.step()
            self._time += step
        if self._time > began:
            self._outgoing.append((now + self._settings.delay, _low_state(now, *physics.sense())))
        due = None
        while self._outgoing and self._outgoing[0][0] < now + step / 2:
            due = self._outgoing.popleft()[1]
        if due is not None:
            self._low.write(due)

    def _slide(self, now: float) -> None:
        self._base.advance(now)
        (x, y, yaw), twist = self._base.pose, self._base.twist
        imu = wire.ImuState((math.cos(yaw / 2), 0, 0, math.sin(yaw / 2)), rpy=(0, 0, yaw))
        state = wire.SportModeState(wire.TimeSpec(int(now), int(now % 1 * 1e9)), imu_state=imu)
        state.position, state.velocity = (x, y, HEIGHT), (twist.vx, twist.vy, 0.0)
        state.yaw_speed = twist.yaw_rate
        self._high.write(state)
        spare = [wire.MotorState()] * (wire.SLOTS - len(STANDING))
        self._low.write(_low_state(now, imu, STANDING + spare))


def _low_state(now: float, imu: wire.ImuState, motors: list[wire.MotorState]) -> wire.LowState:
    battery, tick = wire.BmsState(soc=CHARGE), round(now * 1000) % 2**32
    return wire.LowState(imu_state=imu, motor_state=motors, bms_state=battery, tick=tick)


def stand_in(domain: int, at: Pose2, floor: Floor, with_physics: bool) -> None:
    """Plays a Go2 in real time, until interrupted."""
    physics = None
    if with_physics:
        from quadrille_go2.standin.physics import Physics

        physics = Physics()
    robot = StandIn(Network(LOOPBACK, domain), at, physics)
    ask_for_priority()
    while True:
        robot.step(time.monotonic())
        floor.record(robot.truth)
        time.sleep(robot.period - time.monotonic() % robot.period)
