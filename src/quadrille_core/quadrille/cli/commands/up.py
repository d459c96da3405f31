"""`up`."""

from __future__ import annotations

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
from quadrille.cli.watching import ConsoleOption, ListenOption, VideoOption, watchers


def register(app: typer.Typer) -> None:
    app.command()(up)


def up(
    scenario: ScenarioArgument,
    out: OutOption = None,
    transport: TransportOption = None,
    seed: SeedOption = 0,
    rules: RulesOption = None,
    level: LevelOption = LevelChoice.AUTO,
    real_time_factor: RealTimeOption = 1.0,
    console: ConsoleOption = True,
    listen: ListenOption = None,
    video: VideoOption = None,
    config: ConfigOption = None,
) -> None:
    """Run a scenario in real time, and stay up for the console, status, tell, ask and stop.

    Ctrl-C ends it and completes the records, which are kept if --out is given.
    """
    from quadrille.catalogue import open_scenario
    from quadrille.cli.playing import play
    from quadrille.cli.ready import ReadyNotice
    from quadrille.live.local_server import LocalServer

    options = run_options(
        out, transport, seed, rules, level, real_time_factor=real_time_factor, stay_up=True
    )
    servers = [LocalServer()] if options.transport == "local" else []
    observers = [*servers, *watchers(console, listen), ReadyNotice()]
    raise typer.Exit(play(open_scenario(scenario), options, observers, video=video))
