"""Answers "why did you ...?" and "who had right of way?" from recorded decisions."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from quadrille.explain.inquiry import Answer, Inquiry, seconds
from quadrille.explain.memory import INSTANT
from quadrille.explain.wording import account, action_words
from quadrille.language.wording import listed
from quadrille.messages.base import Decision
from quadrille.messages.orders import Status

MOST_PEERS = 3  # of whom one answer tells
SEQUEL = 5.0  # s within which a revised route belongs to the verdict before it
HOLDS = re.compile(
    r"^(?:wait|stop|stand for|stand still|halt|brake|pause|hold|give way|step aside)\b"
)
FILLER = re.compile(
    r"an?|and|at|by|decided?|did|do|for|in|it|just|like|my|of|on|so|that|then?|there|this|to|way"
    r"|with|your?"
)
TOPICS = {  # words that ask about a whole ruleset
    "route": r"route|path|th(?:is|at) way|detour|re-?plan|re-?route|(?:go|going|went) a?round"
    r"|turn(?:ing)? (?:back|a?round)|go(?:ing)? back",
    "locomotion": r"gait|skill",
    "sophistication": r"levels?|sophistication|mechanism",
    "obstacles": r"obstacles?",
    "people": r"people|person|someone|vehicles?|forklift|corners?",
}


def accounts(inquiry: Inquiry, decisions: Iterable[Decision]) -> list[str]:
    return [account(d, inquiry.memory.rules(d.ruleset, d.t)) for d in decisions]


def latest(decisions: list[Decision]) -> list[Decision]:
    """All that share the last one's instant."""
    return [decision for decision in decisions if decision.t >= decisions[-1].t - INSTANT]


def what_was_decided(inquiry: Inquiry) -> Answer:
    if not (found := latest(inquiry.decisions())):
        return inquiry.nothing("of any decision")
    return Answer.of(*accounts(inquiry, found))


def why(inquiry: Inquiry, words: str) -> Answer:
    """Explains something that the robot did. `words` are what follows "why did you"."""
    exact = latest(
        inquiry.decisions(lambda d: _plain(words) in map(_plain, (d.action, action_words(d))))
    )
    pinned = exact and inquiry.asked_time is not None and abs(exact[0].t - inquiry.time) < 0.006
    if re.match(r"(?:wait|stop|halt|paus|stand(?:ing)? still|not mov|stuck|block|late|hold(?:ing)? "
                r"(?:back|up))|tak\w+ so long", words):  # fmt: skip
        return _why_wait(inquiry, words, exact if pinned else [])
    if pinned:
        return _with_causes(inquiry, exact)
    if re.match(r"giv\w+ way|yield|mak\w+ (?:room|way)|(?:step|mov)\w* aside|let\w* \w+ ", words):
        return _for_people(inquiry, words) or _why_verdict(inquiry, words, first=False)
    if re.match(r"go\w* (?:first|before|ahead)|(?:tak|hav|get)\w* (?:the )?right of way", words):
        return _why_verdict(inquiry, words, first=True)
    if re.match(r"fail|giv\w+ up|refus|abort|tim\w+ out|cancel", words):
        return why_failed(inquiry)
    if not (found := _mentioning(inquiry, words)):
        if words.startswith("slow"):
            return _why_wait(inquiry, words, [])
        return _as_ordered(inquiry, words) or inquiry.nothing(f'of a decision like "{words}"')
    return _with_causes(inquiry, latest(found))


def who_had_the_way(inquiry: Inquiry, words: str) -> Answer:
    if not (verdicts := _last_with_each(_verdicts(inquiry, words))):
        return inquiry.nothing(f"of a negotiation{_with_whom(inquiry, words)}")
    if inquiry.asked_time is not None:
        verdicts = latest(verdicts)
    outcomes = (
        f"I had it over {v.peers[0]}" if won(v) else f"{v.peers[0]} had it over me"
        for v in verdicts
    )
    return Answer.of(f"{listed(outcomes)}.", *accounts(inquiry, verdicts))


def why_failed(inquiry: Inquiry) -> Answer:
    ended = inquiry.memory.orders.until(inquiry.time + (0.0 if inquiry.asked_time is None else 0.5))
    undone = [(t, o) for t, o in ended if o.status.ended and o.status is not Status.DONE]
    if not undone:
        if surrender := latest(inquiry.decisions(lambda d: d.action == "give up")):
            return Answer.of(*accounts(inquiry, surrender))
        return inquiry.nothing("of an order that failed")
    time, order = undone[-1]
    causes = [d for d in inquiry.memory.decisions(time) if d.t >= time - SEQUEL]
    causes = [d for d in causes if re.search(r"give up|fail|refuse|fall|fell", d.action + d.rule)]
    status = order.status.value.replace("_", " ")
    ending = f"was {status}" if order.status in (Status.REFUSED, Status.CANCELLED) else status
    step = f' at the step "{order.step}"' if order.step and order.step != order.text else ""
    said = (
        f'At {seconds(time)} the order "{order.text}" {ending}{step}: {order.reason.rstrip(".")}.'
    )
    return Answer.of(said, *accounts(inquiry, [d for d in causes if d.ruleset != "executor"]))


def is_verdict(decision: Decision) -> bool:
    return decision.ruleset == "priority" and bool(decision.peers)


def won(verdict: Decision) -> bool:
    return verdict.facts.get("winner") == verdict.robot


def _why_wait(inquiry: Inquiry, words: str, pinned: list[Decision]) -> Answer:
    peers = set(inquiry.peers_in(words))
    holds = inquiry.decisions(
        lambda d: HOLDS.match(d.action) and (not peers or peers & {*d.peers}) and _is_a_hold(d)
    )
    own = (
        "" if peers or pinned else _own_reason(inquiry, words, holds[-1].t if holds else -math.inf)
    )
    if not (holds or pinned):
        return Answer.of(own) if own else inquiry.nothing(f"of a wait{_with_whom(inquiry, words)}")
    since = _order_began(inquiry, (pinned or holds)[-1].t)
    holds = [hold for hold in holds if hold.t >= since]
    verdicts = _last_with_each([hold for hold in holds if is_verdict(hold)])
    others = pinned or latest([hold for hold in holds if not is_verdict(hold)])
    told = _with_causes(inquiry, [*verdicts, *others]).text
    return Answer.of(own, "Before that:" if own else "", told)


def _is_a_hold(decision: Decision) -> bool:
    """The gait rules say "stop" whenever the body does, which is no reason for it."""
    return decision.ruleset != "locomotion"


def _own_reason(inquiry: Inquiry, words: str, last_hold: float) -> str:
    """A stop that no decision caused: the operator's, an order's, or an arrival."""
    memory, time = inquiry.memory, inquiry.time
    reasons = [
        (t, f"At {seconds(t)} the operator latched my stop.")
        for t, state in memory.states.until(time)
        if state.stopped
    ]
    for t, order in memory.orders.until(time):
        if order.status is Status.RUNNING and HOLDS.match(order.step):
            said = f'At {seconds(t)} I began the step "{order.step}" of my order "{order.text}".'
            reasons.append((t, said))
        elif order.status.ended and not words.startswith("wait"):
            how = ": ".join(
                filter(None, (order.status.replace("_", " "), order.reason.rstrip(".")))
            )
            reasons.append((t - INSTANT, f'At {seconds(t)} my order "{order.text}" ended ({how}).'))
    time, reason = max(reasons, default=(-math.inf, ""))
    return reason if time >= last_hold else ""


def _for_people(inquiry: Inquiry, words: str) -> Answer | None:
    """The last time that it made way, if that was for a person or a vehicle."""
    made = inquiry.decisions(lambda d: re.search(r"\b(?:give way|step aside)\b", d.action))
    if inquiry.peers_in(words) or not made or made[-1].ruleset != "people":
        return None
    return Answer.of(*accounts(inquiry, made[-1:]))


def _why_verdict(inquiry: Inquiry, words: str, *, first: bool) -> Answer:
    verdicts = [v for v in _verdicts(inquiry, words) if won(v) == first]
    if not verdicts:
        what = "going first" if first else "giving way"
        return inquiry.nothing(f"of {what}{_with_whom(inquiry, words)}")
    return _with_causes(
        inquiry, _last_with_each(verdicts) if inquiry.asked_time is None else latest(verdicts)
    )


def _with_causes(inquiry: Inquiry, decisions: list[Decision]) -> Answer:
    """Adds the verdict behind each, and the revision of the route that a verdict led to."""
    every, told = inquiry.memory.decisions(math.inf), list(decisions)
    for decision in decisions:
        shared = [other for other in every if {*other.peers} & {*decision.peers}]
        if not is_verdict(decision):
            since = _order_began(inquiry, decision.t)
            told += [v for v in shared if is_verdict(v) and since <= v.t <= decision.t][-1:]
        elif not won(decision):
            soon = (d for d in shared if 0 <= d.t - decision.t <= SEQUEL and d.ruleset == "route")
            told += list(soon)[:1]
    distinct = {id(decision): decision for decision in told}.values()
    return Answer.of(*accounts(inquiry, sorted(distinct, key=lambda decision: decision.t)))


def _mentioning(inquiry: Inquiry, words: str) -> list[Decision]:
    """Those whose action, rule or peers hold all of the words; else those of the topic."""
    if not (wanted := stems(words)):
        return inquiry.decisions()
    topics = [name for name, pattern in TOPICS.items() if re.search(rf"\b(?:{pattern})\b", words)]
    specific = wanted - stems("change switch start begin choose use take go")
    for found in (
        inquiry.decisions(lambda d: d.ruleset == "route" and "route" in topics and _reroutes(d)),
        inquiry.decisions(lambda d: wanted <= stems(" ".join((d.action, *d.peers)))),
        inquiry.decisions(lambda d: d.ruleset in topics),
        inquiry.decisions(lambda d: specific and specific <= stems(" ".join((d.action, *d.peers)))),
        inquiry.decisions(lambda d: specific and specific <= stems(f"{d.action} {d.rule}")),
    ):
        if found:
            return found
    return []


def _reroutes(decision: Decision) -> bool:
    return "route" in decision.action


def _as_ordered(inquiry: Inquiry, words: str) -> Answer | None:
    wanted = stems(words)
    for time, order in reversed(inquiry.memory.orders.until(inquiry.time)):
        if order.status is Status.RUNNING and wanted <= stems(f"{order.step} {order.text}"):
            step = f'the step "{order.step}" of ' if order.step != order.text else ""
            return Answer.of(f'At {seconds(time)} I began {step}my order "{order.text}".')
    return None


def _verdicts(inquiry: Inquiry, words: str) -> list[Decision]:
    peers = inquiry.peers_in(words)
    return inquiry.decisions(
        lambda d: is_verdict(d) and "winner" in d.facts and (not peers or d.peers[0] in peers)
    )


def _last_with_each(verdicts: list[Decision]) -> list[Decision]:
    by_peer = {verdict.peers[0]: verdict for verdict in verdicts}
    return sorted(by_peer.values(), key=lambda verdict: verdict.t)[-MOST_PEERS:]


def _order_began(inquiry: Inquiry, time: float) -> float:
    """When the last order before the one of that time ended."""
    ends = (
        t for t, order in inquiry.memory.orders.until(time - 0.1) if order.status is Status.DONE
    )
    return max(ends, default=-math.inf)


def _with_whom(inquiry: Inquiry, words: str) -> str:
    peers = inquiry.peers_in(words)
    return f" that involves {listed(peers, 'or')}" if peers else ""


def _plain(action: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", action.casefold()))


def stems(text: str) -> set[str]:
    """Its telling words, cut so that "running" meets "run", and "moved" meets "move"."""
    words = (w for w in re.findall(r"[^\W_]+", text.casefold()) if not FILLER.fullmatch(w))
    cut = (re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word) for word in words)
    return {re.sub(r"(\w)\1$", r"\1", word) for word in cut}
