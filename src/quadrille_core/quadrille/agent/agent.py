"""One robot's software."""

from __future__ import annotations

from quadrille.agent.executor import Executor
from quadrille.agent.locomotion import Locomotion
from quadrille.agent.message_bus import MessageBus
from quadrille.agent.planner import Planner
from quadrille.agent.reasoner import Reasoner
from quadrille.agent.sensing.peers import bodies_of
from quadrille.agent.sensing.perception import Perception
from quadrille.component import Component, RobotContext


class Agent(MessageBus):
    """The four nodes and sight. Each control step, a transport delivers the Sense, then ticks."""

    def __init__(self, context: RobotContext, locomotion: Component | None = None) -> None:
        """On hardware, `locomotion` stands for one that runs in another process."""
        self.context = context
        self.planner = Planner(context)
        self.executor = Executor(context)
        self.reasoner = Reasoner(context)
        self.locomotion = locomotion or Locomotion(context)
        neighbours = self.reasoner.navigation.traffic.state.neighbours
        self.perception = Perception(context, lambda: bodies_of(neighbours))
        super().__init__(
            [self.planner, self.executor, self.reasoner, self.locomotion, self.perception]
        )
