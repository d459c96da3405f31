"""`ask`."""

from __future__ import annotations

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrille.cli.commands.live import FleetOption
from quadrille.cli.output import NOT_DONE, complain, say
from quadrille.errors import InputError

if TYPE_CHECKING:
    from quadrille.explain.inquiry import Answer

FLEET_PATIENCE = 3.0  # s of wall time for a fleet that has only just been started to list itself


def register(app: typer.Typer) -> None:
    app.command()(ask)


def ask(
    robot: Annotated[str, typer.Argument(metavar="ROBOT")],
    words: Annotated[list[str], typer.Argument(metavar='"QUESTION"', help="In English.")],
    run: Annotated[
        Path | None,
        typer.Option("--run", metavar="DIR", help="Ask the records of a run, not a live robot."),
    ] = None,
    fleet: FleetOption = None,
) -> None:
    """Ask a robot why it did something, where things are, or how it is getting on.

    For example: "why did you wait at 12 s?", "why didn't you go first?", "where is bo?" or "when
    will you arrive?". The exit status is 0 for an answer, "I don't know" included, 1 if the robot
    cannot be reached, and 2 for a question that it does not understand.
    """
    question = " ".join(words).encode(errors="replace").decode()
    if run is not None and fleet is not None:
        raise InputError("give --run for a finished run or --fleet for a live one, not both.")
    reply = _live(fleet, robot, question) if run is None else _recorded(run, robot, question)
    if not reply.understood:
        raise InputError(reply.text)
    say(reply.text)


def _recorded(folder: Path, robot: str, question: str) -> Answer:
    from quadrille.data import use_settings
    from quadrille.explain.questions import answer
    from quadrille.report.archive import Archive
    from quadrille.stage.folder import SETTINGS
    from quadrille.world.config import Config, read_layers

    with suppress(InputError):  # older runs have no such record, and a killed one's may be cut
        use_settings(Config(read_layers(folder / SETTINGS)))
    return answer(Archive(folder, robot), question)


def _live(pid: int | None, robot: str, question: str) -> Answer:
    from quadrille.live.client import connect, find_fleets, only
    from quadrille.live.registry import UnreachableError

    try:
        with closing(connect(only(find_fleets(robot, pid, FLEET_PATIENCE)))) as client:
            return client.ask(robot, question)
    except UnreachableError as error:
        complain(f"{error}\nTo ask the records of a run, add --run DIR.")
        raise typer.Exit(NOT_DONE) from None
