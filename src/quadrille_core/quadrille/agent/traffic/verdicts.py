"""Who has the right of way: the priority ruleset, read from both sides."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from quadrille.messages.base import Decision, FactValue
from quadrille.messages.traffic import Negotiate, Situation, Verdict
from quadrille.navigation.settings import settings
from quadrille.rules.ruleset import Ruleset
from quadrille.rules.vocabularies.priority import ASK, GIVE_WAY
from quadrille.world.scenario import Priority

TIE_BREAK = "no rule decides, so the first by name goes first"
TAKE = "take the right of way"


def facts_of(mine: Situation, theirs: Situation) -> dict[str, FactValue]:
    return {**_side("my", mine, theirs), **_side("peer", theirs, mine)}


def _side(side: str, robot: Situation, other: Situation) -> dict[str, FactValue]:
    near = robot.completion >= settings().negotiation.near_completion
    facts: dict[str, FactValue] = {
        "priority": Priority(min(max(robot.priority, Priority.LOW), Priority.RUSH)).name.lower(),
        "status": "idle" if robot.idle else "near_completion" if near else "under_way",
        "completion": round(robot.completion, 2),
        "remaining": round(robot.remaining, 1),
        "waited": round(robot.waited, 1),
        "can_replan": robot.can_replan,
        "detour": round(robot.detour, 1),
        "awaited": other.robot in robot.awaited_by,
        "first_by_name": robot.robot < other.robot,
    }
    return {f"{side}.{name}": value for name, value in facts.items()}


def judge(rules: Ruleset, request: Negotiate, mine: Situation) -> Verdict:
    """The earliest rule that fires for one robot, and does not say the same to the other, decides.

    If its loser cannot yield and its winner can, the right of way passes.
    """
    first, second = sorted((mine, request.situation), key=lambda situation: situation.robot)
    claims = [
        (firing.index, speaker.robot, firing, speaker if action.name == ASK else other)
        for speaker, other in ((first, second), (second, first))
        for firing in rules.run(facts_of(speaker, other))
        for action in firing.actions[:1]
    ]
    winner, source = first, ("priority", TIE_BREAK, "", 0, "")
    for index, speaker_name, firing, favoured in sorted(claims, key=lambda claim: claim[:2]):
        if all(other is favoured for at, _, _, other in claims if at == index):
            winner = favoured
            source = (firing.ruleset, firing.rule, firing.file, firing.line, speaker_name)
            break
    loser = second if winner is first else first
    passed = winner.can_replan and not loser.can_replan
    knot = not (winner.can_replan or loser.can_replan)
    name = (loser if passed else winner).robot
    return Verdict(request.boot, request.id, mine, name, *source, passed=passed, knot=knot)


def ranked(rules: Ruleset, situations: Iterable[Situation]) -> list[Situation]:
    """Those with the right of way first."""

    def compare(a: Situation, b: Situation) -> int:
        return -1 if judge(rules, Negotiate(0, 0, a), b).winner == a.robot else 1

    return sorted(situations, key=functools.cmp_to_key(compare))


def decision_of(now: float, verdict: Verdict, mine: Situation, theirs: Situation) -> Decision:
    """The record of a verdict, with the facts as this robot sees them."""
    facts = facts_of(mine, theirs)
    facts.update(
        winner=verdict.winner, speaker=verdict.speaker, passed=verdict.passed, knot=verdict.knot
    )
    action = TAKE if verdict.winner == mine.robot else GIVE_WAY
    return Decision(
        now, mine.robot, verdict.ruleset, verdict.rule, action, facts, (theirs.robot,),
        verdict.file, verdict.line,
    )  # fmt: skip
