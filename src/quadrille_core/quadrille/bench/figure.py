"""What a benchmark reports."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from quadrille.data import data_root

MAPS_VARIABLE = "QUADRILLE_MAPS"
CONTROLLER_VARIABLE, MODEL_VARIABLE = "QUADRILLE_BENCH_CONTROLLER", "QUADRILLE_BENCH_MODEL"


@dataclass(frozen=True)
class Figure:
    """One measured value, with any target that it must meet."""

    what: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def met(self) -> bool:
        """A figure that is NaN misses any target."""
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )

    @property
    def target(self) -> str:
        bounds = (("at least", self.at_least), ("at most", self.at_most))
        return " and ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)


class UnavailableError(Exception):
    """The error that skips a benchmark which lacks something that it needs."""


def public_map(name: str) -> Path:
    """A file of the public benchmark data, such as movingai/room-32-32-4.map."""
    folder = Path(os.environ.get(MAPS_VARIABLE) or data_root().parent / "shared" / "maps")
    if not (folder / name).is_file():
        raise UnavailableError(f"needs {name}; give the folder that holds it with --maps")
    return folder / name
