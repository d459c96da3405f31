"""One simulated robot's process: four nodes, in lock-step with the stage."""

from __future__ import annotations

import gc
import logging
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import quadrille_msgs.msg as wire

from quadrille.agent.locomotion import Locomotion
from quadrille.component import RobotContext, robot_named
from quadrille.errors import InputError
from quadrille.messages.body import Estimate
from quadrille.messages.orders import RobotStatus, Stop
from quadrille.runtime.host import Host
from quadrille.runtime.storage import Storage
from quadrille.stage.inputs import footprint_of
from quadrille.stage.local import REPORTED, simulated_host
from quadrille.stage.options import RunOptions
from quadrille.world.config import use_parameters
from quadrille.world.loading import load_scenario
from quadrille.world.parameters import robot_layers
from quadrille.world.scenario import Faults, Scenario
from quadrille_ros import standard, topics
from quadrille_ros.arguments import parse, run_options, scenario_parser
from quadrille_ros.convert import MalformedError, pack, unpack
from quadrille_ros.nodes.assembly import NODES, assemble
from quadrille_ros.nodes.parameters import declare_settings
from quadrille_ros.nodes.refusal import refuse
from quadrille_ros.nodes.robot_frames import RobotFrames
from quadrille_ros.nodes.sensors import SensorPublisher
from quadrille_ros.nodes.state import StatePublisher
from quadrille_ros.nodes.stop import serve_stop
from quadrille_ros.processes import end_with_parent, linger_on_interrupt
from quadrille_ros.session import Session

DISCOVERY_PATIENCE = 30.0  # s of wall time for which the first step waits for peers


class Robot:
    """One boot of a robot's software."""

    def __init__(self, session: Session, host: Host) -> None:
        self._session, self._host, self._boot = session, host, host.agent.context.boot
        self._node = session.node("locomotion", f"/{host.name}")
        state = StatePublisher(self._node, cast(Locomotion, host.agent.locomotion), simulated=True)
        SensorPublisher(self._node, host)
        host.watch(Estimate, lambda _: state.publish(standard.stamp(host.time)))
        status = serve_stop(self._node, host.name, lambda latched: host.post(Stop(latched)))
        host.watch(RobotStatus, status)
        nodes = {name: session.node(name, f"/{host.name}") for name in NODES}
        frames = RobotFrames(nodes["reasoner"], host, state=state)
        self._reasoner = assemble(nodes, host, frames=frames)
        for name, node in {**nodes, "locomotion": self._node}.items():
            declare_settings(node, name)
        host.actions.idle = session.spin_for
        self._step: wire.Step | None = None
        self._answers = self._node.create_publisher(
            wire.Answer, topics.answer(host.name), topics.latched()
        )
        self._node.create_subscription(
            wire.Step, topics.step(host.name), self._take, topics.latched()
        )

    def run(self, faults: Faults) -> None:
        """Answers the stage's steps until it is halted."""
        step = self._next_step()
        peers = set(self._host.agent.context.fleet) - _halted(faults, step.time)
        self._session.spin_until(lambda: self._reasoner.reaches(peers), DISCOVERY_PATIENCE)
        while step.boot == self._boot and not step.halt:
            self._answer(step)
            step = self._next_step()

    def _take(self, step: wire.Step) -> None:
        if step.boot >= self._boot and self._host.time <= step.time < float("inf"):
            self._step = step

    def _next_step(self) -> wire.Step:
        self._session.spin_until(lambda: self._step is not None)
        step, self._step = self._step, None
        return step

    def _answer(self, step: wire.Step) -> None:
        try:
            said = self._host.step(step.time, unpack(step.mail))
        except MalformedError as error:
            refuse(self._node, "a step", error)
            said = []
        mail = pack(message for message in said if type(message) in REPORTED)
        self._answers.publish(wire.Answer(number=step.number, mail=mail))


def _halted(faults: Faults, time: float) -> set[str]:
    return {
        halt.robot
        for halt in faults.halts
        if halt.time <= time and (halt.duration is None or time < halt.time + halt.duration)
    }


def _await_restart(robot: str, last_boot: int) -> int:
    """With the four nodes gone, listens for the stage to start the next boot."""
    steps: list[wire.Step] = []
    with Session() as session:
        session.node("_halted", f"/{robot}", plain=True).create_subscription(
            wire.Step, topics.step(robot), steps.append, topics.latched()
        )
        session.spin_until(lambda: steps and steps[-1].boot > last_boot)
    return int(steps[-1].boot)


def main() -> None:
    parser = scenario_parser(__doc__)
    parser.add_argument("--robot", required=True)
    arguments, ros_arguments = parse(parser)
    use_parameters(robot_layers(ros_arguments, arguments.robot))
    end_with_parent(signal.SIGKILL)
    linger_on_interrupt()
    serve(read_quietly(arguments.scenario), arguments.robot, run_options(arguments), ros_arguments)


def read_quietly(path: Path) -> Scenario:
    """The stage reads the same files. It checks the orders, and gives any warnings."""
    logging.disable(logging.WARNING)
    return load_scenario(path, footprint_of)


def serve(
    scenario: Scenario, name: str, options: RunOptions, ros_arguments: Sequence[str] = ()
) -> None:
    """Runs that robot, through any restarts, until it is halted for good."""
    gc.freeze()  # or each full collection would go through all that was loaded
    faults = scenario.faults
    robot = options.resolve(robot_named(scenario, name))
    context = RobotContext.of(scenario, robot, options.rules_dir, options.seed)
    storage = Storage()
    while True:
        with Session(ros_arguments=ros_arguments) as session:
            Robot(session, simulated_host(context, faults, storage)).run(faults)
        if not any(halt.robot == name and halt.duration is not None for halt in faults.halts):
            return
        context = replace(context, boot=_await_restart(name, context.boot))


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
