"""Reads "ada, bo and cy, go to the dock together", with a formation and parameters."""

from __future__ import annotations

import re
from dataclasses import dataclass

from pydantic import ValidationError

from quadrille.choreography.formations import Formation
from quadrille.choreography.settings import settings
from quadrille.errors import unknown_name
from quadrille.geometry import Point
from quadrille.language.address import read_address
from quadrille.language.refusal import RefusalError
from quadrille.messages.orders import EVERYONE, PlanStep
from quadrille.tasks.decomposition import decompose
from quadrille.tasks.handling.steps import Place
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.steps import Navigate, RaiseLegs, TakePosture, without_tasks
from quadrille.world.style_format import GroupEntry

_NUMBER = r"(-?\d*\.?\d+)"
_TOGETHER = re.compile(
    r",?\s*\b(?:(?:all )?together(?! with [^\d]*$)|(?:as|in) a group|in formation)\b", re.I
)
_FORMATION = re.compile(
    r",?\s*\bin (?:an? )?(line|row|column|single file|file|wedge|block)"
    r"(?: abreast)?(?: formation)?\b",
    re.I,
)
_SYNONYMS = {"row": "line", "single file": "column", "file": "column", "centering": "centring"}
_PARAMETER = re.compile(
    rf"(?:,|\bwith|\band)\s+(?:an? )?([a-z][a-z_ ]*?)(?:\s+of\s+|\s*=\s*|\s+){_NUMBER}"
    r"(?:\s*m(?:/s(?:\^?2|²)?)?\b)?",
    re.I,
)
_SHORTHANDS = {
    "top_speed": re.compile(rf",?\s*\bat {_NUMBER}\s*m/s\b", re.I),
    "least_distance": re.compile(
        rf",?\s*(?:(?:keeping|staying) )?(?:at least )?{_NUMBER}\s*(?:m|metres?|meters?) apart\b",
        re.I,
    ),
}
PREPARING = (Place, RaiseLegs, TakePosture)  # what comes before any step that walks
EXAMPLE = '"ada, bo and cy, go to the dock together in a wedge"'


@dataclass(frozen=True, slots=True)
class Flock(PlanStep):
    """The plan step of travelling in a group.

    A member that joins knows only `members`, and is sent the rest as trajectories.
    """

    members: tuple[str, ...]
    goal: Point = (0.0, 0.0)
    yaw: float | None = None
    place: str = ""
    formation: Formation = Formation.BLOCK
    group: GroupEntry | None = None

    def __str__(self) -> str:
        if self.group is None:
            return "go with the group"
        place = self.place or f"({self.goal[0]:g}, {self.goal[1]:g})"
        return f"go to {place} in a {self.formation}"


def read_group_order(text: str, scene: PlanningState) -> tuple[PlanStep, ...] | None:
    """Reads an order to a group, or gives None. Raises RefusalError for a wrong one."""
    formation = _FORMATION.search(text)
    if not (formation or _TOGETHER.search(text)):
        return None
    to, rest = read_address(text, scene.fleet)
    members = scene.fleet if to == (EVERYONE,) else to
    if len(members) < 2 or re.search(r"\bsay\b", rest, re.I):
        return None
    if len(members) > (most := settings().group.most_members):
        raise RefusalError(f"a group has up to {most} robots.")
    rest, group = _parameters(_TOGETHER.sub("", _FORMATION.sub("", rest)), scene.robot.group)
    tasks = decompose(rest, scene)
    steps = [step for step in without_tasks(tasks) if not isinstance(step, PREPARING)]
    if len(tasks) != 1 or len(steps) != 1 or not isinstance(goal := steps[0], Navigate):
        raise RefusalError(f"a group goes to one place, as in {EXAMPLE}. For more, write a script.")
    word = formation[1].lower() if formation else Formation.BLOCK
    if goal.going.gait == "run" or goal.going.tolerance:
        raise RefusalError("a group cannot run, or stop within a tolerance. Give it a top speed.")
    if goal.going.speed:
        group = group.model_copy(update={"top_speed": goal.going.speed})
    shape = Formation(_SYNONYMS.get(word, word))
    return (Flock(members, goal.goal, goal.yaw, goal.place, shape, group),)


def _parameters(text: str, defaults: GroupEntry | None) -> tuple[str, GroupEntry]:
    """The text without them, and all seven."""
    given = (defaults or GroupEntry()).model_dump()
    for name, pattern in _SHORTHANDS.items():
        if found := pattern.search(text):
            given[name], text = float(found[1]), pattern.sub("", text)
    for words, value in _PARAMETER.findall(text):
        name = "_".join(word for word in words.lower().split() if word not in ("with", "and", "a"))
        if (name := _SYNONYMS.get(name, name)) not in given:
            raise RefusalError(unknown_name("group parameter", name, given).replace("_", " "))
        given[name] = float(value)
    try:
        return _PARAMETER.sub("", text).strip(" ,"), GroupEntry(**given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0]).replace("_", " ")
        raise RefusalError(f"{first['msg'].replace('Input', f'the {name}')}.") from None
