"""Draws a schedule: time along, and a lane for each robot and part."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from quadrille.body.legs import LEG_NAMES
from quadrille.errors import InputError
from quadrille.language.cybele.poses import PARTS
from quadrille.language.cybele.score import Cue

COLUMNS = 40
FORMATS = (".svg", ".png", ".pdf")
LABEL = 28  # characters


def scope_in_words(cue: Cue) -> list[str]:
    scope = cue.motion.scope
    if scope.issuperset(LEG_NAMES):
        return [
            "legs" if part == "FL" else part for part in PARTS if part in scope - {"FR", "RL", "RR"}
        ]
    return [part for part in PARTS if part in scope]


def bar(cue: Cue, total: float) -> str:
    """Its time slot in characters."""
    first = min(round(COLUMNS * cue.start / (total or 1)), COLUMNS - 1)
    length = max(round(COLUMNS * cue.end / (total or 1)) - first, 1)
    mark = "?" if cue.motion.order else "-" if cue.inserted else "#"
    return ("." * first + mark * length).ljust(COLUMNS, ".")


def draw(cues: Sequence[Cue], path: Path, title: str) -> None:
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    if path.suffix.lower() not in FORMATS:
        raise InputError(f"a chart's name must end in one of {', '.join(FORMATS)}.", path)
    lanes = _lanes(cues)
    total = max((cue.end for cue in cues), default=1.0) or 1.0
    width = min(max(0.5 * total, 8), 40)
    figure = Figure((width, min(1.4 + 0.42 * len(lanes), 60)), layout="constrained")
    axes, names = figure.subplots(), list(dict.fromkeys(cue.motion.name for cue in cues))
    for row, (_, lane) in enumerate(lanes):
        for cue in lane:
            colour = colormaps["Set3"](names.index(cue.motion.name) % 12)
            taken = cue.end - cue.start
            hatch = "//" if cue.inserted else ".." if cue.motion.order else ""
            axes.barh(row, taken, 0.8, cue.start, color=colour, edgecolor="0.6", hatch=hatch)
            label = cue.motion.name[: min(int(taken / total * width * 15), LABEL)]
            middle = cue.start + taken / 2
            axes.text(middle, row, label, ha="center", va="center", size=8, parse_math=False)
    axes.set_yticks(range(len(lanes)), [name for name, _ in lanes], parse_math=False)
    axes.set(xlabel="time (s)", xlim=(0, total), ylim=(max(len(lanes), 1) - 0.5, -0.5))
    axes.set_title(title, parse_math=False)
    try:
        figure.savefig(path)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}.", path) from None


def _lanes(cues: Sequence[Cue]) -> list[tuple[str, list[Cue]]]:
    """Motions that blend get a lane each."""
    lanes: dict[tuple[str, str], list[list[Cue]]] = {}
    for cue in cues:
        for part in scope_in_words(cue):
            rows = lanes.setdefault((cue.robot, part), [])
            free = next((row for row in rows if row[-1].end <= cue.start + 1e-6), None)
            if free is None:
                rows.append(free := [])
            free.append(cue)
    order = sorted(lanes, key=lambda key: (key[0], ("legs", *PARTS).index(key[1])))
    return [(" ".join(key), row) for key in order for row in lanes[key]]
