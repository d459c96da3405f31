"""/NAME/planner: says what steps an order would become."""

from __future__ import annotations

from quadrille_msgs.srv import Plan
from rclpy.node import Node

from quadrille.errors import InputError
from quadrille.runtime.host import Host
from quadrille_ros import topics


class PlannerNode:
    """The planner's ROS interface: the service that plans an order without running it."""

    def __init__(self, node: Node, host: Host) -> None:
        self._planner = host.agent.planner
        node.create_service(Plan, topics.plan(host.name), self._plan)

    def _plan(self, request: Plan.Request, response: Plan.Response) -> Plan.Response:
        try:
            response.steps = list(self._planner.preview(request.text))
            response.accepted = True
        except InputError as error:
            response.reason = str(error)
        except Exception as error:  # a plugin's verb must not bring the robot down
            response.reason = f"Planner raised {type(error).__name__}: {error}"
        return response
