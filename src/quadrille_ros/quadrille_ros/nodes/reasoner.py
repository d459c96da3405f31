"""/NAME/reasoner: the radio. Negotiation is a service, and all else is on topics under /fleet."""

from __future__ import annotations

import functools
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import quadrille_msgs.msg as wire
from quadrille_msgs import srv
from rclpy.client import Client
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.task import Future

from quadrille.errors import unknown_name
from quadrille.messages.base import Decision, Message, Transmit
from quadrille.messages.body import Estimate
from quadrille.messages.traffic import Beacon, Negotiate, Verdict
from quadrille.runtime.host import Host
from quadrille_ros import topics
from quadrille_ros.convert import MalformedError, from_ros, peer_types, to_ros
from quadrille_ros.explaining import serve_answers
from quadrille_ros.nodes.deferred import Reply, create_deferred_service
from quadrille_ros.nodes.refusal import refuse

LOST_AFTER = 1.0  # s beyond the radio's longest delay, after which a request counts as lost
OPEN_CALLS = 256  # older calls are forgotten: their peer has died


@dataclass(frozen=True)
class _Caller:
    key: tuple[str | None, int, int]  # its name, its boot and its request's id
    reply: Reply
    deadline: float


class ReasonerNode:
    """The reasoner's ROS interface, which carries its radio messages to and from peers."""

    def __init__(self, node: Node, host: Host, radio: QoSProfile | int = topics.QUEUE) -> None:
        self._node, self._host = node, host
        self._callers: list[_Caller] = []
        self._calls: deque[tuple[Client, Future]] = deque()
        self._peers = {
            name: node.create_client(srv.Negotiate, topics.negotiate(name))
            for name in host.agent.context.fleet
            if name != host.name
        }
        self._publishers = {}
        for kind, ros_type in peer_types().items():
            topic, hear = topics.fleet_topic(kind), functools.partial(self._hear, kind)
            self._publishers[kind] = node.create_publisher(ros_type, topic, radio)
            node.create_subscription(ros_type, topic, hear, radio)
        create_deferred_service(node, srv.Negotiate, topics.negotiate(host.name), self._be_asked)
        serve_answers(node, host.agent.reasoner.explainer)
        decisions = node.create_publisher(wire.Decision, "~/decisions", topics.QUEUE)
        host.watch(Decision, lambda decision: decisions.publish(to_ros(decision)))
        host.watch(Transmit, self._transmit)
        host.watch(Estimate, lambda _: self._dismiss_lost())

    def reaches(self, peers: Iterable[str]) -> bool:
        """Whether discovery has found all of those."""
        return all(self._peers[name].service_is_ready() for name in peers if name in self._peers)

    def _transmit(self, transmit: Transmit) -> None:
        payload, to = transmit.payload, transmit.to
        if isinstance(payload, Negotiate):
            self._ask(str(to), payload)
        elif isinstance(payload, Verdict):
            self._answer(to, payload)
        else:
            message = to_ros(payload)
            message.address = wire.Address(sender=self._host.name, to=to or "")
            self._publishers[type(payload)].publish(message)

    def _hear(self, kind: type[Message], message: Any) -> None:
        sender, to = message.address.sender, message.address.to
        if sender != self._host.name and to in ("", self._host.name):
            self._admit(sender, kind, message)

    def _ask(self, peer: str, request: Negotiate) -> None:
        client = self._peers[peer]
        call = client.call_async(to_ros(request, srv.Negotiate.Request))
        call.add_done_callback(lambda done: self._be_answered(peer, done.result()))
        self._calls.append((client, call))
        if len(self._calls) > OPEN_CALLS:
            client, call = self._calls.popleft()
            client.remove_pending_request(call)

    def _be_answered(self, peer: str, response: srv.Negotiate.Response) -> None:
        for verdict in response.verdict:
            self._admit(peer, Verdict, verdict)

    def _be_asked(self, request: srv.Negotiate.Request, reply: Reply) -> None:
        sender = request.situation.robot
        if self._admit(sender, Negotiate, request):
            deadline = self._host.time + self._host.radio.delay + LOST_AFTER
            self._callers.append(_Caller((sender, request.boot, request.id), reply, deadline))
        else:
            reply(srv.Negotiate.Response())

    def _answer(self, to: str | None, verdict: Verdict) -> None:
        for caller in self._callers:
            if caller.key == (to, verdict.boot, verdict.id):
                self._callers.remove(caller)
                caller.reply(srv.Negotiate.Response(verdict=[to_ros(verdict)]))
                return

    def _dismiss_lost(self) -> None:
        while self._callers and self._callers[0].deadline < self._host.time:
            self._callers.pop(0).reply(srv.Negotiate.Response())

    def _admit(self, sender: str, kind: type[Message], message: object) -> bool:
        try:
            if sender not in self._peers:
                raise MalformedError(unknown_name("peer", sender, self._peers))
            payload = from_ros(kind, message)
            if isinstance(payload, Beacon):
                _check_beacon(sender, payload)
        except MalformedError as error:
            refuse(self._node, f"a {kind.__name__}", error)
            return False
        self._host.radio.accept(self._host.time, sender, payload)
        return True


def _check_beacon(sender: str, beacon: Beacon) -> None:
    """The guard keeps a beacon and works from it later, so its parts must fit together."""
    if beacon.robot != sender:
        raise MalformedError(f"{sender} sent it in the name of {beacon.robot}")
    if not (len(beacon.claim) and len(beacon.route)):
        raise MalformedError("its claim and its route need a row each")
    if not 0 <= beacon.held <= len(beacon.claim):
        raise MalformedError(f"it holds {beacon.held} of {len(beacon.claim)} poses")
    if min(beacon.footprint) <= 0 or min(beacon.tolerance, beacon.speed) < 0:
        raise MalformedError("its footprint, tolerance or speed is negative")
