"""How a step is to be done: what the adverbs mean."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.language.slots import Slots
from quadrille.limits import limits
from quadrille.tasks.settings import executor_settings
from quadrille.world.scenario import RobotSpec


@dataclass(frozen=True, slots=True)
class Manner:
    """How a step is to be done: its speed, and whether gently or exactly."""

    speed: float = 1.0  # times the usual
    gentle: bool = False
    exact: bool = False


def cruise_speed(robot: RobotSpec) -> float:
    """The speed [m/s] at which it travels if the order gives none."""
    return robot.speed or limits().motion.cruise_speed


def travel_speed(robot: RobotSpec, pace: float) -> float | None:
    """The speed to ask for at `pace` times the usual. None leaves it to the robot."""
    return None if pace == 1 else pace * cruise_speed(robot)


def take_manner(slots: Slots) -> Manner:
    """Takes a clause's adverbs. Only one of "quickly" and "slowly" goes, so both are refused."""
    speeds = executor_settings().manner.speeds
    gentle = slots.manner("gently")
    tempo = slots.manner("quickly", "slowly", "faster", "slower")
    tempo = {"faster": "quickly", "slower": "slowly"}.get(tempo, tempo)
    return Manner(speeds.get(tempo or gentle, 1.0), bool(gentle), bool(slots.manner("exactly")))
