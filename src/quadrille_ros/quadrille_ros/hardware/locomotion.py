"""A real robot's /NAME/locomotion: a process of its own, with the stop and the watchdogs.

Its lifecycle state `active` means that the robot is armed.
"""

from __future__ import annotations

import time
from contextlib import ExitStack, closing, suppress

from geometry_msgs.msg import Twist
from std_msgs.msg import Int64
from std_srvs.srv import SetBool

from quadrille.catalogue import KINDS
from quadrille.component import RobotContext
from quadrille.geometry import Pose2
from quadrille.limits import limits
from quadrille.live.registry import Fleet, announce
from quadrille.onboard.channel import Channel
from quadrille.onboard.controller import Controller
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.process import (
    ShutdownSignal,
    ask_for_priority,
    import_ahead,
    run_process,
    sole_use,
)
from quadrille.onboard.robot_context import context_for
from quadrille.onboard.warm_up import read_ahead, warm_up_locomotion
from quadrille.spatial import roll_pitch_yaw
from quadrille.world.frames import FrameError
from quadrille_ros import standard, topics
from quadrille_ros.convert import MalformedError
from quadrille_ros.frame_listener import FrameListener
from quadrille_ros.hardware import diagnostics
from quadrille_ros.hardware.adapter_state import AdapterStatePublisher
from quadrille_ros.hardware.base_frames import BaseFrames
from quadrille_ros.hardware.base_state import BaseStatePublisher
from quadrille_ros.hardware.bodies import AdapterLink, BaseLink, BodyLink
from quadrille_ros.hardware.managed import ManagedNode
from quadrille_ros.network import named_domain
from quadrille_ros.nodes.refusal import refuse
from quadrille_ros.nodes.stop import serve_stop
from quadrille_ros.session import Session

REPORT_PERIOD = 0.5  # s between statuses and diagnostics, when nothing has changed
GLANCE = 0.001  # s given to ROS between two steps of joint control
FAREWELL = 0.2  # s for which zero is still sent at the end


class LocomotionProcess:
    """The loop that runs a real robot's Controller between its body, ROS and the reasoner."""

    def __init__(
        self, session: Session, context: RobotContext, hardware: HardwareConfig, held: ExitStack
    ) -> None:
        self._session, self._boot, name = session, context.boot, hardware.name
        self._controller = controller = Controller(context, hardware)
        self._by_joints = hardware.body_type.joint_control
        self._node = node = ManagedNode(
            session, "locomotion", name, lambda: controller.arm(time.monotonic())
        )
        self._reasoner = held.enter_context(_listen(hardware, "reasoner"))
        self._state: AdapterStatePublisher | BaseStatePublisher
        listener = FrameListener(node)
        listener.watch(self._note_transforms)
        self._frames, self._map_frame = BaseFrames(hardware, listener.frames), hardware.map_frame
        self._frames_changed = False
        if hardware.body_type.adapter is None:
            self._body: BodyLink = BaseLink(node, controller, hardware, self._frames)
            self._state = BaseStatePublisher(node, controller, hardware, self._frames)
        else:
            self._body = AdapterLink(controller, held.enter_context(_listen(hardware, "body")))
            fixed = hardware.map_from_odom is not None
            self._state = AdapterStatePublisher(node, controller, localises=fixed)
        node.create_subscription(Twist, topics.TELEOPERATION, self._teleoperate, topics.lossy(1))
        node.create_subscription(Int64, "~/boot", self._hear_boot, topics.lossy(topics.QUEUE))
        node.create_service(SetBool, topics.arm(name), self._arm)
        self._boots = node.create_publisher(Int64, "~/boot", topics.lossy(1))
        self._publish_status = serve_stop(node, name, self._stop)
        self._diagnostics = diagnostics.Diagnostics(node, name)
        self._urgent = False
        self._due = self._report_due = self._state_due = time.monotonic()
        self._reported: tuple[object, ...] = ()

    def run(self, shutdown: ShutdownSignal) -> None:
        self._node.log_start()
        ask_for_priority()
        while not shutdown.is_overdue(self._controller.drive.is_active):
            if shutdown.asked:
                self._node.deactivate()
            self._wait()
            self._step(time.monotonic())
        self._node.deactivate()
        self._step(time.monotonic())
        time.sleep(FAREWELL)

    def _wait(self) -> None:
        """Under joint control the body's readings set the pace, so that none grows old."""
        period = self._controller.period
        if self._by_joints:
            self._session.spin_for(GLANCE)
            self._body.read(2 * period)
            return
        now = time.monotonic()
        self._due = max(self._due + period, now + period / 2)
        if self._session.spin_until(lambda: self._urgent, self._due - now):
            self._due, self._urgent = time.monotonic(), False
        self._body.read(0.0)

    def _step(self, now: float) -> None:
        controller, reasoner = self._controller, self._reasoner
        if not self._node.active:
            controller.disarm()
        if reasoner.connect():
            controller.greet()
        for item in reasoner.receive():
            controller.hear(now, item)
        if not reasoner.connected:
            controller.lose_reasoner()
        self._localise(now)
        self._body.command(controller.step(now))
        reasoner.send(*controller.outbox)
        controller.outbox.clear()
        if not controller.interlock.armed:
            self._node.deactivate()
        self._report(now)

    def _report(self, now: float) -> None:
        controller = self._controller
        if now >= self._state_due and controller.hears_body(now):
            self._state_due = now + limits().rates.frame - controller.period / 2
            self._state.publish(self._node.get_clock().now().to_msg())
        status = controller.status()
        gist = (status.ready, status.stopped, status.braking, status.settled, status.doing)
        if gist != self._reported or now >= self._report_due:
            self._reported, self._report_due = gist, now + REPORT_PERIOD
            self._publish_status(status)
            self._diagnostics.publish([controller.state(), *controller.checks(now)])
            self._boots.publish(Int64(data=self._boot))

    def _stop(self, latched: bool) -> None:
        self._urgent |= latched and not self._controller.interlock.stopped
        self._controller.stop(latched)

    def _arm(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if not request.data:
            self._node.deactivate()
        elif not self._node.activate():
            return SetBool.Response(success=False, message=self._node.refusal)
        return SetBool.Response(success=True)

    def _note_transforms(self, children: set[str]) -> None:
        self._frames_changed = True

    def _localise(self, now: float) -> None:
        """Gives the controller the odometry frame's place on the map, through whatever chain."""
        tree, odom = self._frames.tree, self._frames.odom
        if not self._frames_changed and odom == self._controller.odom_frame:
            return
        self._frames_changed, self._controller.odom_frame = False, odom
        with suppress(FrameError):  # the watchdog notices
            stamp = tree.latest_time(self._map_frame, odom)
            (x, y, _), rotation = tree.lookup(self._map_frame, odom)
            self._controller.localise(now, Pose2(x, y, roll_pitch_yaw(rotation)[2]), stamp or None)

    def _teleoperate(self, message: Twist) -> None:
        try:
            self._controller.teleoperate(time.monotonic(), standard.planar_twist(message))
        except MalformedError as error:
            refuse(self._node, "a teleoperation command", error)

    def _hear_boot(self, message: Int64) -> None:
        """The graph cannot tell a namesake from this robot's own last boot, which lingers in it."""
        if message.data != self._boot:
            self._controller.namesake.feed(time.monotonic())


def _listen(hardware: HardwareConfig, peer: str) -> closing[Channel]:
    return closing(Channel(hardware.socket(peer), listen=True))


def main(hardware: HardwareConfig, shutdown: ShutdownSignal) -> None:
    import_ahead(hardware)
    with ExitStack() as held:
        held.enter_context(sole_use(hardware.state))
        held.enter_context(announce(Fleet("ros", str(named_domain() or 0), real=True)))
        context = context_for(hardware)
        read_ahead(context, KINDS)
        warm_up_locomotion(context, hardware.sensor)
        session = held.enter_context(Session(ros_arguments=hardware.ros_arguments))
        LocomotionProcess(session, context, hardware, held).run(shutdown)


if __name__ == "__main__":
    run_process(main)
