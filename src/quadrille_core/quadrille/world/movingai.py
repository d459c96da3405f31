"""Reads the grid maps of the MovingAI benchmarks."""

from __future__ import annotations

import re
from pathlib import Path

import numpy as np

from quadrille.errors import InputError
from quadrille.geometry import Pose2
from quadrille.text import MEGABYTE, read_text
from quadrille.world.scenario import FREE, OCCUPIED, Grid

MAX_BYTES = 20 * MEGABYTE
MAX_SIDE = 10_000  # cells

_PASSABLE, _IMPASSABLE = ".GS", "@OTW"
_STRAY_MARK = re.compile(f"[^{_PASSABLE}{_IMPASSABLE}]")
_HEADER = 'A MovingAI map starts with the lines "type octile", "height N", "width N" and "map".'


def load_movingai(path: Path, cell: float) -> Grid:
    """Reads a MovingAI map. Its origin is at the lower left, and its first row is the top one."""
    text = read_text(path, MAX_BYTES).upper().rstrip()
    if text.count("\n") > 3 * MAX_SIDE:
        raise InputError(f"more rows than the limit of {MAX_SIDE}.", path)
    lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    height, width, header_length = _read_header(lines, path)
    rows = lines[header_length:]
    for number, row in rows:
        if stray := _STRAY_MARK.search(row):
            message = f'"{stray[0]}" is no kind of ground. Use . for free and @ for blocked.'
            raise InputError(message, path, number)
        if len(row) != width:
            raise InputError(f"this row has {len(row)} cells, but width is {width}.", path, number)
    if len(rows) != height:
        raise InputError(f"there are {len(rows)} rows, but height is {height}.", path, lines[-1][0])
    occupancy = np.full(128, OCCUPIED, np.int8)
    occupancy[list(_PASSABLE.encode())] = FREE
    marks = np.frombuffer("".join(row for _, row in reversed(rows)).encode(), np.uint8)
    return Grid(occupancy[marks].reshape(height, width), cell, Pose2(0.0, 0.0))


def _read_header(lines: list[tuple[int, str]], path: Path) -> tuple[int, int, int]:
    """The height, the width and how many lines come before the rows."""
    sides = {}
    for count, (number, line) in enumerate(lines, 1):
        if side := re.fullmatch(r"(HEIGHT|WIDTH)\s+([0-9]{1,12})", line):
            sides[side[1]] = int(side[2])
            if not 0 < sides[side[1]] <= MAX_SIDE:
                raise InputError(f"{side[1].lower()} must be 1 to {MAX_SIDE}.", path, number)
        elif line == "MAP" and len(sides) == 2:
            return sides["HEIGHT"], sides["WIDTH"], count
        elif not line.startswith("TYPE"):
            raise InputError(f"this line does not belong here. {_HEADER}", path, number)
    raise InputError(f"there are no rows. {_HEADER}", path, 1)
