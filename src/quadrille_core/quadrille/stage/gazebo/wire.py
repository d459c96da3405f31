"""The instructions that quadrille_gazebo obeys, and the reports that it sends back."""

from __future__ import annotations

import itertools
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from quadrille.geometry import Array
from quadrille.messages.body import JointCommand
from quadrille.stage.gazebo.errors import PhysicsError
from quadrille.stage.gazebo.server import GazeboServer

PROTOCOL_VERSION = 1
HEAD = struct.Struct("=4I")
ROOT_NUMBERS = 13


class Opcode(IntEnum):
    """The code of an instruction to quadrille_gazebo."""

    STEP = 0
    ADD = 1
    REMOVE = 2
    SET_STATE = 3
    SERVO = 4
    PUSH = 5
    GRASP = 6
    RELEASE = 7


@dataclass(frozen=True, slots=True, eq=False)
class State:
    """A body's root link in the map frame, and its joints, of which an object has none."""

    position: Array
    orientation: Array  # quaternion x, y, z, w
    velocity: Array
    angular_velocity: Array
    joint_position: Array
    joint_velocity: Array

    def numbers(self) -> Array:
        root = (self.position, self.orientation, self.velocity, self.angular_velocity)
        return np.concatenate((*root, self.joint_position, self.joint_velocity))


@dataclass(frozen=True, slots=True, eq=False)
class Report:
    """What Gazebo says of one body after a step."""

    state: State
    effort: Array  # N m that each servo applied last, within its limit
    work: float  # J of positive mechanical work by the servos since the body was added


class Wire:
    """Queues instructions, and sends them all with the next `step`. Bodies go by number."""

    def __init__(self, server: GazeboServer) -> None:
        self._server = server
        self._numbers = itertools.count(1)
        self._queue: list[bytes] = []
        self._joint_counts: dict[int, int] = {}  # of the bodies that move, in order of number
        self.reports: dict[int, Report] = {}
        if np.frombuffer(server.receive())[0] != PROTOCOL_VERSION:
            raise PhysicsError("quadrille_gazebo is from another version of Quadrille. Rebuild it.")

    def add_static(self, description: str) -> int:
        """Adds a model whose SDF says that it never moves."""
        return self._add(description, ())

    def add(self, description: str, state: State, joints: Sequence[str] = ()) -> int:
        """Adds a model from SDF or URDF, with a servo on each joint named."""
        body = self._add(description, joints)
        self._joint_counts[body] = len(joints)
        self.reports[body] = Report(state, np.zeros(len(joints)), 0.0)
        self.set_state(body, state)
        return body

    def remove(self, body: int) -> None:
        """Takes it out of the world. Release whatever it holds first."""
        self._joint_counts.pop(body, None)
        self.reports.pop(body, None)
        self._write(Opcode.REMOVE, body)

    def set_state(self, body: int, state: State) -> None:
        last = self.reports[body]
        self.reports[body] = Report(state, last.effort, last.work)
        self._write(Opcode.SET_STATE, body, state.numbers())

    def servo(self, body: int, command: JointCommand) -> None:
        """Holds until the next command."""
        rows = command.position, command.velocity, command.torque
        self._write(Opcode.SERVO, body, *rows, command.stiffness, command.damping)

    def push(self, body: int, force: ArrayLike, steps: int) -> None:
        """Applies `force` [N, map frame] at the root link's centre of mass."""
        self._write(Opcode.PUSH, body, force, steps)

    def grasp(self, body: int, holder: int, link: str) -> None:
        """Welds an object, as it lies, to a link of `holder`. Release it a step before."""
        self._write(Opcode.GRASP, body, holder, text=link)

    def release(self, body: int) -> None:
        self._write(Opcode.RELEASE, body)

    def step(self, steps: int) -> None:
        """Takes that many physics steps, and renews `reports`."""
        self._write(Opcode.STEP, 0, steps)
        self._server.send(b"".join(self._queue))
        self._queue.clear()
        numbers = np.frombuffer(bytearray(self._server.receive()))[1:]
        if not math.isfinite(sum(numbers.tolist())):
            raise PhysicsError("Gazebo's physics diverged. Check the model's masses and inertias.")
        for body, joints in self._joint_counts.items():
            size = ROOT_NUMBERS + 3 * joints + 1
            self.reports[body] = _report(numbers[:size], joints)
            numbers = numbers[size:]

    def _add(self, description: str, joints: Sequence[str]) -> int:
        body = next(self._numbers)
        self._write(Opcode.ADD, body, text="\n".join((*joints, "", description)))
        return body

    def _write(self, verb: Opcode, body: int, *numbers: ArrayLike, text: str = "") -> None:
        values = b"".join([np.asarray(part, float).tobytes() for part in numbers])
        encoded = text.encode()
        self._queue += (HEAD.pack(verb, body, len(values) // 8, len(encoded)), values, encoded)


def _report(numbers: Array, joints: int) -> Report:
    rows = numbers[ROOT_NUMBERS:-1].reshape(3, joints)
    state = State(numbers[:3], numbers[3:7], numbers[7:10], numbers[10:13], rows[0], rows[1])
    return Report(state, rows[2], float(numbers[-1]))
