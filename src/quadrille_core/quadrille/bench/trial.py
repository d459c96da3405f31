"""What benchmarks share: a scenario made in memory, and a check against the map's walls."""

from __future__ import annotations

import atexit
import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from quadrille.api import Outcome, outline
from quadrille.geometry import Footprint
from quadrille.stage.inputs import read_scenario
from quadrille.world.scenario import Scenario


def make_scenario(content: Mapping[str, Any], files: Mapping[str, str] | None = None) -> Scenario:
    """From the keys of a scenario file, and the text of any files beside it."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder, ignore_errors=True)  # robots' processes read it too
    for name, text in {**(files or {}), "scenario.json": json.dumps(content)}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return read_scenario(folder / "scenario.json")


def touches_a_wall(outcome: Outcome) -> bool:
    """Whether any footprint ever met a blocked cell of the map, or its edge."""
    grid = outcome.scenario.world.grid
    assert grid is not None
    rows, columns = np.nonzero(np.pad(grid.blocked, 1, constant_values=True))
    centres = grid.map_from_grid.apply((np.column_stack([columns, rows]) - 0.5) * grid.resolution)
    cells = np.column_stack([centres, np.full(len(rows), grid.map_from_grid.yaw)])
    walls = shapely.STRtree(outline(cells, Footprint(grid.resolution, grid.resolution)))
    return any(
        walls.query(outline(track[::2], outcome.footprint(name)), "intersects").size
        for name, track in outcome.tracks.items()
    )
