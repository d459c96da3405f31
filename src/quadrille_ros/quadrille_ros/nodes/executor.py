"""/NAME/executor: orders and the stop come in, progress and status go out."""

from __future__ import annotations

import math
import uuid

import quadrille_msgs.msg as wire
from geometry_msgs.msg import PoseStamped
from quadrille_msgs.action import Perform
from rclpy.action.server import ActionServer, CancelResponse, ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from std_msgs.msg import Bool

from quadrille.messages.orders import CancelOrder, Order, OrderStatus, RobotStatus, Status, Stop
from quadrille_ros import topics
from quadrille_ros.convert import MalformedError, to_ros
from quadrille_ros.host import Host
from quadrille_ros.nodes.refusal import refuse
from quadrille_ros.standard import planar_pose


class ExecutorNode:
    def __init__(self, node: Node, host: Host) -> None:
        self._node, self._host = node, host
        self._goals: dict[str, tuple[ServerGoalHandle, Future]] = {}  # by order id
        self._pointed: str | None = None  # the order that goal_pose gave last
        self._reports = node.create_publisher(wire.OrderStatus, "~/orders", topics.QUEUE)
        status = node.create_publisher(wire.RobotStatus, topics.FLEET_STATUS, topics.latched())
        node.create_subscription(PoseStamped, "goal_pose", self._go_to_pose, topics.QUEUE)
        for topic in (topics.stop(host.name), topics.FLEET_STOP):
            node.create_subscription(Bool, topic, self._stop, topics.QUEUE)
        self._server = ActionServer(
            node,
            Perform,
            topics.perform(host.name),
            self._perform,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )
        host.watch(OrderStatus, self._report)
        host.watch(RobotStatus, lambda message: status.publish(to_ros(message)))

    def _stop(self, message: Bool) -> None:
        self._host.post(Stop(latched=message.data))

    def _go_to_pose(self, message: PoseStamped) -> None:
        """As in Nav2, a new goal replaces the last."""
        try:
            x, y, yaw = planar_pose(message)
        except MalformedError as error:
            refuse(self._node, "a goal_pose", error)
            return
        if self._pointed is not None:
            self._host.post(CancelOrder(self._pointed))
        self._pointed = f"goal-{uuid.uuid4().hex}"
        text = f"go to ({x:.3f}, {y:.3f}) facing {math.degrees(yaw):.1f} degrees"
        self._host.post(Order(self._pointed, text))

    async def _perform(self, goal: ServerGoalHandle) -> Perform.Result:
        order, ended = Order(_order_id(goal), goal.request.text), Future()
        self._goals[order.id] = (goal, ended)
        self._host.post(order)
        if goal.is_cancel_requested:
            self._cancel(goal)
        report: OrderStatus = await ended
        if report.status is Status.DONE:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return Perform.Result(report=to_ros(report))

    def _cancel(self, goal: ServerGoalHandle) -> CancelResponse:
        self._host.post(CancelOrder(_order_id(goal)))
        return CancelResponse.ACCEPT

    def _report(self, report: OrderStatus) -> None:
        message = to_ros(report)
        self._reports.publish(message)
        if report.id not in self._goals:
            return
        if report.status.ended:
            self._goals.pop(report.id)[1].set_result(report)
        else:
            self._goals[report.id][0].publish_feedback(Perform.Feedback(report=message))


def _order_id(goal: ServerGoalHandle) -> str:
    return f"perform-{bytes(goal.goal_id.uuid).hex()}"
