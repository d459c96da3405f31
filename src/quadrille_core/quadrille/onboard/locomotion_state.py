"""Locomotion, as the reasoner's process sees it."""

from __future__ import annotations

from quadrille.agent.locomotion import Locomotion
from quadrille.component import Handler, RobotContext
from quadrille.geometry import Pose2
from quadrille.messages.base import Message
from quadrille.messages.body import Odometry
from quadrille.onboard.link_messages import LocomotionFrame


class LocomotionState(Locomotion):
    """It moves nothing, and shows the parts that look at it the real one's last frame."""

    def __init__(self, context: RobotContext) -> None:
        super().__init__(context)
        self.takes = set(super().handlers())  # the types of message that the real one wants
        self.frame: LocomotionFrame | None = None

    @property
    def odometry(self) -> Odometry:
        return super().odometry if self.frame is None else self.frame.odometry

    @property
    def map_from_odom(self) -> Pose2:
        return super().map_from_odom if self.frame is None else self.frame.map_from_odom

    def handlers(self) -> dict[type[Message], Handler]:
        return {}
