"""The runs that a study is made of."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import quadrille
from quadrille.body.source import find_description
from quadrille.data import data_root
from quadrille.messages.body import Level
from quadrille.rules.library import MAX_BYTES, check_rules_dir, ruleset_files
from quadrille.study.fleet_sizes import with_fleet_of
from quadrille.text import read_text
from quadrille.world.scenario import Scenario
from quadrille.world.site_loading import scenario_document

BUNDLED = "bundled"  # in place of a folder of rules


@dataclass(frozen=True, eq=False)
class Trial:
    """One run, with all that another machine needs to make it, except a robot's own URDF."""

    scenario: Scenario
    level: Level | None
    rules: str  # the name by which the rows know them
    rule_texts: Mapping[str, str]  # by file name
    seed: int
    key: str  # changes with anything that could change the outcome


def plan_trials(
    scenario: Scenario,
    seeds: Sequence[int],
    rules: Sequence[Path],
    sizes: Sequence[int],
    level: Level | None,
) -> list[Trial]:
    """Every combination, a seed at a time, so that a study cut short is still balanced.

    The first rules are the baseline. A lone folder is set beside the bundled rules.
    """
    folders = list(dict.fromkeys(rules if len(rules) > 1 else [Path(BUNDLED), *rules]))
    texts = dict(zip(_names(folders), map(_rule_texts, folders), strict=True))
    fleets = [with_fleet_of(scenario, size) for size in sorted({*sizes} or {len(scenario.robots)})]
    inputs = _digest_of_inputs(scenario)

    def trial(fleet: Scenario, name: str, seed: int) -> Trial:
        varied = repr((inputs, len(fleet.robots), level, name, texts[name], seed))
        key = hashlib.sha256(varied.encode()).hexdigest()[:24]
        return Trial(fleet, level, name, texts[name], seed, key)

    return [trial(fleet, name, seed) for seed in seeds for fleet in fleets for name in texts]


def _names(folders: Sequence[Path]) -> list[str]:
    """Each folder's own name, or its path as given if another has that name."""
    counts = Counter(folder.name for folder in folders)
    return [f.name if f.name and counts[f.name] == 1 else str(f) for f in folders]


def _rule_texts(folder: Path) -> dict[str, str]:
    if folder == Path(BUNDLED) and not folder.exists():
        return {}
    check_rules_dir(folder)
    own = (path for path in ruleset_files(folder).values() if path.parent == folder)
    return {path.name: read_text(path, MAX_BYTES) for path in own}


def _digest_of_inputs(scenario: Scenario) -> str:
    """Of the scenario with its maps, scripts, models and settings, and of Quadrille itself."""
    world, models = scenario.world, sorted({robot.model for robot in scenario.robots})
    read = (
        scenario_document(scenario.path).data,
        world.obstacles,
        scenario.orders,
        scenario.config.record(),
    )
    digest = hashlib.sha256(repr(read).encode())
    for grid in filter(None, (world.grid, world.keepout_mask, world.speed_mask)):
        digest.update(repr((grid.resolution, grid.map_from_grid)).encode() + grid.cells.tobytes())
    code = [*Path(quadrille.__file__).parent.rglob("*.py"), *data_root().glob("rules/*.rules")]
    for path in (*map(find_description, models), *sorted(code)):
        digest.update(path.read_bytes())
    return digest.hexdigest()
