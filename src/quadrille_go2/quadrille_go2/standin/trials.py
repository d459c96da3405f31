"""The Go2's trot under delay and with the wrong rotor inertia, in lock-step with MuJoCo."""

from __future__ import annotations

import itertools
import json
import math
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.readings import joints_by_name
from quadrille.component import RobotContext
from quadrille.geometry import Array, Pose2
from quadrille.limits import limits
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.onboard.drives import JointDrive
from quadrille.onboard.interlock import Interlock
from quadrille.onboard.robot_context import read_robot
from quadrille_go2 import wire
from quadrille_go2.joints import low_command
from quadrille_go2.low_state import reading_of
from quadrille_go2.settings import go2_settings
from quadrille_go2.standin.motors import Motors
from quadrille_go2.standin.physics import Physics

START = Pose2(2.0, 2.0)
# Each stretch's seconds, then its speeds ahead and to the left, and its yaw rate.
COURSE = ((5.0, 1.0, 0.0, 0.0), (3.0, 0.5, 0.0, 0.8), (2.0, 0.0, 0.3, 0.0), (2.0, -0.3, 0.0, 0.0))
EASING = 12  # rows over which the speeds change
SETTLING = 2.0  # s after the course
MOST_TILT, MOST_ERROR = 0.15, 0.15  # rad, and m from the end of the course
STALL_EVERY = 11  # control steps, which is no multiple of the stride
# What is tried, the delay [s] each way, the true rotor inertia over the assumed, and a stall [s].
CASES = (
    ("20 ms each way", 0.02, 1.0, 0.0),
    ("rotors 50% lighter", 0.004, 0.5, 0.0),
    ("rotors 50% heavier", 0.004, 1.5, 0.0),
    ("20 ms, rotors 50% lighter", 0.02, 0.5, 0.0),
    ("20 ms, rotors 50% heavier", 0.02, 1.5, 0.0),
    ("held up for 20 ms, nine times a second", 0.004, 1.0, 0.02),
)


class TrotTrial:
    """A Go2 in MuJoCo under the drive of `quadrille robot`, on a clock that the trial turns.

    The drive is told neither the delay nor the true inertia.
    """

    def __init__(self, delay: float, rotors: float, seed: int = 0, stall: float = 0.0) -> None:
        """Every STALL_EVERY steps, the drive is held up for `stall` [s]."""
        armature = rotors * hardware_settings().legs.rotor_inertia
        changes = {"delay": delay, "armature": armature}
        self.physics = Physics(seed, go2_settings().stand_in.model_copy(update=changes))
        self.physics.lay(START)
        self._motors, self._interlock = Motors(self.physics), Interlock(stopped=False)
        self.drive = JointDrive(_context(), self._interlock)
        self._now, self._map_from_odom = 0.0, START
        self._stalls = itertools.cycle([0.0] * (STALL_EVERY - 1) + [stall])
        self._state: wire.LowState | None = None
        self.tilt = 0.0  # rad: the greatest since it stood

    def run(self) -> float:
        """Stands up and trots the course. Returns how far [m] from its end it comes to rest."""
        self._advance(lambda: self._state is not None)
        self.drive.arm()
        self._interlock.armed = True
        self._advance(lambda: not self._interlock.hindrance)
        poses, self.tilt = course(), 0.0
        duration = len(poses) * SAMPLE_TIME
        end = self._now + duration + SETTLING
        self.drive.walker.deliver(self._now, TrajectoryCommand(1, poses, duration))
        self._advance(lambda: self._now >= end)
        return math.dist(self.physics.truth[:2], poses[-1, :2])

    def _advance(self, done: Callable[[], bool]) -> None:
        step = self.physics.settings.step
        while not (done() or self.drive.fault):
            for _ in range(round((limits().rates.control + next(self._stalls)) / step)):
                self._now += step
                self._state = self._motors.advance(self._now) or self._state
            if self._state is not None:
                self._control(self._state)

    def _control(self, state: wire.LowState) -> None:
        drive, reading = self.drive, reading_of(state)
        assert reading.joints is not None
        names = drive.walker.locomotion.model.joint_names
        reading = replace(reading, joints=joints_by_name(names, reading.names, reading.joints))
        self._interlock.review(self._now, drive.preparing, self._now, at_rest=True)
        command, _ = drive.step(self._now, reading, self._map_from_odom)
        if command.joints is not None:
            self._motors.command(self._now, low_command(command.joints, command.names))
        x, y, _, roll, pitch, yaw = self.physics.truth
        self.tilt = max(self.tilt, abs(roll), abs(pitch))
        if drive.odometry is not None:  # the trial plays the part of localisation
            self._map_from_odom = Pose2(x, y, yaw).compose(drive.odometry.odom_from_trunk.inverse())


def course() -> Array:
    """Rows of x, y and yaw: straight on, round a bend, sideways and backwards."""
    twists = np.vstack([np.tile(twist, (round(time / SAMPLE_TIME), 1)) for time, *twist in COURSE])
    ahead, left, turning = (np.convolve(each, np.ones(EASING) / EASING) for each in twists.T)
    yaws = np.cumsum(turning) * SAMPLE_TIME
    places = np.cumsum((ahead + 1j * left) * np.exp(1j * yaws)) * SAMPLE_TIME
    return np.column_stack((START.x + places.real, START.y + places.imag, yaws))


def _context() -> RobotContext:
    robots = [{"name": "ada", "at": list(START), "model": "go2", "speed": 1.2}]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trial.yaml")
        path.write_text(json.dumps({"floor": [12, 8], "robots": robots}))
        return RobotContext.of(*read_robot(path, "ada"), None)


def measure(quick: bool) -> Iterator[Figure]:
    """The lock-step part of the benchmark `hardware`."""
    seeds = 1 if quick else 5
    for what, delay, rotors, stall in CASES:
        trials = [TrotTrial(delay, rotors, seed, stall) for seed in range(seeds)]
        error = max(trial.run() for trial in trials)
        tilt, note = max(trial.tilt for trial in trials), f"worst of {seeds}"
        note = next((trial.drive.fault for trial in trials if trial.drive.fault), note)
        yield Figure(f"Go2's trot, {what}: tilt", tilt, "rad", at_most=MOST_TILT, note=note)
        measured = f"it measured a round trip of {1000 * (trials[0].drive.delay or 0):.0f} ms"
        yield Figure("Its distance from the goal", error, "m", at_most=MOST_ERROR, note=measured)
