"""How a scenario is to be run."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from quadrille.messages.body import Level
from quadrille.world.scenario import RobotSpec


@dataclass(frozen=True)
class RunOptions:
    """The choices for a run that are not in its scenario."""

    out: Path | None = None  # the folder for the records; None keeps none
    transport: str | None = None  # None is `ros` where that is installed, else `local`
    seed: int = 0
    level: Level | None = None  # for robots that name none; None is `auto`
    rules_dir: Path | None = None
    real_time_factor: float | None = None  # None is as fast as the machine allows
    stay_up: bool = False  # go on after the last order, until interrupted
    external_gazebo: Path | None = None  # the socket of a Gazebo that somebody else starts
    depth_gazebo: Path | None = None  # the folder of a Gazebo that renders the depth frames

    def resolve(self, robot: RobotSpec) -> RobotSpec:
        """The robot with the run's level, unless it has its own. None is still `auto`."""
        return replace(robot, level=robot.level or self.level)
