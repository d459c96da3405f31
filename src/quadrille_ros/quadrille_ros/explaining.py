"""Both ends of a robot's `explain` service."""

from __future__ import annotations

from typing import TYPE_CHECKING

from quadrille_msgs.srv import Explain
from rclpy.node import Node

from quadrille.explain.inquiry import Answer
from quadrille.live.registry import UnreachableError
from quadrille_ros import topics
from quadrille_ros.session import Session

if TYPE_CHECKING:
    from quadrille.agent.explainer import Explainer

PATIENCE = 15.0  # s of wall time, to find the service and again to be answered


def serve_answers(node: Node, explainer: Explainer) -> None:
    """Offers the service that answers questions.

    It is answered between steps, so also while the fleet is paused.
    """

    def explain(request: Explain.Request, response: Explain.Response) -> Explain.Response:
        reply = explainer.answer(request.question)
        response.answer = reply.text
        response.understood, response.known = reply.understood, reply.known
        return response

    node.create_service(Explain, topics.explain(explainer.memory.robot), explain)


def ask(session: Session, node: Node, robot: str, question: str) -> Answer:
    client = node.create_client(Explain, topics.explain(robot))
    try:
        if session.spin_until(client.service_is_ready, PATIENCE):
            call = client.call_async(Explain.Request(question=question.replace("\0", " ")))
            if session.spin_until(call.done, PATIENCE):
                response = call.result()
                return Answer(response.answer, response.understood, response.known)
    finally:
        node.destroy_client(client)
    raise UnreachableError(f"{robot} does not answer.")
