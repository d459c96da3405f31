"""A policy's manifest: what its network takes, and what its outputs mean."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from quadrille.world.document import Document
from quadrille.world.schema import (
    Entry,
    NonNegative,
    Number,
    Positive,
    Text,
    numbers,
    one_of,
    problem,
)

JOINTS = 12
LONGEST_HISTORY = 200


class Term(StrEnum):
    """One part of an observation. Vectors are in the trunk's frame."""

    LINEAR_VELOCITY = "linear_velocity"
    ANGULAR_VELOCITY = "angular_velocity"
    GRAVITY = "gravity"  # the unit vector down
    COMMAND = "command"  # forward, sideways and turning speed
    JOINT_POSITIONS = "joint_positions"  # less the default pose
    JOINT_VELOCITIES = "joint_velocities"
    LAST_ACTION = "last_action"

    @property
    def size(self) -> int:
        return JOINTS if self.startswith(("joint", "last")) else 3


class HistoryOrder(StrEnum):
    """How a history of observations is laid out in the network's input."""

    NEWEST_FIRST = "newest_first"
    OLDEST_FIRST = "oldest_first"
    BY_TERM = "by_term"  # each term's whole history in turn, oldest first


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _scaled_term(value: Any) -> Any:
    if isinstance(value, dict) and len(value) != 1:
        raise problem("a term is a name, or {NAME: SCALE}.")
    [(term, scale)] = value.items() if isinstance(value, dict) else [(value, 1)]
    return {"term": term, "scale": scale}


Gains = Annotated[tuple[NonNegative, ...], BeforeValidator(_listed)]
Scales = Annotated[tuple[Number, ...], BeforeValidator(_listed)]


class ScaledTerm(Entry):
    """One item of `observation`."""

    term: Annotated[Term, one_of("term", {term.value: term for term in Term})]
    scale: Scales

    @model_validator(mode="after")
    def _scale_fits(self) -> Self:
        if len(self.scale) not in (1, self.term.size):
            raise problem(
                f"{self.term} takes one scale or {self.term.size}, not {len(self.scale)}."
            )
        return self


class Manifest(Entry):
    """The top level of a policy's manifest. Lists of twelve are in the order of `joints`."""

    format: Annotated[int, one_of("format", {"1": 1, "1.0": 1})] = 1
    onnx: Text
    rate: Positive
    joints: tuple[Text, ...]
    default_pose: tuple[Number, ...]
    kp: Gains
    kd: Gains
    action_scale: Scales
    action_limit: Positive | None = None
    observation: list[Annotated[ScaledTerm, BeforeValidator(_scaled_term)]] = Field(min_length=1)
    history: int = Field(default=1, ge=1, le=LONGEST_HISTORY)
    history_order: Annotated[
        HistoryOrder, one_of("order", {order.value: order for order in HistoryOrder})
    ] = HistoryOrder.NEWEST_FIRST
    command_limits: Annotated[
        tuple[Positive, Positive, Positive], numbers("[forward, sideways, turning]")
    ]

    @property
    def frame_size(self) -> int:
        """The numbers in one observation."""
        return sum(item.term.size for item in self.observation)

    @model_validator(mode="after")
    def _has_twelve_of_each(self) -> Self:
        for key in ("joints", "default_pose", "kp", "kd", "action_scale"):
            single = key not in ("joints", "default_pose")
            if (count := len(getattr(self, key))) != JOINTS and not (single and count == 1):
                raise problem(
                    f"{key} needs {'1 or ' * single}{JOINTS} values, and has {count}.", key
                )
        if len(set(self.joints)) < JOINTS:
            raise problem(f'"{max(self.joints, key=self.joints.count)}" is there twice.', "joints")
        if all(item.term is not Term.COMMAND for item in self.observation):
            raise problem("it has no command, so the robot could not be steered.", "observation")
        return self


def is_manifest(document: Document) -> bool:
    return isinstance(document.data, dict) and "onnx" in document.data
