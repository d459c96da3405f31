"""What one step of a task leaves for the next."""

from __future__ import annotations

from collections.abc import Callable

from quadrille.geometry import Pose2
from quadrille.messages.orders import Priority
from quadrille.tasks.handling.stances import Approach, Solved
from quadrille.world.cuboids import Cuboid


class Walk:
    """The walk that a script has asked for."""

    id = 0  # of its Goto or FollowPath, while it lasts
    docked = ""  # a peer that it has closed on
    priority = Priority.NORMAL  # of the order that the script is for

    def rank(self, priority: Priority) -> None:
        self.priority = priority

    def begin(self, request: int, docking: str) -> None:
        self.id, self.docked = request, docking

    def end(self) -> None:
        self.id = 0

    def undock(self) -> None:
        self.docked = ""


class Prepared:
    """The stances and grasps that earlier steps have found."""

    def __init__(self) -> None:
        self.approaches: dict[tuple[str, str], Approach] = {}  # by target and object
        self._grasps: dict[str, tuple[Pose2 | None, Solved]] = {}

    def keep_approach(self, key: tuple[str, str], approach: Approach) -> None:
        self.approaches[key] = approach

    def keep_grasp(self, name: str, anchor: Pose2 | None, solved: Solved) -> None:
        self._grasps[name] = (anchor, solved)

    def take_grasp(self, name: str, anchor: Pose2 | None) -> Solved | None:
        """None unless it was solved from that anchor."""
        solved_at, solved = self._grasps.pop(name, (None, None))
        return solved if solved_at == anchor else None

    def clear(self) -> None:
        self.approaches, self._grasps = {}, {}


class Receivers:
    """The partners that are holding still to be loaded."""

    def __init__(self) -> None:
        self.boxes: dict[str, list[Cuboid]] = {}  # the shape of each
        self._watched: dict[str, Callable[[], list[Cuboid]]] = {}

    def watch(self, peer: str, shape: Callable[[], list[Cuboid]]) -> None:
        """`shape`, which `check` calls, raises HandlingError once the work must be broken off."""
        self.boxes[peer], self._watched = shape(), {peer: shape}

    def check(self) -> None:
        self.boxes |= {peer: shape() for peer, shape in self._watched.items()}

    def stop_watching(self) -> None:
        self._watched = {}

    def clear(self) -> None:
        self.boxes, self._watched = {}, {}
