"""What to do about something on the ground ahead."""

from __future__ import annotations

import math

from quadrille.rules.vocabulary import (
    ActionType,
    Boolean,
    Choice,
    Fact,
    Parameter,
    Quantity,
    Vocabulary,
)

STEP_OVER, STEP_ON, SLOW_DOWN, GO_ROUND = "step over", "step on", "slow down", "go round"

_SPEED = Parameter("speed", Quantity("m/s"), "the most, until the last foot is past", math.inf)

VOCABULARY = Vocabulary(
    facts=(
        Fact(
            "kind",
            Choice(("step", "drop", "gap", "slope", "rough", "flat", "stairs")),
            "of the obstacle",
        ),
        Fact("height", Quantity("m"), "or its depth; the highest bump, or the rise of stairs"),
        Fact("length", Quantity("m"), "along the way, as far as seen; of a gap, its width"),
        Fact("steepness", Quantity("deg"), "90 for a step, a drop or a gap"),
        Fact("friction", Quantity(), "as the map gives it, or else the floor's"),
        Fact("distance", Quantity("m"), "from the robot's front; negative once it is there"),
        Fact("known", Boolean(), "whether it is on the map"),
        Fact("leg", Quantity("m"), "the length of the robot's thigh and calf together"),
        Fact("level", Choice(("keyframe", "kinematic", "dynamic"), ordered=True), "of the robot"),
    ),
    actions=(
        ActionType(STEP_OVER, "no foot lands on it or in it", (_SPEED,)),
        ActionType(STEP_ON, "feet land on it, clear of its edges", (_SPEED,)),
        ActionType(
            SLOW_DOWN, "cross it with care", (Parameter("speed", Quantity("m/s"), "the most"),)
        ),
        ActionType(GO_ROUND, "treat it as a wall, and replan"),
    ),
)
