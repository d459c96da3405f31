"""The node that decides: routes, right of way and the guard."""

from __future__ import annotations

from quadrille.agent.explainer import Explainer
from quadrille.agent.navigation import Navigation
from quadrille.component import Component, RobotContext


class Reasoner(Component):
    def __init__(self, context: RobotContext) -> None:
        self.navigation = Navigation(context)
        self.explainer = Explainer(context, self.navigation.traffic)
        self.children = [self.navigation, self.explainer]
