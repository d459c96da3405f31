"""`config`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.options import ConfigOption
from quadrille.cli.output import show_json, show_table
from quadrille.errors import InputError, unknown_name


def register(app: typer.Typer) -> None:
    app.command("config")(show_config)


def show_config(
    words: Annotated[list[str] | None, typer.Argument(metavar="[SCENARIO] [FILE]...")] = None,
    config: ConfigOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
) -> None:
    """Print every setting with its value, its source and its meaning.

    With a scenario, they are those that its run would use. Each FILE, such as traffic, narrows the
    list to that file's.
    """
    from quadrille.catalogue import open_config, open_scenario
    from quadrille.cli.meanings import Meanings
    from quadrille.data import settings_files
    from quadrille.world.config import dotted

    words = list(words or ())
    used = open_scenario(Path(words.pop(0))).config if _has_scenario(words) else open_config()
    rows = []
    for name in [Path(word).stem.lower() for word in words] or settings_files():
        if name not in settings_files():
            raise InputError(unknown_name("settings file", name, settings_files()))
        meanings = Meanings(name)
        for location, value in used.entries(name).items():
            source = layer.where(location) if (layer := used.layer_of(location)) else "bundled"
            rows.append((dotted(location), value, source, meanings.of(location)))
    if as_json:
        entries = (dict(zip(("key", "value", "source", "meaning"), r, strict=True)) for r in rows)
        show_json(entries)
    else:
        cells = [(key, _brief(json.dumps(value)), *rest) for key, value, *rest in rows]
        show_table(("Setting", "Value", "Source", "Meaning"), cells)


def _has_scenario(words: list[str]) -> bool:
    """Whether the first word is a scenario's path, and not the name of a settings file."""
    from quadrille.data import settings_files
    from quadrille.text import why_unreadable
    from quadrille.world.config import is_config_file
    from quadrille.world.document import Document

    if not words or not (path := Path(words[0])).suffix:
        return False
    if path.stem.lower() not in settings_files():
        return True
    return why_unreadable(path) is None and not is_config_file(Document(path))


def _brief(value: str, width: int = 56) -> str:
    """A long table would widen the column for every row. --json has the whole."""
    return value if len(value) <= width else f"{value[: width - 3]}..."
