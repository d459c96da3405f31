"""Which mechanism moves a robot on `auto`, and where the camera goes."""

from __future__ import annotations

from quadrille.rules.vocabularies.locomotion import TERRAIN
from quadrille.rules.vocabulary import (
    ActionType,
    Boolean,
    Choice,
    Fact,
    Parameter,
    Quantity,
    Vocabulary,
)

SET_SWITCHES = "set the switches to"
DRAW_CAMERA = "draw the camera"
NULL = "null"
LEVELS = ("keyframe", "kinematic", "dynamic")

VOCABULARY = Vocabulary(
    facts=(
        Fact("watched", Boolean(), "whether there is a camera"),
        Fact("in_sight", Boolean(), "whether the camera has it in view, or is about to"),
        Fact("unseen_for", Quantity("s"), "how long it has been out of the camera's sight"),
        Fact("camera_distance", Quantity("m"), "from the camera; infinite if there is none"),
        TERRAIN,
        Fact("flat_for", Quantity("s"), "how long the terrain has been flat"),
        Fact("since_push", Quantity("s"), "how long ago it was last pushed, or fell"),
        Fact("in_group", Boolean(), "whether it has a part in a group task or a hand-over"),
        Fact("gesturing", Boolean(), "whether it has a leg free, is hopping or is not standing"),
        Fact("speed", Quantity("m/s"), "its speed now"),
        Fact("level", Choice(LEVELS, ordered=True), "its level now"),
    ),
    actions=(
        ActionType(
            SET_SWITCHES,
            "move it at this level; `null` is the key-frame level without its limbs",
            (Parameter("mechanism", Choice((NULL, *LEVELS)), "the level"),),
        ),
        ActionType(
            DRAW_CAMERA,
            "a camera that follows moves toward the robot of most interest",
            (Parameter("interest", Quantity(), "to compare with other robots'", 1.0),),
        ),
    ),
    takes_until=True,
)
