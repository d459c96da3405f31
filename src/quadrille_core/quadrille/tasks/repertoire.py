"""Which routine runs each kind of plan step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from quadrille.messages.orders import PlanStep
from quadrille.tasks.navigator import Navigator
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Advance, Navigate, Pause
from quadrille.tasks.timer import Timer

ROUTINES: Mapping[type[PlanStep], type[Routine[Any]]] = {
    Navigate: Navigator,
    Advance: Navigator,
    Pause: Timer,
}
