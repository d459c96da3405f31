"""The node that decides: routes, right of way and the guard."""

from __future__ import annotations

from quadrille.agent.navigation import Navigation
from quadrille.agent.part import Brief, Part


class Reasoner(Part):
    def __init__(self, brief: Brief) -> None:
        self.navigation = Navigation(brief)
        self.faculties = [self.navigation]
