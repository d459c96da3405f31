"""Which of two robots on a collision course goes first."""

from __future__ import annotations

from dataclasses import replace

from quadrille.rules.vocabulary import ActionType, Boolean, Choice, Fact, Quantity, Vocabulary

ASK = "ask for the right of way"
GIVE_WAY = "give way"
PRIORITIES = Choice(("low", "normal", "high", "rush"), ordered=True)

_OF_EACH_ROBOT = (
    Fact("priority", PRIORITIES, "of its mission"),
    Fact("status", Choice(("idle", "under_way", "near_completion"), ordered=True), "of its task"),
    Fact("completion", Quantity(), "the share of its task that is done, from 0 to 1"),
    Fact("remaining", Quantity("m"), "the length of route ahead of it"),
    Fact("waited", Quantity("s"), "how long it has already waited for others"),
    Fact("can_replan", Boolean(), "whether it has another way, or room to step aside"),
    Fact("detour", Quantity("s"), "what giving way would cost it"),
    Fact("awaited", Boolean(), "whether the other robot's task depends on this one's"),
    Fact("first_by_name", Boolean(), "whether its name comes before the other's, to break a tie"),
)

VOCABULARY = Vocabulary(
    facts=tuple(
        replace(fact, name=f"{side}.{fact.name}")
        for side in ("my", "peer")
        for fact in _OF_EACH_ROBOT
    ),
    actions=(
        ActionType(ASK, "this robot keeps its route, and the peer replans"),
        ActionType(GIVE_WAY, "the peer keeps its route, and this robot replans"),
    ),
)
