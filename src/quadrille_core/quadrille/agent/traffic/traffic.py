"""Routes, negotiation, knots and the guard of one robot, behind one set of handlers."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator

from quadrille.agent.traffic.beacon_publisher import BeaconPublisher
from quadrille.agent.traffic.conditions import Conditions
from quadrille.agent.traffic.direct_control import DirectControl
from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.holds import Holds
from quadrille.agent.traffic.joint_planning import JointPlanning
from quadrille.agent.traffic.lane_keeper import LaneKeeper
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.peer_table import Arrival
from quadrille.agent.traffic.plan_leader import JointPlanResult
from quadrille.agent.traffic.route_client import RouteClient
from quadrille.agent.traffic.searches import Purpose, RouteResult
from quadrille.agent.traffic.state import TrafficState
from quadrille.agent.traffic.steering import SteeringPolicy
from quadrille.agent.traffic.stepping_aside import SteppingAside
from quadrille.agent.traffic.trajectory_manager import Mover
from quadrille.component import Component, Handler, RobotContext
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate, Scan
from quadrille.messages.orders import Standstill, Stop
from quadrille.messages.sensing import Cloud, Depth
from quadrille.messages.stairs import SeenTerrain
from quadrille.messages.traffic import (
    Activity,
    AvoidedZones,
    Beacon,
    Detour,
    JointPlan,
    Negotiate,
    ObstacleNews,
    Verdict,
    ZoneNews,
    ZoneState,
)
from quadrille.messages.travel import (
    CancelGoto,
    Drive,
    FollowPath,
    Goto,
    GotoResult,
    Hold,
    Locate,
    Located,
    Obstruction,
    OwnMotion,
    Pace,
    RouteStyle,
    SpeedLimit,
)
from quadrille.navigation.settings import settings


class Traffic(Component):
    """The component that moves a robot among its peers: it chooses who steers, under the guard."""

    def __init__(self, context: RobotContext) -> None:
        self.period = limits().rates.reasoner
        self.state = state = TrafficState(context)
        self.neighbours, self.scans = state.neighbours, state.scans
        self._settings = settings()
        self._routes = RouteClient(state)
        self._goals = GoalManager(state, self._routes)
        self.negotiator = Negotiator(state, self._routes)
        self._joint = JointPlanning(state, self._routes, self._goals, self.negotiator)
        self._member, self._crowding = self._joint.member, self._joint.crowding
        self._aside = SteppingAside(state, self._routes, self._goals, self._member)
        self._lanes = LaneKeeper(state, self._goals)
        self._direct = DirectControl(state)
        self._conditions = Conditions(state, self._goals)
        self._beacons = BeaconPublisher(state, self.negotiator, self._member)
        self.holds = Holds(state, self._direct)
        self._steering = SteeringPolicy(state, self.holds, self._direct, self._routes)
        self._own_motion = False

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            Estimate: self.state.observe,
            Scan: self.look,
            Depth: self.scans.note_depth,
            Cloud: self.scans.note_depth,
            Stop: self.stop,
            Standstill: self.pause,
            Hold: self.holds.take,
            Locate: self.locate,
            Goto: self.go,
            CancelGoto: self.cancel,
            FollowPath: self.follow,
            Drive: self.drive,
            RouteStyle: self._conditions.set_style,
            Pace: self._conditions.set_pace,
            SpeedLimit: self._conditions.limit_speed,
            Obstruction: self._conditions.obstruct,
            SeenTerrain: self._conditions.find_stairs,
            ObstacleNews: self._conditions.hear_of_obstacles,
            ZoneState: self._conditions.set_zone,
            AvoidedZones: self._conditions.avoid_zones,
            Detour: self._conditions.avoid_zones,
            ZoneNews: self._conditions.recall_zones,
            Beacon: self.hear,
            Negotiate: self.answer,
            Verdict: self.negotiator.calls.hear,
            JointPlan: self.join,
            RouteResult: self.take_search,
            JointPlanResult: self.take_plan,
        }

    @property
    def _is_free(self) -> bool:
        """Whether it chooses its own route."""
        return self.holds.able and not (self._member.engaged or self._aside.active)

    def look(self, now: float, scan: Scan) -> tuple[()]:
        self.scans.look(now, scan, self.state.path.estimate.map_from_trunk)
        return ()

    def locate(self, now: float, locate: Locate) -> list[Message]:
        peer = self.neighbours.peers.get(locate.robot)
        if peer is None or peer.lost:
            return [Located(locate.robot, None)]
        travelling = peer.beacon.activity is not Activity.IDLE and peer.mobile
        route = peer.beacon.route - (now - peer.heard, 0.0, 0.0)
        return [Located(locate.robot, peer.beacon.pose, travelling, route)]

    def go(self, now: float, goto: Goto) -> Iterator[Message]:
        if not self._direct.driving:
            yield from self._direct.abandon("it was sent elsewhere")
        self._goals.go(now, goto)
        if self._is_free:
            yield from self._goals.tick(now)

    def follow(self, now: float, follow: FollowPath) -> Iterator[Message]:
        if self.holds.stopped or self._direct.driving:
            yield GotoResult(
                follow.id, False, "it is stopped" if self.holds.stopped else "it is being driven"
            )
            return
        if not self._direct.active:
            self._member.leave(now)
            yield from self._goals.end(now, False, "it was given another motion")
        self._direct.take_path(follow)
        if self.state.path.estimate.ready:
            yield from self._be_steered(now)
            yield from self._steer(now)

    def drive(self, now: float, drive: Drive) -> Iterator[Message]:
        if not self.holds.stopped and all(map(math.isfinite, drive.twist)):
            yield from self._direct.take_drive(now, drive)

    def cancel(self, now: float, cancel: CancelGoto) -> Iterator[Message]:
        if self._direct.has(cancel.id):
            yield from self._direct.abandon(
                "the path that it followed on from was withdrawn", cancel.id
            )
        goto = self.state.journey.goto
        if goto is not None and goto.id == cancel.id:
            self._member.leave(now)
            self._routes.forget()
            self.state.path.brake()
            self.state.settle(now)

    def stop(self, now: float, stop: Stop) -> Iterator[Message]:
        """Locomotion has dropped the trajectory, and the robot stays wherever it comes to rest."""
        if stop.latched or self.holds.stopped:
            yield from self._direct.abandon("it was stopped")
            self._member.leave(now)
            self._routes.forget()
            if not stop.latched:
                self.state.path.rest()
            self.state.settle(now)
            self._goals.leave_zones(False)
        self.holds.set_stop(now, stop.latched)

    def pause(self, now: float, standstill: Standstill) -> Iterator[Message]:
        """A journey or a FollowPath is kept, and goes on afterwards. A Drive is still obeyed."""
        self.holds.paused = standstill.active
        if self.state.path.located:
            yield from self._steer(now)

    def hear(self, now: float, beacon: Beacon) -> Iterable[Message]:
        arrival = self.neighbours.hear(now, beacon)
        return self._take_news(now, beacon, arrival) if arrival or beacon.zones else ()

    def _take_news(self, now: float, beacon: Beacon, arrival: Arrival | None) -> Iterator[Message]:
        if arrival:
            self.scans.forget()
        if arrival is Arrival.REGAINED:
            rule, action = "a lost peer is heard", "trust its claims"
            yield self.state.decision(now, "guard", rule, action, [beacon.robot])
        if beacon.zones and beacon.zones != self.state.closures.news.states:
            yield from self._conditions.hear_of_zones(now, beacon.zones)

    def answer(self, now: float, request: Negotiate) -> Iterator[Message]:
        return self.negotiator.answer(now, request, self._is_free and not self.state.path.climbing)

    def join(self, now: float, plan: JointPlan) -> Iterator[Message]:
        if self.holds.able and not (self._aside.active or self.state.path.climbing):
            yield from self._joint.hear(now, plan)

    def take_plan(self, now: float, result: JointPlanResult) -> Iterator[Message]:
        return self._joint.take(now, result)

    def take_search(self, now: float, found: RouteResult) -> Iterator[Message]:
        pending = self._routes.finish(now, found)
        if pending is None:
            return
        course = self.state.path.course
        if pending.request.purpose is Purpose.ALONE:
            yield from self._goals.take(now, pending, found)
        elif pending.request.purpose is Purpose.LEGS:
            self._member.take(now, pending, found)
        elif pending.request.purpose is Purpose.ASIDE:
            self._aside.take(now, pending, found)
        else:
            yield from self.negotiator.take(now, pending, found)
        if self.state.path.course != course:
            yield from self._steer(now)
            yield from self._beacons.tick(now, self._activity(), False, self._crowding.asks(now))

    def tick(self, now: float) -> Iterator[Message]:
        state, path = self.state, self.state.path
        if not path.located:
            return
        state.me.position = path.estimate.map_from_trunk.position
        state.me.tolerance = self._settings.guard.tolerance[path.estimate.level]
        self._routes.tread()
        self.holds.review(now)
        for peer in state.neighbours.review(now):
            rule, action = "a peer is lost", "keep off its last claim"
            yield state.decision(now, "guard", rule, action, [peer.name], silence=now - peer.heard)
        yield from self._conditions.share_obstacles(now)
        yield from state.people.review(now, path, state.journey.goto is None, self.holds.able)
        stuck = False
        if self._direct.active and path.estimate.ready:
            yield from self._be_steered(now)
        elif not self.holds.able:
            self._stay(now)
        else:
            stuck = yield from self._travel(now)
        yield from self._steer(now)
        own_motion = self.holds.able and (self._goals.moves_unasked or self._member.may_move)
        if own_motion != self._own_motion:
            self._own_motion = own_motion
            yield OwnMotion(own_motion, "making room" if own_motion else "")
        yield from self._beacons.tick(now, self._activity(), stuck, self._crowding.asks(now))

    def _be_steered(self, now: float) -> Iterator[Message]:
        self._aside.leave()
        self._member.leave(now)
        self._routes.forget()
        self.negotiator.rest()
        yield from self._direct.tick(now)
        if self.state.journey.goto is not None:
            self._goals.replan("it is no longer driven")
        elif not self._direct.active:
            self.state.settle(now)

    def _stay(self, now: float) -> None:
        """A robot that cannot walk claims where it is, and starts from there afterwards."""
        state, path = self.state, self.state.path
        self._aside.leave()
        self._member.leave(now)
        self._routes.forget()
        self.negotiator.rest()
        if self.holds.busy and not self.holds.stopped:
            path.brake()
        elif not path.finished and path.estimate.twist.speed > 0.02 and path.estimate.ready:
            return  # locomotion is braking, inside the claim
        if path.moved or not (path.finished or self.holds.busy):
            path.rest()
        if state.journey.goto is None:
            state.settle(now)
        else:
            self._goals.replan("it can walk again")

    def _travel(self, now: float) -> Generator[Message, None, bool]:
        """Returns whether the robot is stuck."""
        member, negotiator, crowding = self._member, self.negotiator, self._crowding
        yield from self._aside.tick(now)
        if self._aside.active or self._goals.make_space(now):
            member.leave(now)
            negotiator.rest()
            return False
        yield from self._joint.follow(now)
        if member.engaged:
            negotiator.rest()
        else:
            yield from self._goals.tick(now)
            negotiator.find_conflicts(now)
            yield from self._lanes.tick(now)
            yield from negotiator.tick(now, crowding.is_hopeful(now))
        steering, path = self._steering, self.state.path
        stuck = self._joint.is_stuck(now) and not (steering.stairs_taken or path.climbing)
        crowding.review(now, stuck)
        stuck &= not crowding.is_hopeful(now)
        yield from self._joint.lead(now, stuck)
        return stuck

    def _steer(self, now: float) -> Iterator[Message]:
        return self._steering.steer(now, self._mover)

    @property
    def _mover(self) -> Mover:
        if self._direct.active:
            return Mover.DIRECT
        if self._aside.active:
            return Mover.ASIDE
        knotted = self._member.walking and not self._member.rolling
        return Mover.MANOEUVRE if knotted or self._goals.backing else Mover.ROUTE

    def _activity(self) -> Activity:
        if self._direct.active and self.state.path.estimate.ready and not self.holds.frozen:
            return Activity.STEERED
        if not self.holds.able:
            return Activity.BUSY if self.holds.busy and not self.holds.stopped else Activity.FIXED
        if self._aside.active:
            return Activity.STEERED
        if self._member.walking or self._member.rolling:
            return Activity.KNOTTED
        return Activity.IDLE if self.state.journey.goto is None else Activity.WORKING
