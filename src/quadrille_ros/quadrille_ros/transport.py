"""The ROS transport: one process for each robot, and the stage's node in this one."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from multiprocessing import Pipe

from quadrille.component import RobotContext
from quadrille.live.registry import Fleet, announce
from quadrille.messages.base import Message
from quadrille.messages.body import Sense
from quadrille.messages.orders import Stop
from quadrille.stage.stage import Stage
from quadrille.stage.transport import Transport, TransportError
from quadrille.world.parameters import STAGE
from quadrille_ros import network
from quadrille_ros.depth import DepthTopics
from quadrille_ros.nodes.parameters import declare_settings
from quadrille_ros.nodes.stage import StageNode
from quadrille_ros.nodes.viewer import ViewerNode
from quadrille_ros.processes import ONE_THREAD, Process, forking_process, relay_process
from quadrille_ros.session import Session

LOOK_FOR_DEAD = 0.25  # s of wall time without an answer
START_PATIENCE = 300.0  # s of wall time, for a first answer


class LaunchedTransport(Transport):
    """The Transport for robots that something else starts, on the domain of ROS_DOMAIN_ID."""

    def __init__(self, stage: Stage, ros_arguments: Sequence[str] = ()) -> None:
        super().__init__(stage)
        self._boots: dict[str, int] = {}
        self._starting: dict[str, float] = {}  # by when each must have answered
        self._dead: set[str] = set()
        self._resources = ExitStack()
        with self._resources:
            domain = self._prepare()
            self._session = self._resources.enter_context(Session(domain, ros_arguments))
            node = self._session.node("stage")
            self._node, self._viewer = StageNode(node, stage), ViewerNode(node, stage)
            self._depth = DepthTopics(self._session, node, stage)
            self._resources.callback(self._depth.close)
            if stage.options.stay_up:
                declare_settings(node, STAGE)
                fleet = Fleet("ros", str(domain), str(stage.scenario.path), tuple(stage.robots))
                self._resources.enter_context(announce(fleet))
            self._resources = self._resources.pop_all()

    def start(self, context: RobotContext) -> None:
        self._boots[context.robot.name] = context.boot
        self._starting[context.robot.name] = time.monotonic() + START_PATIENCE

    def halt(self, robot: str) -> None:
        self._node.halt(robot, self._boots[robot])

    def died(self) -> list[str]:
        dead, self._dead = sorted(self._dead), set()
        return dead

    def exchange(
        self, senses: Mapping[str, Sense], mail: Sequence[tuple[str, Message]]
    ) -> list[tuple[str, Message]]:
        node = self._node
        for robot, sense in senses.items():
            if robot not in self._dead:
                letters = [message for to, message in mail if to == robot]
                if robot in self._starting and robot in node.stopped:
                    letters.insert(0, Stop(latched=True))
                node.ask(robot, self._boots[robot], (sense, *letters))
        if self.stage.at_frame:
            node.show_frame()
            self._depth.publish(senses)
            self._viewer.show_frame(senses)
        while not self._session.spin_until(lambda: not node.awaited, LOOK_FOR_DEAD):
            for robot in sorted(node.awaited):
                self._check_on(robot)
        self._starting.clear()
        answers = [(robot, said) for robot in senses for said in node.answers.pop(robot, ())]
        self._viewer.hear(answers)
        return answers

    def idle(self, seconds: float) -> None:
        self._session.spin_for(seconds)

    def close(self) -> None:
        self._resources.close()

    def _prepare(self) -> int:
        """Returns the fleet's domain."""
        return network.named_domain() or 0

    def _has_exited(self, robot: str) -> bool:
        """DDS takes its lease, 20 s, to notice a process that was killed."""
        return robot not in self._starting and not self._node.is_present(robot)

    def _check_on(self, robot: str) -> None:
        if self._has_exited(robot):
            if self.stage.ticks == 0:
                raise TransportError(f"{robot}'s process ended as it started. Its error is above.")
            self._dead.add(robot)
            self._node.awaited.remove(robot)
        elif robot in self._starting and time.monotonic() > self._starting[robot]:
            raise TransportError(
                f"{robot} did not answer within {START_PATIENCE:.0f} s of starting. "
                "Check that nothing blocks UDP on 127.0.0.1, or use --transport local."
            )


class RosTransport(LaunchedTransport):
    """The Transport that also starts the robots' processes, on a domain of their own.

    They never outlive this one.
    """

    def _prepare(self) -> int:
        stage = self.stage
        calls = any(
            p.service for entry in stage.scenario.site.rounds.values() for p in entry.points
        )
        public = stage.options.stay_up or calls  # where the user's own nodes are
        domain = network.public_domain() if public else network.private_domain()
        self._resources.callback(domain.release)
        self._environment = {**ONE_THREAD, **os.environ, **domain.environment}
        pipes = {robot: Pipe(duplex=False) for robot in stage.robots}
        self._lifelines = {
            name: self._resources.enter_context(ends[0]) for name, ends in pipes.items()
        }
        with ExitStack() as handed_on:
            held = [handed_on.enter_context(ends[1]).fileno() for ends in pipes.values()]
            self._start(forking_process(stage.scenario.path, stage.options, held), held)
        if stage.options.stay_up:  # else nobody could listen to it
            self._start(relay_process(stage.robots))
        return domain.id

    def _has_exited(self, robot: str) -> bool:
        return self._lifelines[robot].poll()

    def _start(self, process: Process, descriptors: Sequence[int] = ()) -> None:
        child = subprocess.Popen(
            process.command,
            env=self._environment,
            stdin=subprocess.PIPE,  # they end when it closes
            start_new_session=True,  # Ctrl-C is for the stage, which completes the records
            pass_fds=descriptors,
        )
        self._resources.callback(child.communicate)
        self._resources.callback(child.terminate)
