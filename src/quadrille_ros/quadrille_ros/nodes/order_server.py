"""An action whose goals become orders."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.action.server import ActionServer, CancelResponse, GoalEvent, ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node

from quadrille.geometry import Pose2
from quadrille.messages.orders import CancelOrder, Order, OrderStatus, Status
from quadrille.runtime.host import Host
from quadrille_ros import topics
from quadrille_ros.convert import MalformedError
from quadrille_ros.standard import planar_pose

Locate = Callable[[PoseStamped], Pose2]  # places a goal in the map, or raises MalformedError


def go_to(order_id: str, goal: PoseStamped, locate: Locate = planar_pose) -> Order:
    """The order to go to a goal pose. Raises MalformedError."""
    x, y, yaw = locate(goal)
    text = f"go to ({x:.3f}, {y:.3f}) facing {math.degrees(yaw):.1f} degrees"
    return Order(order_id, text, goal=Pose2(x, y, yaw))


class OrderServer(ABC):
    """Base of the action servers that turn each goal into an order, and report on it.

    A goal's execute callback runs only once its order has ended. Jazzy's EventsExecutor would poll
    one that awaited the end, and so take a whole core.
    """

    def __init__(
        self, node: Node, host: Host, give: Callable[[Order], None], kind: Any, name: str
    ) -> None:
        self._host, self._give = host, give
        self._goals: dict[str, ServerGoalHandle] = {}  # by order id
        self._last_reports: dict[str, OrderStatus] = {}  # of those whose result is yet to be sent
        self._server = ActionServer(
            node,
            kind,
            name,
            self._end,
            handle_accepted_callback=self._begin,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
        )
        host.watch(OrderStatus, self._report)

    @abstractmethod
    def order(self, order_id: str, request: Any) -> Order:
        """The order that a goal becomes. Raises MalformedError."""

    @abstractmethod
    def feedback(self, report: OrderStatus) -> Any: ...

    @abstractmethod
    def result(self, report: OrderStatus) -> Any: ...

    def _begin(self, goal: ServerGoalHandle) -> None:
        order_id = _order_id(goal)
        self._goals[order_id] = goal
        goal._update_state(GoalEvent.EXECUTE)  # `execute` would also run the callback
        try:
            order = self.order(order_id, goal.request)
        except MalformedError as error:
            self._report(OrderStatus(self._host.name, order_id, "", Status.REFUSED, str(error)))
        else:
            self._give(order)

    def _end(self, goal: ServerGoalHandle) -> Any:
        report = self._last_reports.pop(_order_id(goal))
        if report.status is Status.DONE:
            goal.succeed()
        elif goal.is_cancel_requested:
            goal.canceled()
        else:
            goal.abort()
        return self.result(report)

    def _cancel(self, goal: ServerGoalHandle) -> CancelResponse:
        self._host.post(CancelOrder(_order_id(goal)))
        return CancelResponse.ACCEPT

    def _report(self, report: OrderStatus) -> None:
        if report.id not in self._goals:
            return
        if report.status.ended:
            self._last_reports[report.id] = report
            self._server.notify_execute(self._goals.pop(report.id), self._end)
        else:
            self._goals[report.id].publish_feedback(self.feedback(report))


def _order_id(goal: ServerGoalHandle) -> str:
    return topics.order_id(bytes(goal.goal_id.uuid))
