"""One run of a scenario, the same on every transport."""

from __future__ import annotations

import gc
import itertools
import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace

from quadrille.agent.message_bus import EARLY
from quadrille.data import use_settings
from quadrille.errors import InputError, unknown_name
from quadrille.limits import limits
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import Actuation
from quadrille.messages.orders import (
    CancelOrder,
    Order,
    OrderStatus,
    Priority,
    RobotStatus,
    Status,
    Stop,
)
from quadrille.messages.rounds import Finding, TakePicture, is_point_order
from quadrille.stage.findings import RunFindings
from quadrille.stage.gazebo.errors import PhysicsError
from quadrille.stage.inputs import orders_of
from quadrille.stage.observer import Observer
from quadrille.stage.operator import Operator
from quadrille.stage.options import RunOptions
from quadrille.stage.pacer import Pacer
from quadrille.stage.recorder import Recorder
from quadrille.stage.result import RunError, RunResult
from quadrille.stage.stage import Stage
from quadrille.stage.transport import (
    Transport,
    default_transport,
    find_transport,
)
from quadrille.world.scenario import Scenario

BREAKDOWNS = (PhysicsError, RunError)
GARBAGE = 1000  # new objects a robot between collections, which a frame's messages do not outlive


class Run:
    """One simulation of a scenario.

    Call `play`, or enter it as a context manager and `step` it. Leaving completes the records.
    `send`, `tell`, `end` and the pacer may be used from other threads.
    """

    transport: Transport

    def __init__(
        self,
        scenario: Scenario,
        options: RunOptions,
        observers: Iterable[Observer[Run]] = (),
        transport: Callable[[Stage], Transport] | None = None,  # in place of the one named
    ) -> None:
        use_settings(scenario.config)
        self.scenario, self.options = scenario, options
        self.transport_name = options.transport or default_transport()
        self._make_transport = transport or find_transport(self.transport_name)
        self.stage = Stage(scenario, options)
        self.operator = Operator(orders_of(scenario, options.seed), scenario.time_limit)
        self.rounds = RunFindings(self.stage)
        self.pacer = Pacer(options.real_time_factor, time.monotonic)
        self.live: set[str] = set()  # the robots whose software is running
        self.closing = False
        self._observers: list[Observer[Run]] = [Recorder(options.out)] if options.out else []
        self._observers += observers
        self._halts = deque(sorted(scenario.faults.halts, key=lambda halt: halt.time))
        self._down_until = dict.fromkeys(self.stage.robots, 0.0)
        self._stopped: set[str] = set()
        self._outbox: deque[tuple[str, Message]] = deque()
        self._told = itertools.count(1)
        self._began = time.monotonic()
        self._interrupted, self._error = False, ""
        self._resources = ExitStack()

    def __enter__(self) -> Run:
        use_settings(self.scenario.config)
        try:
            self._resources.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(max(gc.get_threshold()[0], GARBAGE * len(self.stage.robots)))
            self._resources.callback(self.rounds.close)
            for observer in self._observers:
                observer.on_start(self)
                self._resources.callback(self._see_off, observer)
            # First, so that robots' processes can load while Gazebo starts.
            self.transport = self._make_transport(self.stage)
            self._resources.callback(self.transport.close)
            self._resources.enter_context(self.stage)
            self._show_frame()
            self._halt_and_boot()
        except BaseException as error:
            self._close(error)
            raise
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        self._close(error)

    @property
    def time(self) -> float:
        return self.stage.time

    @property
    def finished(self) -> bool:
        if self._interrupted:
            return True
        if self.options.stay_up:
            return False
        at_work = self._outbox or not self.rounds.finished
        return self._out_of_time or (not at_work and self.operator.is_finished(self.live))

    def play(self) -> RunResult:
        """The whole run. Ctrl-C and a breakdown end it early, and show in the result."""
        try:
            with self:
                self.step_to_end()
        except KeyboardInterrupt:
            self._interrupted = True
        except BREAKDOWNS as error:
            self._error = self._error or str(error)
        return self.result()

    def step(self) -> None:
        """Advances one frame."""
        use_settings(self.scenario.config)  # another scenario may have been loaded since
        self.pacer.wait(limits().rates.frame, self.transport.idle)
        self._halt_and_boot()
        self._exchange(self._collect_mail())
        while not self.stage.at_frame:
            self._exchange([])
        for finding in self.rounds.tick(self.time):
            self._show("", finding)
        self._show_frame()

    def step_to(self, sim_time: float) -> None:
        while self.time + EARLY < sim_time:
            self.step()

    def step_to_end(self) -> None:
        while not self.finished:
            self.step()

    def send(self, robot: str, message: Message) -> None:
        """Delivers any message to that robot in the next frame."""
        if robot not in self.stage.robots:
            raise InputError(unknown_name("robot", robot, self.stage.robots))
        self._outbox.append((robot, message))

    def announce(self, message: Message) -> None:
        """Delivers it to every live robot in the next frame, and shows it to the observers."""
        self._outbox.append(("", message))

    def tell(
        self, robot: str, text: str, script: str = "", priority: Priority = Priority.NORMAL
    ) -> str:
        """Gives an order, and returns its id. With a Cybele script, `text` is its name."""
        order = Order(f"told-{next(self._told)}", text, script=script, priority=priority)
        self.send(robot, order)
        return order.id

    def end(self) -> None:
        """Ends the run after this frame, as Ctrl-C would."""
        self._interrupted = True
        self.pacer.paused = False

    def result(self) -> RunResult:
        """The run's result as things stand."""
        return RunResult(
            transport=self.transport_name,
            sim_time=self.time,
            wall_time=time.monotonic() - self._began,
            orders=tuple(self.operator.orders.values()),
            out=self.options.out,
            interrupted=self._interrupted,
            error=self._error,
            findings=tuple(self.rounds.findings),
        )

    @property
    def _out_of_time(self) -> bool:
        return not self.options.stay_up and self.time + EARLY >= self.scenario.time_limit

    def _halt_and_boot(self) -> None:
        now = self.time
        for robot in self.transport.died():
            self.live.discard(robot)
            self._halt(robot, math.inf, f"its process ended at {now:.1f} s")
        while self._halts and self._halts[0].time <= now + EARLY:
            halt = self._halts.popleft()
            until = math.inf if halt.duration is None else halt.time + halt.duration
            self._halt(halt.robot, until, f"its software stopped at {halt.time:g} s")
        for robot in [name for name, until in self._down_until.items() if until <= now + EARLY]:
            del self._down_until[robot]
            self.transport.start(self.stage.boot(robot))
            self.live.add(robot)
            if robot in self._stopped:
                self._outbox.appendleft((robot, Stop(latched=True)))

    def _halt(self, robot: str, until: float, cause: str) -> None:
        until = self._down_until[robot] = max(until, self._down_until.get(robot, until))
        if robot in self.live:
            self.live.remove(robot)
            self.transport.halt(robot)
        for report in self.operator.lose(self.time, robot, f"{robot} halted: {cause}", until):
            self._show(robot, report)

    def _collect_mail(self) -> list[tuple[str, Message]]:
        mail = [self._outbox.popleft() for _ in range(len(self._outbox))]
        for message in [message for robot, message in mail if not robot]:
            self._show("", message)
            mail += [(robot, message) for robot in self.stage.robots]
        for robot, message in mail:
            if isinstance(message, Order):
                self.operator.note(robot, message)
                if robot not in self.live:
                    self._halt(robot, self.time, "its software is not running")
            elif isinstance(message, CancelOrder):
                for report in self.operator.cancel(self.time, message.id):
                    self._show(report.robot, report)
            elif isinstance(message, Stop):
                self._note_stop(robot, message.latched)
        mail += self.operator.tick(self.time, self.live)
        return [(robot, message) for robot, message in mail if robot in self.live]

    def _exchange(self, mail: list[tuple[str, Message]]) -> None:
        actuations: dict[str, Actuation] = {}
        for robot, message in self.transport.exchange(self.stage.sense(self.live), mail):
            if robot not in self.live:
                continue
            if isinstance(message, Actuation):
                actuations[robot] = message
            else:
                self._hear(robot, message)
        self.stage.act(actuations)

    def _hear(self, robot: str, message: Message) -> None:
        if isinstance(message, TakePicture):
            self.send(robot, self.rounds.take_picture(robot, message))
            return
        if isinstance(message, Finding) and not self.rounds.hear(message):
            return
        if isinstance(message, OrderStatus) and not is_point_order(message.id):
            self.operator.hear(self.time, message, robot)
        elif isinstance(message, RobotStatus):
            self.operator.robots[robot] = message
            self._note_stop(robot, message.stopped)
        elif isinstance(message, Decision) and (skew := self.stage.skew(robot)):
            message = replace(message, t=message.t - skew)
        if isinstance(message, Decision):
            self.stage.objects.act_as_person(message, self.stage.bodies[robot])
        self._show(robot, message)

    def _note_stop(self, robot: str, latched: bool) -> None:
        """A stop outlasts a restart of the robot's software."""
        (self._stopped.add if latched else self._stopped.discard)(robot)

    def _show(self, robot: str, message: Message) -> None:
        for observer in self._observers:
            observer.on_message(self, robot, message)

    def _show_frame(self) -> None:
        for observer in self._observers:
            observer.on_frame(self)

    def _see_off(self, observer: Observer) -> None:
        """The recorder comes last, so the summary tells of what the others could not write."""
        try:
            observer.on_end(self.result())
        except RunError as error:
            self._error = self._error or str(error)
            raise

    def _close(self, error: BaseException | None) -> None:
        self.closing = True
        use_settings(self.scenario.config)
        if isinstance(error, Exception):
            known = isinstance(error, (InputError, *BREAKDOWNS))
            self._error = str(error) if known else f"{type(error).__name__}: {error}"
            status, reason = Status.FAILED, f"the run broke off: {self._error}"
        elif error is None and self._out_of_time:
            status, reason = Status.TIMED_OUT, self.operator.time_out_reason
        else:
            self._interrupted |= error is not None
            status, reason = Status.CANCELLED, "the run was ended first"
        self.operator.end_all(self.time, status, reason)
        with self._resources:
            if self.stage.ticks and not self._error:
                self.rounds.end(self.time, reason, status is Status.TIMED_OUT)
