"""Which script runs each handling step."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from quadrille.messages.orders import PlanStep
from quadrille.tasks.handling import (
    clasping,
    fetching,
    guiding,
    handover,
    pushing,
    screwing,
    steps,
    swinging,
)
from quadrille.tasks.handling.context import ManipulationContext, Script

SCRIPTS: Mapping[type[PlanStep], Callable[[ManipulationContext, Any], Script[None]]] = {
    steps.GoNear: fetching.go_near,
    steps.LineUp: fetching.line_up,
    steps.FollowSide: fetching.follow_side,
    steps.Identify: fetching.identify,
    steps.PlanPath: fetching.plan_path,
    steps.Grasp: fetching.grasp,
    steps.Place: fetching.place,
    steps.AwaitLoad: handover.await_load,
    steps.Push: pushing.push,
    steps.Swing: swinging.swing,
    steps.Screw: screwing.screw,
    steps.Knock: guiding.knock,
    steps.Reach: guiding.guide,
    steps.Slide: guiding.guide,
    steps.Wave: guiding.guide,
    steps.Unlock: guiding.unlock,
    steps.Together: guiding.together,
    steps.LiftWithBoth: clasping.lift_with_both,
}
