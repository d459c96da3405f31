"""`timeline`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.options import ConfigOption
from quadrille.cli.output import show_json, show_table

HEADERS = ("Robot", "Motion", "Start", "End", "Scope", "Weight", "Level", "Line", "Chart")


def register(app: typer.Typer) -> None:
    app.command()(timeline)


def timeline(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT", show_default=False)],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it as an .svg, .png or .pdf too.")
    ] = None,
    robot: Annotated[
        str, typer.Option(metavar="NAME", help="The robot of the statements that name none.")
    ] = "robot",
    model: Annotated[
        str, typer.Option("--model", metavar="MODEL", help="The robots' model, as in a scenario.")
    ] = "default",
    config: ConfigOption = None,
) -> None:
    """Print a Cybele script's schedule, from standing and without style.

    If the robots cannot do it, the schedule is followed by the reason, and the exit status is 2.
    """
    from quadrille.body.model import load_model
    from quadrille.catalogue import open_config
    from quadrille.choreography.rehearsal import Rehearsal
    from quadrille.choreography.timeline_chart import bar, draw, scope_in_words
    from quadrille.language.cybele.effects import Cast
    from quadrille.language.cybele.program import Program
    from quadrille.language.cybele.syntax import Source

    open_config()
    rehearsal = Rehearsal(
        Program(Source.read(script)), Cast(robot, (), lambda _: load_model(model))
    )
    cues = rehearsal.cues
    entries = [
        {
            "robot": cue.robot,
            "motion": cue.motion.name,
            "start": round(cue.start, 6),
            "end": round(cue.end, 6),
            "scope": scope_in_words(cue),
            "weight": cue.weight,
            "level": cue.level,
            "line": cue.placing.where.line,
            "inserted": cue.inserted,
        }
        for cue in cues
    ]
    if chart is not None:
        draw(cues, chart, script.name)
    if as_json:
        show_json(entries)
    else:
        total = max((cue.end for cue in cues), default=0.0)
        rows = [
            (
                *(cue.robot, cue.motion.name + " (inserted)" * cue.inserted),
                *(f"{cue.start:.2f}", f"{cue.end:.2f}", " ".join(scope_in_words(cue))),
                *(f"{cue.weight:g}", str(cue.level), str(cue.placing.where.line), bar(cue, total)),
            )
            for cue in cues
        ]
        show_table(HEADERS, rows)
    rehearsal.check()
