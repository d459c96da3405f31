"""What robots say to each other about space.

Peers share no clock, so every time here is a duration, or a stamp that only its author reads. Any
of these may be lost, late, repeated or reordered.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from quadrille.geometry import Array, Footprint, Point, Pose2
from quadrille.messages.base import Message

SOLVED = "+"  # ends the id of the plan that answers a call


class Activity(StrEnum):
    """What a robot is doing, as far as that tells its peers whether it can give way."""

    IDLE = "idle"  # no order: standing, making room or going back
    WORKING = "working"
    KNOTTED = "knotted"  # following a joint plan
    STEERED = "steered"  # on a path that it was given, which it cannot revise
    BUSY = "busy"  # at work where it stands, and will move on
    FIXED = "fixed"  # cannot move: stopped or fallen


@dataclass(frozen=True, slots=True)
class Echo:
    """The last beacon heard from a neighbour, which acknowledges the claim in it."""

    robot: str
    boot: int
    sequence: int


@dataclass(frozen=True, slots=True, eq=False)
class Beacon(Message):
    """A robot's regular broadcast of its pose, claim and timed route."""

    robot: str
    boot: int
    sequence: int
    pose: Pose2
    footprint: Footprint
    tolerance: float  # m by which it may stray from its claim
    speed: float  # m/s at which it means to travel
    activity: Activity
    goal: Point
    claim: Array  # (n, 3) poses that it holds or asks for
    held: int  # how many of those, from the first, it holds
    route: Array  # (n, 3) of seconds from now, x and y; it stays at a last row short of the horizon
    revising: bool  # it has lost a right of way, and its route is about to change
    echoes: tuple[Echo, ...]
    stuck: bool = False  # pairs of robots cannot clear its way, so it asks for a joint plan
    knot: str = ""  # the joint plan that it follows, or followed last
    knot_progress: int = 0  # how many of its legs in that plan it has walked
    zones: tuple[ZoneState, ...] = ()
    docking: str = ""  # a peer that it consents to come close to
    crowded: bool = False  # it asks for a rolling plan
    rolling: bool = False  # its joint plan is one
    situation: tuple[Situation, ...] = ()  # its own, while it waits for a rolling plan


@dataclass(frozen=True, slots=True)
class ZoneState(Message):
    """An operator's word to close or reopen a zone or, with an `author`, the news of one closing.

    A zone is closed while any author's latest closing of it stands. Reopening lifts only the
    closings that are known, so of two changes that do not know of each other, closing wins.
    """

    zone: str
    closed: bool  # in news, False once this closing has been lifted
    version: int = 0  # how often its author has closed the zone
    author: str = ""
    awaited: tuple[str, ...] = ()  # the robots that are not known to have heard of it
    duration: float = 0.0  # s from the closing until it is to be lifted; 0 if no end is set


@dataclass(frozen=True, slots=True)
class ZoneNews(Message):
    """All that a robot knows of closings. It is said on each change, and outlasts a restart."""

    author: str  # the name under which this robot closes zones
    states: tuple[ZoneState, ...] = ()
    closed: tuple[str, ...] = ()  # the zones


@dataclass(frozen=True, slots=True)
class AvoidedZones(Message):
    """The open zones that this robot alone keeps out of. It outlasts a restart."""

    zones: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Detour(Message):
    """The open zones that this robot alone keeps out of for its running task."""

    zones: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ObstacleReport:
    """A rectangle that one robot has found, and that is not on the map.

    Only its author raises the version. Any robot that sees the place empty may say that it is gone.
    """

    author: str
    name: str
    version: int
    at: Pose2
    size: Point
    tall: bool = False  # whether a range sensor shows it, and so can show that it has gone
    gone: bool = False


@dataclass(frozen=True, slots=True)
class ObstacleNews(Message):
    """A robot's broadcast of the unmapped obstacles that it has found or has heard of."""

    robot: str
    reports: tuple[ObstacleReport, ...] = ()


@dataclass(frozen=True, slots=True)
class Situation:
    """One robot's side of a conflict, with the revision of its route that it could offer."""

    robot: str
    priority: int
    idle: bool
    completion: float  # share of its way that is behind it
    remaining: float  # m
    waited: float  # s lost to traffic in this journey
    awaited_by: tuple[str, ...]
    can_replan: bool
    detour: float  # s that its revision would cost it


@dataclass(frozen=True, slots=True)
class Negotiate(Message):
    """The request of a peer's `negotiate` service. Asking again with one id gets one answer."""

    boot: int
    id: int
    situation: Situation


@dataclass(frozen=True, slots=True)
class Verdict(Message):
    """The response of the `negotiate` service. Each request gets one at once."""

    boot: int  # of the request
    id: int
    situation: Situation  # of the robot that answers
    winner: str  # empty while that robot is still working out its revision
    ruleset: str = ""
    rule: str = ""
    file: str = ""
    line: int = 0
    speaker: str = ""  # the robot for which the rule fired
    passed: bool = False  # the rule's loser cannot yield, so the right of way went to it
    knot: bool = False  # neither can yield


@dataclass(frozen=True, slots=True)
class Wait:
    """A condition on a leg: it may start once `robot` has walked `legs` of its own."""

    robot: str
    legs: int


@dataclass(frozen=True, slots=True, eq=False)
class Leg:
    """One stretch that one robot walks in a joint plan, and what it must wait for first."""

    robot: str
    path: Array  # (n, 2)
    waits: tuple[Wait, ...]
    time: float = 0.0  # s into the plan at which it is expected to end


@dataclass(frozen=True, slots=True, eq=False)
class JointPlan(Message):
    """A knot leader's word to each member: first a call to stand still, then the plan."""

    id: str
    leader: str
    members: tuple[str, ...]
    solved: bool  # False in the call to stand still
    goals: Array  # (n, 2): where each member was heading, so that a stale plan is refused
    legs: tuple[Leg, ...]  # as sent, the receiver's own
    hopeless: tuple[str, ...] = ()  # members for which the leader found no way
    rolling: bool = False  # a crowd's, which members walk on toward and which is made anew
