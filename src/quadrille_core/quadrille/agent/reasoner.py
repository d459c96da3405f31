"""The node that decides: routes, right of way and the guard."""

from __future__ import annotations

from quadrille.agent.explainer import Explainer
from quadrille.agent.navigation import Navigation
from quadrille.agent.part import Brief, Part


class Reasoner(Part):
    def __init__(self, brief: Brief) -> None:
        self.navigation = Navigation(brief)
        self.explainer = Explainer(brief, self.navigation.traffic)
        self.faculties = [self.navigation, self.explainer]
