"""The runs that a study is made of."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import quadrille
from quadrille.body.model import load_model
from quadrille.data import data_root
from quadrille.messages.body import Level
from quadrille.motion.policy.manifest import Manifest
from quadrille.rules.library import MAX_BYTES, check_rules_dir, ruleset_files
from quadrille.study.fleet_sizes import with_fleet_of
from quadrille.text import read_text
from quadrille.world.document import Document
from quadrille.world.scenario import RobotSpec, Scenario
from quadrille.world.schema import validate
from quadrille.world.site_loading import scenario_document

BUNDLED = "bundled"  # in place of a folder of rules


@dataclass(frozen=True, eq=False)
class Trial:
    """One run, with all that another machine needs to make it, except a robot's URDF and policy."""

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
    """Of the scenario with its maps, scripts, models, controllers and settings, and of the code."""
    world, models = scenario.world, sorted({robot.model for robot in scenario.robots})
    read = (
        scenario_document(scenario.path).data,
        world.obstacles,
        scenario.orders,
        scenario.config.record(),
        [load_model(name).urdf for name in models],
    )
    digest = hashlib.sha256(repr(read).encode())
    for grid in filter(None, (world.grid, world.keepout_mask, world.speed_mask)):
        digest.update(repr((grid.resolution, grid.map_from_grid)).encode() + grid.cells.tobytes())
    code = [*Path(quadrille.__file__).parent.rglob("*.py"), *data_root().glob("rules/*.rules")]
    controllers = {path for robot in scenario.robots for path in _controller_files(robot)}
    for path in (*sorted(controllers), *sorted(code)):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _controller_files(robot: RobotSpec) -> Iterator[Path]:
    """A robot's `controller`, and the network that a policy's manifest names."""
    if robot.controller is not None:
        yield robot.controller
        if robot.mechanism == "policy":
            document = Document(robot.controller)
            yield document.file(validate(document, Manifest).onnx, "onnx")
