"""The real-time trials of `quadrille bench hardware`: `quadrille robot` against a stand-in."""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from quadrille_msgs.srv import Plan
from tf2_msgs.msg import TFMessage

from quadrille.bench.figure import Figure, UnavailableError
from quadrille.errors import require
from quadrille.live.registry import Fleet
from quadrille.onboard.process import ask_for_priority
from quadrille.onboard.robot_context import read_robot
from quadrille.stage.sliding import Floor
from quadrille_ros import network, standard, topics
from quadrille_ros.client import RosClient
from quadrille_ros.standin.base import StandInBase

NAME, START = "ada", (2.0, 3.0)
PATIENCE = 180.0  # s
TICK = 0.02  # s
BUSY_CALLS = 10  # to the planner, just before a stop
WALKING = 0.5  # m/s
LONG_ORDER = ", then ".join(["go to (5, 2)", "turn left", "walk forward 1 m"] * 12)
COMMAND = (sys.executable, "-P", "-c", "from quadrille.cli.main import main; main()")


class Trial(ExitStack):
    """The setting of one real-time trial: a scenario, a client, and its own domain on loopback."""

    def __init__(self, model: str) -> None:
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.scenario = self.folder / "trial.yaml"
        robots = [{"name": NAME, "at": [*START, 0], "model": model}]
        self.scenario.write_text(json.dumps({"floor": [40, 6], "robots": robots}))
        network.drop_own_settings()
        self.domain = self.free_domain()
        self.client = self.enter_context(closing(RosClient(Fleet("ros", self.domain, pid=0))))
        self.tick: Callable[[], object] = self.client.checks

    def free_domain(self) -> str:
        domain = network.private_domain()
        self.callback(domain.release)
        return str(domain.id)

    def start(self, command: str, *flags: str) -> None:
        words = [*COMMAND, command, str(self.scenario), NAME, *flags]
        environment = {**os.environ, "ROS_DOMAIN_ID": self.domain}
        process = subprocess.Popen(words, env=environment, stdout=subprocess.DEVNULL)
        self.enter_context(process)
        self.callback(process.terminate)

    def until(self, done: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not done():
            if time.monotonic() > deadline:
                raise UnavailableError(f"gave up waiting for {what}; the machine may be too busy")
            self.tick()

    def arm(self) -> None:
        self.until(lambda: NAME in self.client.heard, "the robot")
        self.until(lambda: not self.client.arm(NAME, True), "arming")
        self.until(lambda: self.client.heard[NAME].ready, "it to be ready")


class StopTrial:
    """The trial that times how soon a robot stops.

    The stand-in is in this process, so that requests and commands are timed by one clock.
    """

    def __init__(self, trial: Trial) -> None:
        self._trial, self._client = trial, trial.client
        node, floor = trial.client.node, Floor(trial.folder, NAME)
        scenario, robot = read_robot(trial.scenario, NAME)
        self._base = StandInBase(trial.client.session, scenario, robot, floor, stamped=False)
        self._commands: list[tuple[float, Twist]] = []
        self._base.commands = self._commands
        self._planner = node.create_client(Plan, topics.plan(NAME))
        self._teleoperation = node.create_publisher(Twist, f"/{NAME}/{topics.TELEOPERATION}", 1)
        self._driving = False
        trial.tick = self._tick
        trial.start("robot", "--state", str(trial.folder))
        self._client.latch(NAME, False)
        trial.callback(os.setpriority, os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, 0))
        ask_for_priority()  # this process is the base, and the stopwatch
        trial.arm()

    def stop(self) -> float:
        self._driving = True
        return self._time(lambda: self._client.latch(NAME, True), busy=True)

    def lose(self, topic: str) -> float:
        return self._time(lambda: self._base.silenced.add(topic))

    def lose_teleoperation(self) -> float:
        self._driving = True
        return self._time(lambda: setattr(self, "_driving", False))

    def _time(self, event: Callable[[], None], busy: bool = False) -> float:
        """From the event, while it walks, to the first zero that the base receives."""
        trial, commands = self._trial, self._commands
        if not self._driving:
            ticket = self._client.order(NAME, "go to (38, 3)")
            trial.until(ticket.report, "the order to be taken")
        commands.clear()
        trial.until(self._is_walking, "it to walk")
        for _ in range(BUSY_CALLS * busy):
            self._planner.call_async(Plan.Request(text=LONG_ORDER))
        self._client.session.spin_for(np.random.default_rng().uniform(0.01, 0.05))
        if not self._is_walking():  # a pause would be timed as a very quick stop
            return self._time(event, busy)
        commands.clear()
        began = time.monotonic()
        event()
        trial.until(lambda: any(twist == Twist() for _, twist in commands), "a zero")
        delay = next(when for when, twist in commands if twist == Twist()) - began
        self._driving = False
        self._base.silenced.clear()
        for latched in (True, False):
            self._client.latch(NAME, latched)
            trial.until(lambda: self._client.heard[NAME].stopped == latched, "the latch")  # noqa: B023
        trial.until(lambda: self._client.heard[NAME].ready, "it to be ready")
        return float(delay)

    def _tick(self) -> None:
        self._client.session.spin_for(TICK)
        if self._driving:
            twist = Twist()
            twist.linear.x = 0.6
            self._teleoperation.publish(twist)

    def _is_walking(self) -> bool:
        return bool(self._commands) and self._commands[-1][1].linear.x > WALKING


def stops(repeats: int) -> Iterator[Figure]:
    with Trial("default") as trial:
        robot = StopTrial(trial)
        cases: list[tuple[str, Callable[[], float], float]] = [
            ("Stop to zero, planner busy and teleoperation publishing", robot.stop, 0.1),
            ("Odometry lost to zero", lambda: robot.lose("odom"), 0.5),
            ("Scan lost to zero", lambda: robot.lose("scan"), 0.5),
            ("Teleoperation lost to zero", robot.lose_teleoperation, 0.5),
        ]
        for what, run, target in cases:
            worst = max(run() for _ in range(repeats))
            yield Figure(what, worst, "s", at_most=target, note=f"worst of {repeats}")


def _localise(trial: Trial) -> None:
    """Plays the part of the user's localisation, from the stand-in's true pose."""
    node, floor = trial.client.node, Floor(trial.folder, "localiser")
    frames = node.create_publisher(TFMessage, f"/{NAME}/tf", 1)

    def correct(message: Odometry) -> None:
        if (truth := floor.others().get(NAME)) is not None:
            origin = truth.compose(standard.read_odometry(message).odom_from_trunk.inverse())
            edge = standard.planar_transform(message.header.stamp, topics.MAP, topics.ODOM, origin)
            frames.publish(TFMessage(transforms=[edge]))

    node.create_subscription(Odometry, f"/{NAME}/odom", correct, 1)


def trot() -> Iterator[Figure]:
    with Trial("go2") as trial:
        body, folder = ("--body=go2-joints", f"--vendor-domain={trial.free_domain()}"), trial.folder
        trial.start("stand-in", *body, f"--floor={folder}")
        flags = ("--interface=lo", "--sensor=none", f"--state={folder}")
        trial.start("robot", *body, *flags)
        _localise(trial)
        trial.arm()
        began, ticket = time.monotonic(), trial.client.order(NAME, "trot forward 5 m")
        trial.until(lambda: (report := ticket.report()) and report.status.ended, "the trot")
        rows = np.loadtxt((folder / f"{NAME}.csv").read_text().split("\n")[1:-1], delimiter=",")
        rows, report = rows[rows[:, 0] > began], ticket.report()
    note = f"{report and report.status} in {rows[-1, 0] - began:.1f} s"
    yield Figure(
        "Go2 in MuJoCo: trot of 5 m", math.dist(rows[-1, 1:3], START), "m", 5.15, 4.85, note
    )
    yield Figure("Its greatest tilt", float(np.abs(rows[:, 4:6]).max()), "rad", at_most=0.3)


def measure(quick: bool) -> Iterator[Figure]:
    """The benchmark `hardware`."""
    yield from stops(repeats=2 if quick else 5)
    require("cyclonedds", "quadrille_go2", "mujoco")
    yield from trot()
