"""The layouts of `reaching`, under physics."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.bench.figure import Figure
from quadrille.bench.physical import require_gazebo
from quadrille.bench.reaching import layout_figures
from quadrille.messages.body import Level

SUMMARY = "a block from a box to a table, in Gazebo"


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    yield from layout_figures(Level.DYNAMIC, 2 if quick else 20, 0.9)
