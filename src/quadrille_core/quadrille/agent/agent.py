"""One robot's software."""

from __future__ import annotations

from typing import NamedTuple

from quadrille.agent.executor import Executor
from quadrille.agent.explainer import Explainer
from quadrille.agent.locomotion import Locomotion
from quadrille.agent.message_bus import MessageBus
from quadrille.agent.planner import Planner
from quadrille.agent.sensing.perception import Perception
from quadrille.agent.sensing.scan_filter import ScanFilter
from quadrille.agent.traffic.traffic import Traffic
from quadrille.body.model import load_model
from quadrille.component import Component, RobotContext


class Reasoner(NamedTuple):
    """The components of the node that decides routes and right of way, and explains them."""

    traffic: Traffic
    explainer: Explainer


class Agent(MessageBus):
    """The four nodes and sensing. Each control step, a transport delivers the Sense, then ticks."""

    def __init__(self, context: RobotContext, locomotion: Component | None = None) -> None:
        """On hardware, `locomotion` stands for one that runs in another process."""
        self.context = context
        self.planner = Planner(context)
        self.executor = Executor(context)
        traffic = Traffic(context)
        self.locomotion = locomotion or Locomotion(context)
        self.perception = Perception(context, traffic.neighbours, traffic.scans)
        explainer = Explainer(context, traffic, self.perception.obstacle_rules)
        self.reasoner = Reasoner(traffic, explainer)
        sensing = (ScanFilter(context.site, load_model(context.robot.model)), self.perception)
        super().__init__([self.planner, self.executor, *self.reasoner, self.locomotion, *sensing])
