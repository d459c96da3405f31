"""What a limb planner is asked, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Annotated, Literal, NamedTuple, Protocol

from pydantic import AfterValidator, NonNegativeFloat, PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.geometry import Array

GROUP = "quadrille.limb_planners"


def _installed(planner: str) -> str:
    if planner == "moveit":
        try:
            entry_points(group=GROUP)[planner].load()
        except (KeyError, ImportError) as error:
            missing = "quadrille_ros is not installed" if isinstance(error, KeyError) else error
            raise ValueError(f"MoveIt cannot run: {missing}. Or use auto or ompl") from None
    return planner


class LimbPlannerSettings(Settings):
    """The typed view of config/limb_planner.yaml."""

    planner: Annotated[Literal["auto", "moveit", "ompl"], AfterValidator(_installed)]
    margin: NonNegativeFloat
    touch: NonNegativeFloat
    resolution: PositiveFloat
    iterations: PositiveInt
    moveit_time: PositiveFloat
    acceleration: PositiveFloat
    plans: Literal["auto", "first", "last"] = "auto"

    @property
    def plans_first(self) -> bool:
        """Whether the planner has every reach, and not only those that the heuristics fail at."""
        return self.plans == "first" or (self.plans == "auto" and self.planner == "moveit")


def limb_planner_settings() -> LimbPlannerSettings:
    return load_settings("limb_planner", LimbPlannerSettings)


class Block(NamedTuple):
    """A cuboid that a limb must keep clear of, or that it holds."""

    name: str
    size: tuple[float, float, float]
    pose: Array  # (4, 4), of its centre


@dataclass(frozen=True, eq=False)
class LimbProblem:
    """One limb's start, goal and scene. The trunk and the other legs stay as they are."""

    model: str  # as for load_model
    leg: int  # 0 to 3: FL, FR, RL, RR
    angles: Array  # (12,), now
    goal: Array  # (3,) for the centre of the foot's ball, trunk frame
    scene: tuple[Block, ...] = ()  # trunk frame; the floor too, if it matters
    held: Block | None = None  # in the frame of the foot's link
    seed: int = 0
    posture: Array | None = None  # (3,) angles with which to meet the goal; None for the usual ones
    touching: tuple[tuple[str, str], ...] = ()  # links that overlap at the start or at the goal

    @property
    def joints(self) -> slice:
        return slice(3 * self.leg, 3 * self.leg + 3)


@dataclass(frozen=True, eq=False)
class LimbPlan:
    """A limb planner's answer: a path, or why there is none."""

    path: Array | None  # (n, 3) of the leg's angles; the straight lines between rows are clear
    reason: str = ""  # why there is none
    planner: str = ""


class LimbPlanner(Protocol):
    """A planner that a package offers as an entry point in the group `quadrille.limb_planners`."""

    def __call__(self, problem: LimbProblem, goal: Array) -> Array | None:
        """A path to the leg's three angles `goal`, or None."""
