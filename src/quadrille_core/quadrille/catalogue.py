"""Every settings file with its typed view, so that a mistake is found before anything starts."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from quadrille.body.hardware_settings import HardwareSettings
from quadrille.body.model import BodySettings
from quadrille.choreography.settings import ChoreographySettings
from quadrille.data import Settings, settings_source, use_settings
from quadrille.explain.settings import ExplainSettings
from quadrille.language.cybele.settings import CybeleSettings
from quadrille.limits import Limits
from quadrille.motion.dynamic.settings import DynamicsSettings
from quadrille.motion.gait import Gaits
from quadrille.motion.keyframe import GaitScripts
from quadrille.motion.limb_planning.problem import LimbPlannerSettings
from quadrille.motion.settings import LocomotionSettings, SkillSettings
from quadrille.navigation.settings import TrafficSettings
from quadrille.perception.settings import SensingSettings
from quadrille.registry import registry
from quadrille.report.settings import ReportSettings
from quadrille.rounds.settings import RoundSettings
from quadrille.stage.gazebo.settings import GazeboSettings
from quadrille.stage.inputs import read_scenario
from quadrille.stage.kinematic_body import KinematicBodySettings
from quadrille.stage.objects.settings import ObjectSettings
from quadrille.stage.scanner import ScannerSettings
from quadrille.stage.settings import StageSettings
from quadrille.tasks.concept import Roles
from quadrille.tasks.handling.settings import HandlingSettings
from quadrille.tasks.reservations import ReservationSettings
from quadrille.tasks.settings import ExecutorSettings
from quadrille.world.config import Config, read_layers, use_scenario_settings
from quadrille.world.document import Document
from quadrille.world.guard_conditions import check_guard_conditions
from quadrille.world.power import BatterySettings
from quadrille.world.scenario import Scenario
from quadrille.world.style_format import StyleSettings
from quadrille.world.terrain import TerrainSettings

KINDS: dict[str, type[Settings]] = {
    "battery": BatterySettings,
    "reservations": ReservationSettings,
    "body": BodySettings,
    "choreography": ChoreographySettings,
    "cybele": CybeleSettings,
    "dynamics": DynamicsSettings,
    "executor": ExecutorSettings,
    "explain": ExplainSettings,
    "gaits": Gaits,
    "gazebo": GazeboSettings,
    "handling": HandlingSettings,
    "hardware": HardwareSettings,
    "keyframes": GaitScripts,
    "limb_planner": LimbPlannerSettings,
    "limits": Limits,
    "locomotion": LocomotionSettings,
    "objects": ObjectSettings,
    "posed_body": KinematicBodySettings,
    "report": ReportSettings,
    "roles": Roles,
    "rounds": RoundSettings,
    "scanner": ScannerSettings,
    "sensing": SensingSettings,
    "skills": SkillSettings,
    "stage": StageSettings,
    "styles": StyleSettings,
    "terrain": TerrainSettings,
    "traffic": TrafficSettings,
}


def kinds() -> dict[str, type[Settings]]:
    """The core's, and those of the bodies that are installed."""
    return KINDS | dict(body.settings for body in registry().bodies.values() if body.settings)


def check_config(config: Config) -> None:
    """Raises InputError for an unknown key, or a value that is out of range."""
    for name in sorted(config.changed.keys() & kinds().keys()):
        config.read(name, kinds()[name])


def open_config(source: Path | None = None) -> Config:
    """Checks those settings and puts them in force, where there is no scenario."""
    config = Config(read_layers(source))
    check_config(config)
    check_guard_conditions(config)
    use_settings(config)
    return config


def open_scenario(path: Path, config: str | Path | Mapping[str, Any] | None = None) -> Scenario:
    """Reads a scenario, checks it and all of its settings, and puts those in force if they pass."""
    with ExitStack() as on_error:
        on_error.callback(use_settings, settings_source())
        scenario = read_scenario(path, read_layers(config))
        check_config(scenario.config)
        on_error.pop_all()
    return scenario


def check_scenario_settings(path: Path) -> None:
    """Checks only a scenario's settings, for a real robot, which has no use for its orders."""
    check_config(use_scenario_settings(Document(path)))
