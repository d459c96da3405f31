"""The reasoner's faculty for getting about: it hands each message to the robot's Traffic."""

from __future__ import annotations

from collections.abc import Iterable

from quadrille.agent.traffic.knot_leader import JointPlanResult
from quadrille.agent.traffic.searches import RouteResult
from quadrille.agent.traffic.traffic import Traffic
from quadrille.component import Component, Handler, RobotContext
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate, Scan
from quadrille.messages.orders import Standstill, Stop
from quadrille.messages.traffic import (
    Activity,
    Beacon,
    JointPlan,
    Negotiate,
    Verdict,
    ZoneNews,
    ZoneState,
)
from quadrille.messages.travel import (
    CancelGoto,
    Drive,
    FollowPath,
    Goto,
    Hold,
    Locate,
    Located,
    Obstruction,
    Pace,
    RouteStyle,
    SpeedLimit,
)


class Navigation(Component):
    def __init__(self, context: RobotContext) -> None:
        self.period = limits().rates.reasoner
        self.traffic = Traffic(context)

    def handlers(self) -> dict[type[Message], Handler]:
        traffic = self.traffic
        return {
            Estimate: self._on_estimate,
            Scan: self._on_scan,
            Stop: traffic.stop,
            Standstill: traffic.pause,
            Hold: self._on_hold,
            Locate: self._on_locate,
            Goto: traffic.go,
            CancelGoto: traffic.cancel,
            FollowPath: traffic.follow,
            RouteStyle: traffic.conditions.set_bearing,
            Drive: traffic.drive,
            Pace: traffic.conditions.set_pace,
            SpeedLimit: traffic.conditions.limit_speed,
            Obstruction: traffic.conditions.obstruct,
            Beacon: traffic.hear,
            ZoneState: traffic.conditions.set_zone,
            ZoneNews: traffic.conditions.recall_zones,
            Negotiate: traffic.answer,
            Verdict: traffic.negotiator.calls.hear,
            JointPlan: traffic.join,
            RouteResult: traffic.take_search,
            JointPlanResult: traffic.take_plan,
        }

    def tick(self, now: float) -> Iterable[Message]:
        return self.traffic.tick(now)

    def _on_estimate(self, now: float, estimate: Estimate) -> tuple[()]:
        self.traffic.state.observe(now, estimate)
        return ()

    def _on_scan(self, now: float, scan: Scan) -> tuple[()]:
        state = self.traffic.state
        state.scans.look(now, scan, state.path.estimate.map_from_trunk)
        return ()

    def _on_hold(self, now: float, hold: Hold) -> tuple[()]:
        self.traffic.hold = hold
        return ()

    def _on_locate(self, now: float, locate: Locate) -> list[Message]:
        peer = self.traffic.state.neighbours.peers.get(locate.robot)
        if peer is None or peer.lost:
            return [Located(locate.robot, None)]
        travelling = peer.beacon.activity is not Activity.IDLE and peer.mobile
        route = peer.beacon.route - (now - peer.heard, 0.0, 0.0)
        return [Located(locate.robot, peer.beacon.pose, travelling, route)]
