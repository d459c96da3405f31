"""/NAME/planner."""

from __future__ import annotations

from quadrille_msgs.srv import Plan
from rclpy.node import Node

from quadrille.errors import InputError
from quadrille_ros.host import Host


class PlannerNode:
    def __init__(self, node: Node, host: Host) -> None:
        self._planner = host.agent.planner
        node.create_service(Plan, "~/plan", self._plan)

    def _plan(self, request: Plan.Request, response: Plan.Response) -> Plan.Response:
        try:
            response.steps = list(self._planner.preview(request.text))
            response.accepted = True
        except InputError as error:
            response.reason = str(error)
        return response
