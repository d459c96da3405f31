"""`study`."""

from __future__ import annotations

import os
import re
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.options import ConfigOption, LevelChoice, LevelOption, ScenarioArgument
from quadrille.errors import InputError

MAX_SEEDS = 10_000
MAX_JOBS = 1_024


def register(app: typer.Typer) -> None:
    app.command()(study)


def study(
    scenario: ScenarioArgument,
    seeds: Annotated[
        int, typer.Option(min=1, max=MAX_SEEDS, metavar="N", help="Use the seeds 0 to N - 1.")
    ] = 10,
    rules: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR",
            help='Rules to compare, or "bundled". The first of several is the baseline; a lone '
            "folder is compared with the bundled rules.",
        ),
    ] = None,
    robots: Annotated[
        str | None,
        typer.Option(
            metavar="N,N,...",
            help="Fleet sizes: the scenario's first N robots, or more with copies of its last.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new or empty folder, or a study's to resume it."),
    ] = None,
    max_wait: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", help="The mean wait that a fleet must keep under."),
    ] = 60.0,
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_JOBS, metavar="N", help="Runs at a time. The default is one to a core."
        ),
    ] = None,
    dask: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler instead."),
    ] = None,
    config: ConfigOption = None,
    level: LevelOption = LevelChoice.AUTO,
) -> None:
    """Run a scenario over seeds, rulesets and fleet sizes, and compare them.

    It writes study.csv, with a row for each run, and study.html. The exit status is 0 when every
    run was made, whatever became of its orders, 1 when one was not, and 2 for bad input.
    """
    from quadrille.catalogue import open_scenario
    from quadrille.cli.commands.run import RUNS
    from quadrille.cli.studying import conduct
    from quadrille.stage.folder import fresh_folder
    from quadrille.study.study_folder import StudyFolder
    from quadrille.study.trials import plan_trials
    from quadrille.study.workers import dask_workers, local_workers

    sizes = _sizes(robots)
    trials = plan_trials(open_scenario(scenario), range(seeds), rules or [], sizes, level.level)
    workers = dask_workers(dask) if dask else local_workers(jobs or len(os.sched_getaffinity(0)))
    with closing(StudyFolder(out or fresh_folder(RUNS, f"{scenario.stem}-study"))) as folder:
        raise typer.Exit(conduct(trials, folder, workers, max_wait))


def _sizes(text: str | None) -> list[int]:
    from quadrille.world.scenario_format import MAX_ROBOTS

    parts = [] if text is None else text.split(",")
    if not all(re.fullmatch(r" *[0-9]{1,9} *", n) and 1 <= int(n) <= MAX_ROBOTS for n in parts):
        raise InputError(f'--robots takes sizes from 1 to {MAX_ROBOTS}, as in 2,4,8, not "{text}".')
    return [int(part) for part in parts]
