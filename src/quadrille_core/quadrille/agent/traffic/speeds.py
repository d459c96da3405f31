"""How fast a robot is to travel: its cruising speed, pace, style and speed limits."""

from __future__ import annotations

import math

from quadrille.limits import limits
from quadrille.messages.travel import Goto, RouteStyle, SpeedLimit
from quadrille.motion.motor_limits import top_speed
from quadrille.world.scenario import RobotSpec

SLOWEST = 0.05  # m/s
PACES = (0.05, 20.0)  # the least and the most


class Speeds:
    """All that a robot has been told about its speed."""

    def __init__(self, robot: RobotSpec) -> None:
        self._speed = robot.speed
        self.limit = math.inf
        self.style = RouteStyle()
        self.top = top_speed(robot)
        self._limits: dict[str, SpeedLimit] = {}
        self._pace = 1.0

    @property
    def cruise(self) -> float:
        return self._speed or limits().motion.cruise_speed

    def planned(self, goto: Goto | None) -> float:
        """The speed at which to plan that journey."""
        cruise = max([self.cruise * self.style.pace, *(it.least for it in self._limits.values())])
        asked = goto.speed if goto is not None and goto.speed else cruise
        return max(min(asked * self._pace, self.top, self.limit), SLOWEST)

    def set_limit(self, limit: SpeedLimit) -> None:
        self._limits[limit.source] = limit
        self.limit = max(min(it.speed for it in self._limits.values()), 0.0)

    def set_style(self, style: RouteStyle) -> None:
        self.style = style

    def change_pace(self, factor: float, goto: Goto | None) -> None:
        old_pace, old_speed = self._pace, self.planned(goto)
        self._pace = min(max(old_pace * factor, PACES[0]), PACES[1])
        if old_speed == self.planned(goto) < self.limit:
            self._pace = old_pace  # at a bound already, so nothing is stored up
