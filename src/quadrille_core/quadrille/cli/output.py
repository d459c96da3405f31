"""Prints for people. Text is never read as markup, and piped output is plain and unwrapped."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

NOT_DONE = 1  # exit status
BAD_INPUT = 2

CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """The text, with the characters that would command a terminal spelt out."""
    return CONTROL_CHARACTERS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def say(text: str) -> None:
    _write(sys.stdout, text)


def complain(text: str) -> None:
    _write(sys.stderr, text)


def show_json(entries: Iterable[Mapping[str, object]]) -> None:
    """Prints a JSON list, with a line for each entry."""
    say("[" + ",\n ".join(map(json.dumps, entries)) + "]")


def show_table(
    headers: Sequence[str], rows: Sequence[Sequence[str]], styles: Mapping[str, str] | None = None
) -> None:
    """Prints a table. On a terminal, a cell that is a key of `styles` gets that Rich style."""
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    if sys.stdout.isatty():
        _draw_table(headers, cells, styles or {})
        return
    widths = [max(map(len, column)) for column in zip(headers, *cells, strict=True)]
    for row in (headers, *cells):
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def _draw_table(
    headers: Sequence[str], cells: Sequence[Sequence[str]], styles: Mapping[str, str]
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD)
    for header in headers:
        table.add_column(Text(header), overflow="fold")
    for row in cells:
        table.add_row(*(Text(cell, styles.get(cell, "")) for cell in row))
    Console().print(table)


def _write(stream: TextIO, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    line = printable(text).encode(encoding, "backslashreplace").decode(encoding)
    try:
        print(line, file=stream, flush=True)
    except OSError:
        # The reader has gone, as after `| head`. That must not end a run.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
