"""People as routes see them, in the rows of navigation.shapes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from quadrille.agent.traffic.people_rules import IN_STRIP, Encounter
from quadrille.geometry import Array, Footprint
from quadrille.navigation.people_tracker import TrackedBody
from quadrille.navigation.settings import settings

Row = tuple[float, float, float, float, float, float]
SPARE = 0.04  # m more than the guard needs


def as_barriers(rows: Sequence[tuple[float, ...]]) -> Array:
    return np.array(rows, float).reshape(-1, 6)


def body_rows(body: TrackedBody, margin: float) -> list[Row]:
    """A person's disc, or points along a vehicle's outline, grown by the margin."""
    if body.is_round:
        x, y, radius = body.centre.real, body.centre.imag, settings().people.radius
        return [(x, y, 0.0, 0.0, 0.0, radius + margin)]
    cell = settings().scans.cell
    cells = {(round(x / cell), round(y / cell)): (x, y) for x, y in body.points.tolist()}
    return [(x, y, 0.0, 0.0, 0.0, margin + SPARE) for x, y in cells.values()]


def passing_margin(footprint: Footprint, turning: bool) -> float:
    """From someone's outline to the centre of a robot that passes lengthways, or may turn."""
    half = footprint.radius if turning else (footprint.radius + footprint.width) / 3
    return half + settings().people.space + SPARE


def shunned_rows(encounters: Iterable[Encounter], footprint: Footprint) -> tuple[Array, ...]:
    """The ground that routes keep off where they can, in nested sets, so that nearer costs more."""
    sets: tuple[list[Row], ...] = ([], [], [])
    for encounter in encounters:
        least = min(encounter.berth, 1.5 * IN_STRIP)
        for rows, berth in zip(sets, np.linspace(least, encounter.berth, len(sets)), strict=True):
            margin = berth + footprint.width / 2
            if encounter.awaited and encounter.strip is not None:
                rows.append(encounter.strip.row(margin))
            elif encounter.standing and encounter.heeded:
                rows += body_rows(encounter.body, margin)
    return tuple(as_barriers(rows) for rows in sets if rows)
