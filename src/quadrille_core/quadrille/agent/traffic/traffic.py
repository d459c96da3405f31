"""Routes, negotiation, knots and the guard of one robot, behind one set of handlers."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator

import numpy as np

from quadrille.agent.part import Brief
from quadrille.agent.traffic.conditions import Conditions
from quadrille.agent.traffic.helm import Helm
from quadrille.agent.traffic.herald import Herald
from quadrille.agent.traffic.knot_leader import KnotLeader, Untied
from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.mind import Mind
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.pilot import Pilot
from quadrille.agent.traffic.searcher import Searcher
from quadrille.agent.traffic.searches import Found, Purpose
from quadrille.messages.base import Message
from quadrille.messages.orders import Standstill, Stop
from quadrille.messages.traffic import Activity, Beacon, JointPlan, Negotiate
from quadrille.messages.travel import (
    CancelGoto,
    Drive,
    Errand,
    Glide,
    Goto,
    GotoResult,
    Hold,
)
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import footprint_gap

NOTED_STOP = 0.5  # s for which the guard holds a robot before that is recorded
RESTING_TOLERANCE = 0.1  # m


class Traffic:
    def __init__(self, brief: Brief) -> None:
        self.mind = mind = Mind(brief)
        self._settings = settings()
        self._searcher = Searcher(mind)
        self._pilot = Pilot(mind, self._searcher)
        self.negotiator = Negotiator(mind, self._searcher)
        self._leader = KnotLeader(mind)
        self._member = KnotMember(mind, self._searcher, self._pilot)
        self._helm = Helm(mind)
        self.conditions = Conditions(mind, self._pilot)
        self._herald = Herald(mind, self.negotiator, self._member)
        self.stopped = self.paused = False
        self.hold = Hold(False)
        self._errand = False
        self._released_at = math.inf  # while beacons from before the stop may still be about
        self._stop_noted = math.inf

    @property
    def able(self) -> bool:
        """Whether the robot can be moved."""
        return self.mind.driver.estimate.ready and not (
            self.stopped or self.busy or self._helm.active
        )

    @property
    def busy(self) -> bool:
        """Whether it keeps its place for now. A Hold lapses while it has somewhere to go."""
        holding = self.hold.active or self._released_at < math.inf
        return self.paused or (holding and self.mind.journey.goto is None)

    def go(self, now: float, goto: Goto) -> Iterator[Message]:
        if not self._helm.driving:
            yield from self._helm.abandon("it was sent elsewhere")
        self._pilot.go(now, goto)
        if self.able and not self._member.engaged:
            yield from self._pilot.tick(now)

    def glide(self, now: float, glide: Glide) -> Iterator[Message]:
        if self.stopped or self._helm.driving:
            yield GotoResult(
                glide.id, False, "it is stopped" if self.stopped else "it is being driven"
            )
            return
        if not self._helm.active:
            self._member.leave(now)
            yield from self._pilot.end(now, False, "it was given another motion")
        self._helm.take_glide(glide)
        if self.mind.driver.estimate.ready:
            yield from self._be_steered(now)
            yield from self._steer(now)

    def drive(self, now: float, drive: Drive) -> Iterator[Message]:
        if not self.stopped and all(map(math.isfinite, drive.twist)):
            yield from self._helm.take_drive(now, drive)

    def cancel(self, now: float, cancel: CancelGoto) -> Iterator[Message]:
        if self._helm.has(cancel.id):
            yield from self._helm.abandon(
                "the path that it followed on from was withdrawn", cancel.id
            )
        goto = self.mind.journey.goto
        if goto is not None and goto.id == cancel.id:
            self._member.leave(now)
            self._searcher.forget()
            self.mind.driver.brake()
            self.mind.settle(now)

    def stop(self, now: float, stop: Stop) -> Iterator[Message]:
        """Locomotion has dropped the course, and the robot stays wherever it comes to rest."""
        latched = stop.latched
        if latched or self.stopped:
            yield from self._helm.abandon("it was stopped")
            self._member.leave(now)
            self._searcher.forget()
            if not latched:
                self.mind.driver.rest()
                self._released_at = now
            self.mind.settle(now)
            self._pilot.leaves_zones = False
        self.stopped = latched

    def pause(self, now: float, standstill: Standstill) -> Iterator[Message]:
        """A journey or a Glide is kept, and goes on afterwards. A Drive is still obeyed."""
        self.paused = standstill.active
        if self.mind.driver.located:
            yield from self._steer(now)

    def hear(self, now: float, beacon: Beacon) -> list[Message]:
        said: list[Message] = []
        known = len(self.mind.neighbours.peers)
        regained = self.mind.neighbours.hear(now, beacon)
        if regained or len(self.mind.neighbours.peers) > known:
            self.mind.lookout.forget()
        if regained:
            said.append(
                self.mind.decision(
                    now, "guard", "a lost peer is heard", "trust its claims", [beacon.robot]
                )
            )
        if beacon.zones and beacon.zones != self.mind.closures.news.states:
            said += self.conditions.hear_of_zones(now, beacon.zones)
        return said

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
            yield from self._herald.tick(now, self._activity(), stuck=False)

    def tick(self, now: float) -> Iterator[Message]:
        mind, driver = self.mind, self.mind.driver
        if not driver.located:
            return
        mind.me.position = driver.estimate.map_from_trunk.position
        mind.me.tolerance = self._settings.guard.tolerance[driver.estimate.level]
        self._searcher.tread()
        if now - self._released_at > self._settings.guard.silence:
            self._released_at = math.inf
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
        if self._helm.active and driver.estimate.ready:
            yield from self._be_steered(now)
        elif not self.able:
            self._stay(now)
        else:
            stuck = yield from self._travel(now)
        yield from self._steer(now)
        errand = self.able and (self._pilot.on_errand or self._member.engaged)
        if errand != self._errand:
            self._errand = errand
            yield Errand(errand, "making room" if errand else "")
        yield from self._herald.tick(now, self._activity(), stuck)

    def _be_steered(self, now: float) -> Iterator[Message]:
        self._member.leave(now)
        self._searcher.forget()
        self.negotiator.rest()
        yield from self._helm.tick(now)
        if self.mind.journey.goto is not None:
            self._pilot.replan("it is no longer driven")
        elif not self._helm.active:
            self.mind.settle(now)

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
        if self._pilot.make_space(now):
            member.leave(now)
            negotiator.rest()
            return False
        member.tick(now)
        if member.engaged:
            negotiator.rest()
        else:
            yield from self._pilot.tick(now)
            negotiator.find_conflicts(now)
            yield from negotiator.tick(now)
        held = now - driver.blocked_since > self._settings.knots.stall
        stuck = held or negotiator.boxed_in or mind.journey.dithers(now)
        stuck &= (member.walking or not member.engaged) and now >= mind.journey.calm_until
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
        glide, goto = self._helm.glide, mind.journey.goto
        driver.steered = self._helm.active or self._member.walking or self._pilot.backing
        mind.me.docking = glide.docking if glide else self.hold.docking if self.busy else ""
        tolerance = glide.tolerance if glide else goto.tolerance if goto else RESTING_TOLERANCE
        driver.planned = not self._helm.active
        driver.usual_speed = max(mind.journey.speed, mind.cruise_speed)
        cap = 0.0 if self._frozen else min(mind.speed_limit, self._docking_speed())
        if (course := driver.steer(now, mind.neighbours, mind.lookout, cap, tolerance)) is not None:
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

    @property
    def _frozen(self) -> bool:
        return self.paused and not self._helm.driving

    def _docking_speed(self) -> float:
        mind, guard = self.mind, self._settings.guard
        peer = mind.neighbours.peers.get(mind.me.docking)
        if peer is None or not len(peer.claim):
            return math.inf
        pose = np.array(mind.driver.estimate.map_from_trunk)
        gap = footprint_gap(pose, (*mind.me.footprint,), peer.claim[0], (*peer.beacon.footprint,))
        room = max(gap - mind.neighbours.gap(peer) - guard.gap, 0.0)
        return math.sqrt(guard.docking_speed**2 + self._settings.tracking.braking * room)

    def _activity(self) -> Activity:
        if self._helm.active and self.mind.driver.estimate.ready and not self._frozen:
            return Activity.STEERED
        if not self.able:
            return Activity.BUSY if self.busy and not self.stopped else Activity.FIXED
        if self._member.walking:
            return Activity.KNOTTED
        return Activity.IDLE if self.mind.journey.goto is None else Activity.WORKING
