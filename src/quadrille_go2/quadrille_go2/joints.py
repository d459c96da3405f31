"""A Go2 under our joint control."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from quadrille.body.readings import Command, Mode, Reading, indices
from quadrille.errors import InputError
from quadrille.limits import limits
from quadrille.messages.body import JointCommand
from quadrille_go2 import wire
from quadrille_go2.crc import checksum
from quadrille_go2.lidar import Lidar
from quadrille_go2.low_state import reading_of
from quadrille_go2.network import Network, take
from quadrille_go2.services import Service
from quadrille_go2.settings import go2_settings
from quadrille_go2.switcher import MotionSwitcher
from quadrille_go2.veto import Veto
from quadrille_go2.wire import Sport

UNUSED = [wire.MotorCmd() for _ in range(wire.SLOTS - len(wire.JOINTS))]
DAMPING = 3.0  # N m s/rad, when locomotion can no longer say what to do


class JointControl:
    """The BodyAdapter that drives a Go2's joints.

    It writes no joint command while the vendor's gait may be writing its own.
    """

    def __init__(self, network: Network) -> None:
        self._settings, self.period = go2_settings(), limits().rates.control
        self._network = network  # its domain closes once nothing holds it
        self._sport, self._switcher = Service(network, wire.SPORT), MotionSwitcher(network)
        self._states, self._lidar = network.reader(wire.LOW_STATE, wire.LowState), Lidar(network)
        self._commands = network.writer(wire.LOW_COMMAND, wire.LowCmd)
        self._veto = Veto()
        self._claiming = math.inf  # since when
        self._simulated = False  # whether it has turned out to have no gait of its own
        self._commanded = math.inf  # when the joints last had a command from locomotion
        self._fault = ""
        self._tick: int | None = None

    @property
    def _released(self) -> bool:
        return self._switcher.gait == "" or (self._switcher.gait is None and self._simulated)

    def read(self, now: float) -> Reading | None:
        self._switcher.watch(now)
        state = next(iter(take(self._states, 1)), None)
        if state is not None:
            self._veto.watch(state)
        if self._veto.stop:
            self._fault = self._veto.reason
        elif now - self._commanded > self._settings.joint_patience:
            self._fault = self._fault or "locomotion fell silent, so the joints were damped"
        if self._fault:
            self.leave(now)
        if state is None or (state.tick and state.tick == self._tick):
            return None
        self._tick, reading = state.tick, self._veto.noted(reading_of(state))
        fault = self._fault or reading.fault
        return replace(reading, ready=self._released, fault=fault, cloud=self._lidar.read(now))

    def obey(self, now: float, command: Command) -> None:
        self._veto.hear(command)
        if command.mode is Mode.CLAIM:
            self._claim(now)
            return
        self._claiming = math.inf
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
        """Damps the joints, since the Go2 is not known to time a command out."""
        if self._commanded < math.inf:
            zero = np.zeros(len(wire.JOINTS))
            limp = JointCommand(zero, zero, zero, zero, damping=zero + DAMPING)
            self._write(low_command(limp, wire.JOINTS))

    def _write(self, command: wire.LowCmd) -> None:
        if self._released:
            self._commands.write(command)

    def _claim(self, now: float) -> None:
        """Lays it down, and then ends the vendor's gait.

        A simulator has no switcher to answer. Only on loopback is silence taken to mean that.
        """
        if self._released or self._veto.reason:
            return
        if self._claiming == math.inf:
            self._claiming = now
            self._sport.ask(Sport.STAND_DOWN)
        elif now - self._claiming > self._settings.patience:
            self._veto.refuse(self._switcher.refusal or "the Go2 does not let go of its joints")
        elif now - self._claiming >= self._settings.stand_time:
            self._simulated = self._network.is_loopback
            self._switcher.release(now)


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


def _only_damps(command: JointCommand) -> bool:
    return not (command.stiffness.any() or command.velocity.any())
