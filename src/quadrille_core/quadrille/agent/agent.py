"""One robot's software."""

from __future__ import annotations

from quadrille.agent.executor import Executor
from quadrille.agent.locomotion import Locomotion
from quadrille.agent.part import Brief
from quadrille.agent.planner import Planner
from quadrille.agent.reasoner import Reasoner
from quadrille.agent.sight.peers import bodies_of
from quadrille.agent.sight.sight import Sight
from quadrille.agent.switchboard import Switchboard


class Agent(Switchboard):
    """The four nodes and sight. Each control step, a transport delivers the Sense, then ticks."""

    def __init__(self, brief: Brief, locomotion: Locomotion | None = None) -> None:
        """On hardware, `locomotion` stands for one that runs in another process."""
        self.brief = brief
        self.planner = Planner(brief)
        self.executor = Executor(brief)
        self.reasoner = Reasoner(brief)
        self.locomotion = locomotion or Locomotion(brief)
        neighbours = self.reasoner.navigation.traffic.mind.neighbours
        self.sight = Sight(brief, self.locomotion, lambda: bodies_of(neighbours))
        super().__init__([self.planner, self.executor, self.reasoner, self.locomotion, self.sight])
