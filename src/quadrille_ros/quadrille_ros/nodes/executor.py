"""/NAME/executor: orders and teleoperation come in, and progress goes out."""

from __future__ import annotations

import uuid
from collections.abc import Callable

import quadrille_msgs.msg as wire
from geometry_msgs.msg import PoseStamped, Twist
from quadrille_msgs.action import Perform
from rclpy.node import Node

from quadrille.messages.orders import CancelOrder, Order, OrderStatus
from quadrille.messages.travel import Drive
from quadrille.runtime.host import Host
from quadrille_ros import topics
from quadrille_ros.convert import MalformedError, from_ros, to_ros
from quadrille_ros.nodes.navigate import OFFERED, NavigateServer
from quadrille_ros.nodes.order_server import Locate, OrderServer, go_to
from quadrille_ros.nodes.refusal import refuse
from quadrille_ros.standard import planar_pose, planar_twist


class PerformServer(OrderServer):
    """The server of the `perform` action, whose goal is an order in English or a script."""

    def order(self, order_id: str, request: Perform.Goal) -> Order:
        about = {"text": request.text, "script": request.script, "goal": request.goal}
        return from_ros(Order, wire.Order(id=order_id, priority=request.priority, **about))

    def feedback(self, report: OrderStatus) -> Perform.Feedback:
        return Perform.Feedback(report=to_ros(report))

    def result(self, report: OrderStatus) -> Perform.Result:
        return Perform.Result(report=to_ros(report))


class ExecutorNode:
    """The executor's ROS interface, which takes orders, goal poses and teleoperation."""

    def __init__(
        self,
        node: Node,
        host: Host,
        give: Callable[[Order], None] | None = None,
        locate: Locate = planar_pose,
    ) -> None:
        """Orders are passed to `give`, by default straight to the agent."""
        self._node, self._host, self._give = node, host, give or host.post
        self._locate = locate
        self._pointed: str | None = None  # the order that goal_pose gave last
        name = host.name
        reports = node.create_publisher(
            wire.OrderStatus, topics.orders(name), topics.latched(topics.QUEUE)
        )
        host.watch(OrderStatus, lambda report: reports.publish(to_ros(report)))
        node.create_subscription(PoseStamped, "goal_pose", self._go_to_pose, topics.QUEUE)
        node.create_subscription(Twist, topics.TELEOPERATION, self._drive, topics.lossy(1))
        node.create_subscription(wire.CancelOrder, topics.cancel(name), self._cancel, topics.QUEUE)
        PerformServer(node, host, self._give, Perform, topics.perform(name))
        if OFFERED:
            NavigateServer(node, host, self._give, locate)

    def _go_to_pose(self, message: PoseStamped) -> None:
        """As in Nav2, a new goal replaces the last."""
        try:
            order = go_to(f"goal-{uuid.uuid4().hex}", message, self._locate)
        except MalformedError as error:
            refuse(self._node, "a goal_pose", error)
            return
        if self._pointed is not None:
            self._host.post(CancelOrder(self._pointed))
        self._pointed = order.id
        self._give(order)

    def _drive(self, message: Twist) -> None:
        try:
            self._host.post(Drive(planar_twist(message)))
        except MalformedError as error:
            refuse(self._node, "a teleoperation command", error)

    def _cancel(self, message: wire.CancelOrder) -> None:
        self._host.post(CancelOrder(message.id, message.reason))
