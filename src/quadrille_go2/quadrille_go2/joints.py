"""A Go2 under our joint control."""

from __future__ import annotations

import json
import math
from collections import deque
from contextlib import suppress

import numpy as np

from quadrille.body.readings import Command, Mode, Reading, indices
from quadrille.errors import InputError
from quadrille.limits import limits
from quadrille.messages.body import Imu, JointCommand, Joints
from quadrille_go2 import wire
from quadrille_go2.crc import checksum
from quadrille_go2.network import QUEUE, Network, take
from quadrille_go2.services import Service
from quadrille_go2.settings import go2_settings
from quadrille_go2.wire import Sport, Switcher

UNUSED = [wire.MotorCmd() for _ in range(wire.SLOTS - len(wire.JOINTS))]
DAMPING = 3.0  # N m s/rad, when locomotion can no longer say what to do


class JointControl:
    """The BodyAdapter that drives a Go2's joints.

    It writes no joint command while the vendor's gait may be writing its own.
    """

    def __init__(self, network: Network) -> None:
        self._settings, self.period = go2_settings(), limits().rates.control
        self._network = network  # its domain closes once nothing holds it
        self._sport, self._switcher = Service(network, wire.SPORT), Service(network, wire.SWITCHER)
        self._modes = network.reader(f"{wire.SWITCHER}/response", wire.Response, QUEUE)
        self._states = network.reader(wire.LOW_STATE, wire.LowState)
        self._commands = network.writer(wire.LOW_COMMAND, wire.LowCmd)
        self._questions: deque[int] = deque(maxlen=QUEUE)
        self._released = False
        self._question_due = self._release_due = -math.inf
        self._claiming = False
        self._commanded = math.inf  # when the joints last had a command from locomotion
        self._fault = ""
        self._tick: int | None = None

    def read(self, now: float) -> Reading | None:
        self._watch_mode(now)
        state = next(iter(take(self._states, 1)), None)
        if now - self._commanded > self._settings.joint_patience:
            self._fault = self._fault or "locomotion fell silent, so the joints were damped"
            self.leave(now)
        if state is None or (state.tick and state.tick == self._tick):
            return None
        self._tick, imu = state.tick, state.imu_state
        w, x, y, z = imu.quaternion
        return Reading(
            imu=Imu(np.array((x, y, z, w)), np.array(imu.gyroscope), np.array(imu.accelerometer)),
            joints=joints_of(state),
            names=wire.JOINTS,
            battery=battery_of(state),
            ready=self._released,
            fault=self._fault or overheated(state),
        )

    def obey(self, now: float, command: Command) -> None:
        if command.mode is Mode.CLAIM:
            self._claim(now)
            return
        self._claiming = False
        if command.joints is None or _only_damps(command.joints):
            self._fault = ""  # locomotion knows that the legs are down
        if command.joints is None:
            self.leave(now)
            self._commanded = math.inf
        elif not self._fault:
            try:
                self._write(low_command(command.joints, command.names))
                self._commanded = now
            except InputError as error:
                self._fault = f"the model has {error}"

    def leave(self, now: float) -> None:
        """The Go2 is not known to time a command out, so the last one must be harmless."""
        if self._commanded < math.inf:
            zero = np.zeros(len(wire.JOINTS))
            limp = JointCommand(zero, zero, zero, zero, damping=zero + DAMPING)
            self._write(low_command(limp, wire.JOINTS))

    def _write(self, command: wire.LowCmd) -> None:
        if self._released:
            self._commands.write(command)

    def _claim(self, now: float) -> None:
        if self._released:
            return
        if not self._claiming:
            self._claiming, self._release_due = True, now + self._settings.stand_time
            self._sport.ask(Sport.STAND_DOWN)
        elif now >= self._release_due:
            self._release_due = now + self._settings.repeat_period
            self._switcher.ask(Switcher.RELEASE_MODE)

    def _watch_mode(self, now: float) -> None:
        if now < self._question_due:
            return
        self._question_due = now + self._settings.repeat_period
        for response in take(self._modes):
            if response.header.identity.id in self._questions and not response.header.status.code:
                with suppress(KeyError, TypeError, ValueError):
                    self._released = not json.loads(response.data)["name"]
        self._questions.append(self._switcher.ask(Switcher.CHECK_MODE))


def low_command(command: JointCommand, names: tuple[str, ...]) -> wire.LowCmd:
    """The LowCmd for a joint command.

    Raises InputError if one of the Go2's joints is not among `names`.
    """
    parts = (command.position, command.velocity, command.torque, command.stiffness, command.damping)
    rows = np.transpose(parts)[indices(wire.JOINTS, names)].tolist()
    motors = [wire.MotorCmd(wire.SERVO_MODE, *row) for row in rows]
    message = wire.LowCmd(motor_cmd=motors + UNUSED)
    message.crc = checksum(message)
    return message


def joints_of(state: wire.LowState) -> Joints:
    """The joints' readings, in the order of `wire.JOINTS`."""
    motors = state.motor_state[: len(wire.JOINTS)]
    return Joints(*np.array([(motor.q, motor.dq, motor.tau_est) for motor in motors]).T)


def battery_of(state: wire.LowState) -> float:
    return float(state.bms_state.soc) / 100


def overheated(state: wire.LowState) -> str:
    for name, motor in zip(wire.JOINTS, state.motor_state, strict=False):
        if motor.temperature > go2_settings().hottest_motor:
            return f"the motor of {name} is at {motor.temperature} °C"
    return ""


def _only_damps(command: JointCommand) -> bool:
    return not (command.stiffness.any() or command.velocity.any())
