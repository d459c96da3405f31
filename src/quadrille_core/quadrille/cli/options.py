"""The arguments that several commands share."""

from __future__ import annotations

import math
import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrille.errors import InputError

if TYPE_CHECKING:
    from quadrille.messages.body import Level
    from quadrille.stage.options import RunOptions


class LevelChoice(StrEnum):
    """The values of --level. AUTO leaves the choice to the rules."""

    AUTO = "auto"
    KEYFRAME = "keyframe"
    KINEMATIC = "kinematic"
    DYNAMIC = "dynamic"

    @property
    def level(self) -> Level | None:
        """The level that it fixes, or None for AUTO."""
        from quadrille.messages.body import Level

        return None if self is LevelChoice.AUTO else Level(self.value)


def export_config(path: Path | None) -> Path | None:
    """Names it in the environment, where this process and all that it starts will find it."""
    if path is not None:
        from quadrille.world.config import CONFIG_VARIABLE

        os.environ[CONFIG_VARIABLE] = os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111
    return path


ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="DIR",
        callback=export_config,
        help="Files that hold only the settings to change. The default is $QUADRILLE_CONFIG.",
    ),
]
ScenarioArgument = Annotated[Path, typer.Argument(metavar="SCENARIO", help="A scenario file.")]
OutOption = Annotated[
    Path | None,
    typer.Option(
        "--out", metavar="DIR", help="The folder for the records: new, empty or an earlier run's."
    ),
]
TransportOption = Annotated[
    str | None,
    typer.Option(
        "--transport",
        metavar="ros|local",
        help="ROS 2, or one process with exact replay. The default is ros where it is installed.",
    ),
]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="Seeds the noise and the faults.")
]
RulesOption = Annotated[
    Path | None,
    typer.Option(
        "--rules", metavar="DIR", help="A file there replaces the bundled ruleset of its name."
    ),
]
LevelOption = Annotated[
    LevelChoice,
    typer.Option("--level", case_sensitive=False, help="For robots that name no level."),
]
RealTimeOption = Annotated[
    float | None,
    typer.Option(
        "--real-time-factor", metavar="X", help="At most X simulated seconds in each second."
    ),
]


def run_options(
    out: Path | None,
    transport: str | None,
    seed: int,
    rules: Path | None,
    level: LevelChoice,
    *,
    real_time_factor: float | None = None,
    stay_up: bool = False,
    external_gazebo: Path | None = None,
) -> RunOptions:
    """Checks the options, and the rulesets that they name."""
    from quadrille.rules.library import check_rules_dir
    from quadrille.stage.options import RunOptions
    from quadrille.stage.transport import default_transport, find_transport

    transport = transport.lower() if transport else default_transport()
    find_transport(transport)
    if real_time_factor is not None and not 0 < real_time_factor < math.inf:
        raise InputError(f"--real-time-factor must be above 0, not {real_time_factor:g}.")
    if rules is not None:
        check_rules_dir(rules)
    return RunOptions(
        out=out,
        transport=transport,
        seed=seed,
        level=level.level,
        rules_dir=rules.resolve() if rules else None,
        real_time_factor=real_time_factor,
        stay_up=stay_up,
        external_gazebo=external_gazebo,
    )
