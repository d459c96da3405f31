"""`run` and `demo`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import typer

from quadrille.cli.options import (
    ConfigOption,
    LevelChoice,
    LevelOption,
    OutOption,
    RealTimeOption,
    RulesOption,
    ScenarioArgument,
    SeedOption,
    TransportOption,
    run_options,
)
from quadrille.cli.watching import VideoOption

RUNS = Path("runs")


def register(app: typer.Typer) -> None:
    app.command()(demo)
    app.command()(run)


def run(
    scenario: ScenarioArgument,
    out: OutOption = None,
    transport: TransportOption = None,
    seed: SeedOption = 0,
    rules: RulesOption = None,
    level: LevelOption = LevelChoice.AUTO,
    real_time_factor: RealTimeOption = None,
    video: VideoOption = None,
    config: ConfigOption = None,
) -> None:
    """Run a scenario until every order has ended.

    Without --out, the records go to a fresh folder under ./runs. The exit status is 0 when every
    order was done, 1 when one was not, and 2 for bad input.
    """
    from quadrille.catalogue import open_scenario
    from quadrille.cli.playing import play
    from quadrille.stage.folder import fresh_folder

    options = run_options(out, transport, seed, rules, level, real_time_factor=real_time_factor)
    loaded = open_scenario(scenario)
    options = replace(options, out=out or fresh_folder(RUNS, scenario.stem))
    raise typer.Exit(play(loaded, options, video=video))


def demo(
    out: OutOption = None,
    transport: TransportOption = None,
    seed: SeedOption = 0,
    rules: RulesOption = None,
    real_time_factor: RealTimeOption = None,
    video: VideoOption = None,
    config: ConfigOption = None,
) -> None:
    """Run the bundled scenario, and say where its report is.

    Four robots negotiate a door and a crossing. One of them trots under Gazebo's physics.
    """
    from quadrille.catalogue import open_scenario
    from quadrille.cli.output import say
    from quadrille.cli.playing import play
    from quadrille.data import data_root
    from quadrille.errors import InputError
    from quadrille.messages.body import Level
    from quadrille.stage.folder import fresh_folder
    from quadrille.stage.gazebo.server import check_installed

    options = run_options(
        out, transport, seed, rules, LevelChoice.AUTO, real_time_factor=real_time_factor
    )
    scenario = open_scenario(data_root() / "config" / "demo.yaml")
    try:
        check_installed()
    except InputError:
        say("Gazebo or its plugin is not installed, so the demo keeps to the cheaper levels.")
        cheap = (
            replace(r, level=Level.KINEMATIC) if r.level is Level.DYNAMIC else r
            for r in scenario.robots
        )
        scenario = replace(scenario, robots=tuple(cheap))
    options = replace(options, out=out or fresh_folder(RUNS, "demo"))
    raise typer.Exit(play(scenario, options, video=video))
