"""Which skill a robot travels with, and how fast."""

from __future__ import annotations

import math

from quadrille.rules.vocabularies.priority import PRIORITIES
from quadrille.rules.vocabulary import (
    ActionType,
    Boolean,
    Choice,
    Fact,
    Parameter,
    Quantity,
    Vocabulary,
)

ACTIVATE = "activate"
GAITS = ("walk", "trot", "run", "climb")
TERRAIN = Fact(
    "terrain",
    Choice(("flat", "slope", "rough", "step", "gap"), ordered=True),
    "the worst of the ground under it and just ahead",
)

VOCABULARY = Vocabulary(
    facts=(
        TERRAIN,
        Fact("step_height", Quantity("m"), "the greatest sudden rise or drop there"),
        Fact("slope", Quantity(), "the steepest slope there, as rise over run"),
        Fact("distance", Quantity("m"), "what is left of its course, or else the way to its goal"),
        Fact("speed", Quantity("m/s"), "its speed now"),
        Fact("asked_gait", Choice(("none", *GAITS)), "the gait that its order or style names"),
        Fact("asked_speed", Quantity("m/s"), "the speed that its order names, or 0"),
        Fact("hurried", Boolean(), 'whether it has been told "faster" on this journey'),
        Fact("urgency", PRIORITIES, "its priority"),
        Fact("energy", Quantity(), "the share of its battery's charge that is left"),
        Fact("load", Quantity("kg"), "the mass that it carries"),
    ),
    actions=(
        ActionType(
            ACTIVATE,
            "travel with this skill",
            (
                Parameter("skill", Choice(GAITS), "a gait of config/gaits.yaml"),
                Parameter("least", Quantity("m/s"), "to which its cruise speed is raised", 0.0),
                Parameter("most", Quantity("m/s"), "to which its speed is held", math.inf),
            ),
        ),
    ),
    takes_until=True,
)
