"""Collects the verbs, and the routine that runs each kind of plan step.

A provider is a module of quadrille.tasks.verbs, or the module `repertoire` of a package in
quadrille or in quadrille.tasks. It defines any of:

    VERBS       for a meaning in the lexicon, a function from (slots, forecast) to steps
    ROUTINES    for a type of step, its routine
    WATCHED     the types of message that `latest` is to give
    HOOKS       functions from (text, forecast) to steps or None, tried before the grammar
    COMPONENTS  parts of the executor, each made from the robot's brief
    plan_script a function from (source, name, forecast) to steps
"""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from quadrille.language.slots import Slots
from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Steps


class Registry:
    def __init__(self) -> None:
        self.verbs: dict[str, Callable[[Slots, PlanningState], Iterable[PlanStep]]] = {}
        self.routines: dict[type[PlanStep], type[Routine[Any]]] = {}
        self.watched: list[type[Message]] = []
        self.hooks: list[Callable[[str, PlanningState], Steps | None]] = []
        self.children: list[Callable[[Any], Any]] = []
        self.plan_script: Callable[[str, str, PlanningState], Steps] | None = None
        for provider in map(importlib.import_module, _providers()):
            self.verbs |= getattr(provider, "VERBS", {})
            self.routines |= getattr(provider, "ROUTINES", {})
            self.watched += getattr(provider, "WATCHED", ())
            self.hooks += getattr(provider, "HOOKS", ())
            self.children += getattr(provider, "COMPONENTS", ())
            self.plan_script = getattr(provider, "plan_script", self.plan_script)


@functools.cache
def registry() -> Registry:
    return Registry()


def _providers() -> list[str]:
    tasks = Path(__file__).parent
    root = tasks.parent
    verbs = [module.name for module in pkgutil.iter_modules([str(tasks / "verbs")])]
    others = [*root.glob("*/repertoire.py"), *tasks.glob("*/repertoire.py")]
    packages = sorted(
        path.parent.relative_to(root).parts for path in others if path.parent != tasks
    )
    return [
        *(f"quadrille.tasks.verbs.{name}" for name in verbs),
        *(".".join(("quadrille", *package, "repertoire")) for package in packages),
    ]
