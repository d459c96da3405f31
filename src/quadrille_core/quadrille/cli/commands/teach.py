"""`teach`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.output import complain, say
from quadrille.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(teach)


def teach(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a finished run.")],
    robot: Annotated[str, typer.Argument(metavar="ROBOT")],
    start: Annotated[float, typer.Option("--from", min=0, metavar="SECONDS")] = 0.0,
    end: Annotated[float | None, typer.Option("--to", min=0, metavar="SECONDS")] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The motion's.")] = "taught",
    tolerance: Annotated[
        float, typer.Option(min=0.001, metavar="METRES", help="A greater one gives fewer poses.")
    ] = 0.01,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new .cyb file. Without it, print.")
    ] = None,
) -> None:
    """Save a stretch of a recorded run as a Cybele motion, made of key poses that you can edit."""
    from quadrille.choreography import teaching
    from quadrille.report.takes import read_take

    if not re.fullmatch(r"[A-Za-z]\w*", name):
        raise InputError(f'"{name}" cannot name a motion. Use letters, digits and underscores.')
    take, model = read_take(run, robot, start, end)
    origin = f"{robot} from {take.times[0]:.2f} s to {take.times[-1]:.2f} s of a recorded run"
    lesson = teaching.teach(take, model, name, tolerance, origin)
    if out is None:
        say(lesson.script.rstrip())
    else:
        try:
            with out.open("x", encoding="utf-8") as file:
                file.write(lesson.script)
        except OSError as error:
            raise InputError(
                f"cannot be written: {error.strerror}. Choose another --out.", out
            ) from None
        say(f"{out}: the motion {name}, in {lesson.keys} key poses")
    if lesson.problem:
        complain(f"It needs editing before it will run. {lesson.problem}")
