"""`check`. A new kind of file needs one function here, and its suffix in CHECKERS."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrille.cli.options import ConfigOption
from quadrille.cli.output import BAD_INPUT, complain, say, show_table
from quadrille.errors import InputError
from quadrille.text import why_unreadable

if TYPE_CHECKING:
    from quadrille.geometry import Footprint
    from quadrille.world.scenario import Site

RULES_SUFFIX = ".rules"


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", show_default=False)],
    vocabulary: Annotated[
        bool, typer.Option("--vocabulary", help="List the facts and actions of each ruleset.")
    ] = False,
    config: ConfigOption = None,
) -> None:
    """Validate scenarios, sites, settings, maps, worlds, rules, scripts, lexicons, policies, URDFs.

    A folder is checked as --rules or --config would read it. The exit status is 0 when every file
    is good, and 2 when one is not.
    """
    from quadrille.catalogue import check_config
    from quadrille.data import use_settings
    from quadrille.world.config import Config, read_layers

    check_config(given := Config(read_layers()))
    all_good = True
    for path in files:
        use_settings(given)  # and not those of the file before
        try:
            say(f"{path}: ok: {_checker(path)(path)}")
        except InputError as error:
            complain(str(error))
            all_good = False
        if vocabulary and path.suffix.lower() == RULES_SUFFIX:
            _show_vocabulary(path)
    raise typer.Exit(0 if all_good else BAD_INPUT)


def _checker(path: Path) -> Callable[[Path], str]:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an overlong name)
        from quadrille.world.config import SUFFIXES

        suffixes = {file.suffix.lower() for file in path.glob("*")}
        has_settings = RULES_SUFFIX not in suffixes and not suffixes.isdisjoint(SUFFIXES)
        return _check_settings if has_settings else _check_rules_folder
    if (problem := why_unreadable(path)) is not None:
        raise InputError(problem, path)
    if path.suffix.lower() not in CHECKERS:
        raise InputError(
            f"cannot tell what kind of file this is. Its name must end in one of "
            f"{', '.join(CHECKERS)}. For a map's image, name the YAML file that goes with it.",
            path,
        )
    return CHECKERS[path.suffix.lower()]


def _check_yaml(path: Path) -> str:
    from quadrille.language.lexicon import is_lexicon_file, read_own_lexicon
    from quadrille.motion.policy.manifest import is_manifest
    from quadrille.motion.policy.network import Policy
    from quadrille.world.config import is_config_file
    from quadrille.world.document import Document
    from quadrille.world.maps import is_map_file
    from quadrille.world.site_loading import is_site_file

    if is_config_file(document := Document(path)):
        return _check_settings(path)
    if is_manifest(document):
        manifest = Policy(path).manifest
        return f"a policy at {manifest.rate:g} Hz. Check a scenario to hold it against a robot"
    if is_lexicon_file(document):
        return f"a lexicon of {', '.join(sorted(read_own_lexicon(path).model_fields_set))}"
    if is_site_file(document):
        return _check_site(path)
    return _check_map(path) if is_map_file(document) else _check_scenario(path)


def _check_settings(path: Path) -> str:
    from quadrille.catalogue import open_config
    from quadrille.world.config import Config

    config = open_config(path)
    count = sum(
        Config().entries(name).get(location) != value
        for name in config.changed
        for location, value in config.entries(name).items()
    )
    return f"settings that change {_counted(count, 'value')}"


def _check_scenario(path: Path) -> str:
    from quadrille.catalogue import open_scenario
    from quadrille.stage.inputs import footprint_of

    scenario = open_scenario(path)
    _warn_of_places(path, scenario.site, set(map(footprint_of, scenario.robots)))
    robots = _counted(len(scenario.robots), "robot")
    orders = _counted(len(scenario.orders), "order")
    return f"a scenario with {robots} and {orders}"


def _check_site(path: Path) -> str:
    from quadrille.world.document import Document
    from quadrille.world.loading import DEFAULT_FOOTPRINT
    from quadrille.world.scenario_format import SiteFile
    from quadrille.world.schema import validate
    from quadrille.world.site_loading import read_site

    document = Document(path)
    _, site = read_site(document, validate(document, SiteFile))
    _warn_of_places(path, site, {DEFAULT_FOOTPRINT})
    places, zones = _counted(len(site.places), "place"), _counted(len(site.zones), "zone")
    return f"a site with {places} and {zones}, and no robots"


def _warn_of_places(path: Path, site: Site, footprints: set[Footprint]) -> None:
    from quadrille.world.furnishing import with_objects_as_walls
    from quadrille.world.site_loading import scenario_document
    from quadrille.world.starts import bad_places

    document = scenario_document(path)
    for name, where in bad_places(with_objects_as_walls(site), sorted(footprints)):
        kind = "charger" if name in site.chargers else "place"
        warning = f'warning: no robot can stand at the {kind} "{name}": it would be {where}.'
        complain(str(document.error(warning, "places", name)))


def _check_world(path: Path) -> str:
    from quadrille.world.site_loading import read_bare_world

    return f"a world of {_counted(len(read_bare_world(path).obstacles), 'obstacle')}"


def _check_map(path: Path) -> str:
    from quadrille.world.maps import load_map
    from quadrille.world.scenario import OCCUPIED, UNKNOWN

    grid = load_map(path)
    height, width = grid.cells.shape
    return (
        f"a map of {width} by {height} cells of {grid.resolution:g} m, "
        f"{(grid.cells == OCCUPIED).mean():.1%} occupied and "
        f"{(grid.cells == UNKNOWN).mean():.1%} unknown"
    )


def _check_ruleset(path: Path) -> str:
    from quadrille.rules.library import read_ruleset

    ruleset = read_ruleset(path)
    return f"the {ruleset.stem} ruleset, {_counted(len(ruleset.rules), 'rule')}, {ruleset.control}"


def _check_rules_folder(path: Path) -> str:
    from quadrille.rules.library import check_rules_dir

    return f"a folder of rulesets: {', '.join(ruleset.stem for ruleset in check_rules_dir(path))}"


def _check_model(path: Path) -> str:
    from quadrille.body.model import load_model
    from quadrille.geometry import Pose2
    from quadrille.motion.motor_limits import motor_limits
    from quadrille.world.scenario import RobotSpec

    model = load_model(str(path))
    if shortfall := motor_limits(RobotSpec("", Pose2(0.0, 0.0), str(path))).shortfall:
        complain(f"{path}: warning: it cannot travel on Quadrille's gaits: {shortfall}.")
    length, width = model.footprint
    return f"a robot of {model.mass:.1f} kg that covers {length:.2f} by {width:.2f} m"


def _check_script(path: Path) -> str:
    from quadrille.choreography.rehearsal import check_script

    return f"a script with {_counted(len(check_script(path).cues), 'motion')}"


CHECKERS: dict[str, Callable[[Path], str]] = {
    **dict.fromkeys((".yaml", ".yml", ".json"), _check_yaml),
    ".map": _check_map,
    **dict.fromkeys((".sdf", ".world"), _check_world),
    ".cyb": _check_script,
    RULES_SUFFIX: _check_ruleset,
    **dict.fromkeys((".urdf", ".xacro", ".xml"), _check_model),
}


def _show_vocabulary(path: Path) -> None:
    """For a broken ruleset too, since that is when its author needs it."""
    from quadrille.rules.library import vocabulary_of

    if (vocabulary := vocabulary_of(path.stem)) is None:
        return
    facts = [(fact.name, str(fact.kind), fact.meaning) for fact in vocabulary.facts]
    show_table(("Fact", "Type", "Meaning"), facts)
    actions = []
    for action in vocabulary.actions:
        actions.append((action.name, "", action.meaning))
        actions += [(f"WITH {p.name}", str(p.kind), p.meaning) for p in action.parameters]
    show_table(("Action", "Type", "Meaning"), actions)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
