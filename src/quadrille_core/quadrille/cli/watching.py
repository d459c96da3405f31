"""The options by which a person watches a run: the console and the video."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quadrille.cli.output import complain, say

if TYPE_CHECKING:
    from quadrille.stage.observer import Observer

ConsoleOption = Annotated[
    bool, typer.Option("--console/--no-console", help="Serve the console to a browser.")
]
ListenOption = Annotated[
    str | None,
    typer.Option(
        "--listen",
        metavar="[HOST:]PORT",
        help="The console's address, by default 127.0.0.1:8765. Off loopback it needs a token.",
    ),
]
VideoOption = Annotated[
    Path | None,
    typer.Option("--video", metavar="FILE", help="Also write the run as a .gif or an .mp4."),
]


def watchers(console: bool = True, listen: str | None = None) -> list[Observer]:
    """The observers of a fleet that stays up: the rule reloader, and the console."""
    from quadrille.cli.questioner import Questioner
    from quadrille.console.access import Access
    from quadrille.console.console import Console
    from quadrille.stage.rule_watch import RuleWatch

    rules, questioner = RuleWatch(complain), Questioner()
    if not console:
        return [rules]
    return [rules, questioner, Console(Access.parse(listen), rules, say, questioner.ask)]
