"""What must come before a plan step."""

from __future__ import annotations

from quadrille.rules.vocabulary import ActionType, Boolean, Choice, Fact, Vocabulary

LOWER = "lower the legs"
STAND = "stand up"
STOW = "stow what it holds"
OPEN = "open the container"
CLEAR = "clear the top"

VOCABULARY = Vocabulary(
    facts=(
        Fact("step.walks", Boolean(), "whether the step moves the robot over the ground"),
        Fact("step.grasps", Boolean(), "whether the step takes hold of an object"),
        Fact("step.reaches_in", Boolean(), "whether the step puts a limb into a container"),
        Fact("posture", Choice(("standing", "sitting", "lying")), "that the robot will be in"),
        Fact("leg_raised", Boolean(), "whether an order has left a leg in the air"),
        Fact("limb_free", Boolean(), "whether its grippers are empty"),
        Fact("container_closed", Boolean(), "whether a lid covers the container"),
        Fact("object_covered", Boolean(), "whether something lies on the object"),
    ),
    actions=(
        ActionType(LOWER, "put every raised leg down"),
        ActionType(STAND, "get to its feet"),
        ActionType(STOW, "move what a gripper holds to the tray"),
        ActionType(OPEN, "open the container's lid"),
        ActionType(CLEAR, "put what lies on the object on the floor beside it"),
    ),
)
