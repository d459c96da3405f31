"""Routes, negotiation, knots and the guard of one robot, behind one set of handlers."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator

from quadrille.agent.part import Brief
from quadrille.agent.traffic.knot_leader import KnotLeader, Untied
from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.mind import Mind
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.neighbours import echo_of
from quadrille.agent.traffic.pilot import Pilot
from quadrille.agent.traffic.searcher import Searcher
from quadrille.agent.traffic.searches import Found, Purpose
from quadrille.geometry import Array
from quadrille.messages.base import Message, Transmit
from quadrille.messages.traffic import Activity, Beacon, JointPlan, Negotiate, ZoneState
from quadrille.messages.travel import CancelGoto, Errand, Goto
from quadrille.navigation.settings import settings

NOTED_STOP = 0.5  # s for which the guard holds a robot before that is recorded
ROUNDING = 1e-6  # s


class Traffic:
    def __init__(self, brief: Brief) -> None:
        self.mind = mind = Mind(brief)
        self._settings = settings()
        self._searcher = Searcher(mind)
        self._pilot = Pilot(mind, self._searcher)
        self.negotiator = Negotiator(mind, self._searcher)
        self._leader = KnotLeader(mind)
        self._member = KnotMember(mind, self._searcher, self._pilot)
        self.stopped = self.busy = False
        self._errand = False
        self._stop_noted = math.inf
        self._sequence = 0
        self._beacon_sent = -math.inf
        self._beacon_gist: tuple[object, ...] = ()

    @property
    def able(self) -> bool:
        """Whether the robot can be moved."""
        return self.mind.driver.estimate.ready and not (self.stopped or self.busy)

    def go(self, now: float, goto: Goto) -> Iterator[Message]:
        self._pilot.go(now, goto)
        if self.able and not self._member.engaged:
            yield from self._pilot.tick(now)

    def cancel(self, now: float, cancel: CancelGoto) -> tuple[()]:
        goto = self.mind.journey.goto
        if goto is not None and goto.id == cancel.id:
            self._member.leave(now)
            self._searcher.forget()
            self.mind.driver.brake()
            self.mind.settle(now)
        return ()

    def stop(self, now: float, latched: bool) -> None:
        """Locomotion has dropped the course, and the robot stays wherever it comes to rest."""
        if latched or self.stopped:
            self._member.leave(now)
            self._searcher.forget()
            if not latched:
                self.mind.driver.rest()
            self.mind.settle(now)
        self.stopped = latched

    def hear(self, now: float, beacon: Beacon) -> list[Message]:
        said: list[Message] = []
        if self.mind.neighbours.hear(now, beacon):
            said.append(
                self.mind.decision(
                    now, "guard", "a lost peer is heard", "trust its claims", [beacon.robot]
                )
            )
        if beacon.zones and beacon.zones != self.mind.closures.news:
            for state in beacon.zones:
                said += self.set_zone(now, state) if state.version else ()
        return said

    def set_zone(self, now: float, state: ZoneState) -> Iterator[Message]:
        if self.mind.closures.take(state):
            rule, action = (
                ("a zone is closed", "keep out") if state.closed else ("a zone is open", "use it")
            )
            yield self.mind.decision(now, "route", rule, action, zone=state.zone)
            if not state.closed and not self.mind.driver.finished:
                self._pilot.replan(f"the zone {state.zone} is open again")

    def answer(self, now: float, request: Negotiate) -> Iterator[Message]:
        return self.negotiator.answer(now, request, self.able and not self._member.engaged)

    def join(self, now: float, plan: JointPlan) -> Iterator[Message]:
        if self.able:
            yield from self._member.hear(now, plan)

    def take_plan(self, now: float, untied: Untied) -> Iterator[Message]:
        if self._leader.take(now, untied):
            yield from self.join(now, untied.plan)

    def take_search(self, now: float, found: Found) -> Iterator[Message]:
        pending = self._searcher.finish(found)
        if pending is None:
            return
        course = self.mind.driver.course
        if pending.request.purpose is Purpose.ALONE:
            yield from self._pilot.take(now, pending, found)
        elif pending.request.purpose is Purpose.LEGS:
            self._member.take(now, pending, found)
        else:
            yield from self.negotiator.take(now, pending, found)
        if self.mind.driver.course != course:
            yield from self._steer(now)
            yield self._beacon(now, self.mind.driver.route(now), stuck=False)

    def tick(self, now: float) -> Iterator[Message]:
        mind, driver = self.mind, self.mind.driver
        if not driver.located:
            return
        mind.me.position = driver.estimate.map_from_trunk.position
        mind.me.tolerance = self._settings.guard.tolerance[driver.estimate.level]
        self._searcher.tread()
        for peer in mind.neighbours.review(now):
            silence = now - peer.heard
            yield mind.decision(
                now,
                "guard",
                "a peer is lost",
                "keep off its last claim",
                [peer.name],
                silence=silence,
            )
        stuck = False
        if not self.able:
            self._stay(now)
        else:
            stuck = yield from self._travel(now)
        yield from self._steer(now)
        errand = self.able and (self._pilot.on_errand or self._member.engaged)
        if errand != self._errand:
            self._errand = errand
            yield Errand(errand, "making room" if errand else "")
        if self._beacon_is_due(now, stuck):
            yield self._beacon(now, driver.route(now), stuck)

    def _stay(self, now: float) -> None:
        """A robot that cannot walk claims where it is, and starts from there afterwards."""
        mind, driver = self.mind, self.mind.driver
        self._member.leave(now)
        self._searcher.forget()
        self.negotiator.rest()
        if self.busy and not self.stopped:
            driver.brake()
        elif not driver.finished and driver.estimate.twist.speed > 0.02 and driver.estimate.ready:
            return  # locomotion is braking, inside the claim
        if driver.moved or not (driver.finished or self.busy):
            driver.rest()
        if mind.journey.goto is None:
            mind.settle(now)
        else:
            self._pilot.replan("it can walk again")

    def _travel(self, now: float) -> Generator[Message, None, bool]:
        """Returns whether the robot is stuck."""
        mind, driver, member, negotiator = (
            self.mind,
            self.mind.driver,
            self._member,
            self.negotiator,
        )
        member.tick(now)
        if member.engaged:
            negotiator.rest()
        else:
            yield from self._pilot.tick(now)
            negotiator.find_conflicts(now, driver.route(now))
            yield from negotiator.tick(now)
        held = now - driver.blocked_since > self._settings.knots.stall
        stuck = held or negotiator.boxed_in or mind.journey.dithers(now)
        stuck = stuck and (member.walking or not member.engaged)
        if (
            call := self._leader.call(now, stuck, {*negotiator.conflicts, driver.blocker})
        ) is not None:
            yield from member.hear(now, call)
        yield from self._leader.tick(now, member.knot)
        return stuck

    def _steer(self, now: float) -> Iterator[Message]:
        mind, driver = self.mind, self.mind.driver
        if self.stopped:
            return
        if (course := driver.steer(now, mind.neighbours, mind.lookout)) is not None:
            yield course
        if now - driver.blocked_since > NOTED_STOP and self._stop_noted != driver.blocked_since:
            self._stop_noted = driver.blocked_since
            peers = [driver.blocker] if driver.blocker in mind.neighbours.peers else []
            yield mind.decision(
                now,
                "guard",
                "the ground ahead is not cleared",
                "stop",
                peers,
                blocker=driver.blocker,
            )

    def _activity(self) -> Activity:
        if not self.able:
            return Activity.BUSY if self.busy and not self.stopped else Activity.FIXED
        if self._member.walking:
            return Activity.KNOTTED
        return Activity.IDLE if self.mind.journey.goto is None else Activity.WORKING

    def _gist(self, stuck: bool) -> tuple[object, ...]:
        """What peers should hear of at once when it changes."""
        member = self._member
        return (
            self.mind.driver.course,
            self._activity(),
            stuck,
            self.negotiator.revising,
            member.knot,
        )

    def _beacon_is_due(self, now: float, stuck: bool) -> bool:
        radio, since = self._settings.radio, now - self._beacon_sent + ROUNDING
        if since >= radio.quiet_period or self._gist(stuck) != self._beacon_gist:
            return True
        close = self.mind.neighbours.close()
        if since >= radio.busy_period:
            return bool(close)
        return self.mind.driver.short or any(peer.is_short for peer in close)

    def _beacon(self, now: float, route: Array, stuck: bool) -> Transmit:
        mind, me, member = self.mind, self.mind.me, self._member
        self._sequence += 1
        self._beacon_sent, self._beacon_gist = now, self._gist(stuck)
        claim, held = mind.driver.claim(self._sequence)
        return Transmit(
            Beacon(
                robot=me.name,
                boot=me.boot,
                sequence=self._sequence,
                pose=mind.driver.estimate.map_from_trunk,
                footprint=me.footprint,
                tolerance=me.tolerance,
                speed=me.speed,
                activity=self._activity(),
                goal=me.goal,
                claim=claim,
                held=held,
                route=route,
                revising=self.negotiator.revising,
                echoes=tuple(echo_of(peer) for peer in mind.neighbours.close()),
                stuck=stuck,
                knot=member.knot,
                knot_progress=member.walked,
                zones=mind.closures.news,
            )
        )
