"""Answers "why did you take it?" and "why not bo?" from the bids for an order to anyone."""

from __future__ import annotations

from quadrille.explain.inquiry import Answer, Inquiry, seconds
from quadrille.explain.reasons import stems
from quadrille.explain.wording import INDENT
from quadrille.messages.base import Decision

VAGUE = stems("order job task one work that this it")
LISTED_BIDS = 5


def why_taken(inquiry: Inquiry, words: str) -> Answer | None:
    """Of the latest order with those words that this robot won. None if they name no such order."""
    me = inquiry.memory.robot
    if won := [d for d in _awards(inquiry, words) if d.facts["winner"] == me]:
        return _account(inquiry, won[-1], [])
    return None if stems(words) - VAGUE else inquiry.nothing("of winning an order to anyone")


def why_not_taken(inquiry: Inquiry, words: str) -> Answer | None:
    """From its own bid, since a robot that loses is not told the others'."""
    wanted = stems(words) - VAGUE
    bids = inquiry.decisions(lambda d: d.ruleset == "bid" and wanted <= _words_of(d))
    if not bids:
        return None if wanted else inquiry.nothing("of a call for bids")
    bid = bids[-1]
    if awards := [d for d in _awards(inquiry, str(bid.facts["order"])) if d.t >= bid.t]:
        return _account(inquiry, awards[-1], [inquiry.memory.robot])
    opening = f'At {seconds(bid.t)} I was asked to bid for "{bid.facts["order"]}"'
    if "reason" in bid.facts:
        return Answer.of(f"{opening}, and did not: {bid.facts['reason']}")
    return Answer.of(
        f"{opening}. I {bid.action}: {bid.facts['grounds']}. "
        "The lowest bid wins, and I was not awarded it. The winner knows every bid."
    )


def why_given(inquiry: Inquiry, robot: str, words: str | None) -> Answer | None:
    """Why that peer did or did not get an order. None if it is no peer."""
    if not (peers := inquiry.peers_in(robot)):
        return None
    if not (awards := _awards(inquiry, words or "")):
        return inquiry.nothing("of the bids for such an order, which its winner and caller have")
    return _account(inquiry, awards[-1], [p for p in peers if p != awards[-1].facts["winner"]])


def _awards(inquiry: Inquiry, words: str) -> list[Decision]:
    wanted = stems(words) - VAGUE
    return inquiry.decisions(lambda d: d.ruleset in ("tender", "award") and wanted <= _words_of(d))


def _words_of(decision: Decision) -> set[str]:
    return stems(str(decision.facts.get("order", "")))


def _rivals(award: Decision) -> list[str]:
    """The lowest bidders first, and those that made no bid last."""
    bids = {
        name.removesuffix(".bid"): v for name, v in award.facts.items() if name.endswith(".bid")
    }
    return sorted(bids, key=lambda name: (isinstance(bids[name], str), bids[name]))[:LISTED_BIDS]


def _account(inquiry: Inquiry, award: Decision, others: list[str]) -> Answer:
    me, winner = inquiry.memory.robot, str(award.facts["winner"])
    lines = []
    for name in dict.fromkeys([winner, *(others or _rivals(award))]):
        who, bid = "I" if name == me else name, award.facts.get(f"{name}.bid")
        if bid is None:
            lines.append(f"{who} did not answer the call for bids.")
        elif isinstance(bid, str):
            lines.append(f"{who} made no bid: {bid}")
        else:
            grounds = award.facts.get(f"{name}.grounds")
            lines.append(f"{who} bid {bid:g} s{f': {grounds}' if grounds else ''}.")
    taker = "me" if winner == me else winner
    opening = f'At {seconds(award.t)} "{award.facts["order"]}" went to {taker}, for the lowest bid.'
    return Answer.of(opening, *(INDENT + line for line in lines))
