"""What a robot bids for an order to anyone. The lowest bid wins."""

from __future__ import annotations

from quadrille.rules.vocabularies.priority import PRIORITIES
from quadrille.rules.vocabulary import ActionType, Boolean, Fact, Parameter, Quantity, Vocabulary

COUNT, DECLINE, DEFER = "count", "decline", "defer"

VOCABULARY = Vocabulary(
    facts=(
        Fact("priority", PRIORITIES, "of the order"),
        Fact("duration", Quantity("s"), "of the order, from where its work in hand would end"),
        Fact("distance", Quantity("m"), "that the order would have it walk"),
        Fact("reachable", Boolean(), "whether the map and the closed zones leave it a route"),
        Fact("needs_person", Boolean(), "whether a person would have to load or unload it"),
        Fact("work_in_hand", Quantity("s"), "of its orders that would come first"),
        Fact("orders", Quantity(), "how many of its orders would come first"),
        Fact("endless", Boolean(), "whether one of those has no end"),
        Fact("interrupts", Boolean(), "whether the order would put back one of a lower priority"),
        Fact("ready", Boolean(), "whether it can walk now"),
        Fact("charge", Quantity(), "the share of its battery that is left, from 0 to 1"),
        Fact("charging", Boolean(), "whether it has left its work for a charger"),
        Fact("must_charge", Boolean(), "whether it would leave for a charger before it was done"),
        Fact("has_duties", Boolean(), "whether its role lists any duties"),
        Fact("is_duty", Boolean(), "whether a verb of the order is among those"),
        Fact("has_area", Boolean(), "whether its role gives it an area of responsibility"),
        Fact("in_area", Boolean(), "whether the order goes to some spot in that area"),
    ),
    actions=(
        ActionType(COUNT, "add to the bid", (Parameter("cost", Quantity("s"), "may be negative"),)),
        ActionType(DECLINE, "make no bid"),
        ActionType(DEFER, "make no bid now. If no other robot bids, the order waits"),
    ),
)
