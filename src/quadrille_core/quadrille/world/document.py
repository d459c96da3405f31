"""Reads a YAML file into plain data, remembering the line of every value.

Scalars stay text until a schema says what they are, so a robot called `no` keeps its name and
`1e3` is a number wherever a number is wanted.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from quadrille.errors import InputError
from quadrille.text import CONTROL_CHARACTER, MEGABYTE, read_text, why_unreadable

MAX_BYTES = 4 * MEGABYTE
MAX_DEPTH = 32
MAX_VALUES = 300_000  # with every alias written out
REMEMBERED = 16  # files: a scenario is opened again after its site, maps and settings

Location = tuple[str | int, ...]  # keys and list indices, from the top of the file

_NULLS = ("", "~", "null", "Null", "NULL")
_MERGE = "<<"
_BACKSLASH = "In double quotes a backslash starts an escape, so write paths with /."
# A whole value in quotes. Straight ones are matched too, so that what they hold is left alone.
_QUOTED = re.compile(
    r"""(?:^|(?<=[:,\[{-]))[ ]{0,80}
    (?: "(?:[^"\\\n]|\\.)*" | '[^'\n]*' | (?P<curly>[“”„][^“”„"\n]*[“”] | ‘[^‘’"\n]*’) )
    (?=[ ]*(?:[,:\]}\#]|$))""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class _Node:
    value: str | list[_Node] | dict[str, _Node] | None
    path: Path
    line: int

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def child(self, step: str | int) -> _Node | None:
        if isinstance(self.value, list) and isinstance(step, int):
            return self.value[step] if step < len(self.value) else None
        if isinstance(self.value, dict) and isinstance(step, str):
            alike = (node for key, node in self.value.items() if key.lower() == step.lower())
            return self.value.get(step) or next(alike, None)
        return None


class Document:
    """A YAML file as dictionaries, lists, text and None."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._root = self._parsed(read_text(path, MAX_BYTES), path)
        self.data = self._root.plain()

    @staticmethod  # a change of settings empties the caches of modules, and not this one
    @functools.lru_cache(REMEMBERED)
    def _parsed(text: str, path: Path) -> _Node:
        return _parse(_tidied(text), path)

    @property
    def top_level(self) -> dict[str, Any]:
        """Its outermost keys, in lower case, with their values. Empty if it has no keys."""
        data = self.data if isinstance(self.data, dict) else {}
        return {key.lower(): value for key, value in data.items()}

    def inherit(self, base: Document) -> None:
        """Takes in the keys of `base`. Lists are joined, and where both name a thing, ours wins."""
        self._root = _joined(base._root, self._root, depth=2)
        self.data = self._root.plain()

    def line(self, *location: str | int) -> int:
        """Of the value there, or of the nearest one that would hold it."""
        return self._node_at(location).line

    def error(self, message: str, *location: str | int) -> InputError:
        node = self._node_at(location)
        return InputError(message, node.path, node.line)

    def file(self, name: str, *location: str | int) -> Path:
        """The file that the value at `location` names, relative to the file that has the value."""
        typed, home = Path(name.replace("\\", "/")), self._node_at(location).path
        path = typed.expanduser() if typed.parts[:1] == ("~",) else home.parent / typed
        if (problem := why_unreadable(path)) is not None:
            raise self.error(
                f'{location[-1]} "{name}": {problem} Paths are relative to {home.name}.',
                *location,
            )
        return path

    def check_unique(self, kind: str, names: Iterable[tuple[str, Location]]) -> None:
        """Orders are English, so names that differ only in letter case are one name."""
        seen: dict[str, Location] = {}
        for name, location in names:
            if (first := seen.setdefault(name.casefold(), location)) != location:
                node = self._node_at(first)
                file = "" if node.path == self._node_at(location).path else f" of {node.path.name}"
                raise self.error(
                    f'two {kind} are called "{name}"; the first is on line {node.line}{file}. '
                    "Rename one.",
                    *location,
                )

    def _node_at(self, location: Location) -> _Node:
        node = self._root
        for step in location:
            if (child := node.child(step)) is None:
                break
            node = child
        return node


def _joined(base: _Node, own: _Node, depth: int) -> _Node:
    """`own` over `base`, where keys are merged down to that depth."""
    if depth and isinstance(base.value, dict) and isinstance(own.value, dict):
        spelt = {key.lower(): key for key in own.value}
        entries = {spelt.get(key.lower(), key): node for key, node in base.value.items()}
        for key, node in own.value.items():
            entries[key] = _joined(entries[key], node, depth - 1) if key in entries else node
        return replace(own, value=entries)
    if depth and isinstance(base.value, list) and isinstance(own.value, list):
        return replace(own, value=base.value + own.value)
    return base if own.value is None else own


def _tidied(text: str) -> str:
    """Without the trailing tabs and curly quotes that editors put in and YAML would trip on."""

    def straighten(match: re.Match[str]) -> str:
        curly = match["curly"]
        return match[0].replace(curly, f'"{curly[1:-1]}"') if curly else match[0]

    return _QUOTED.sub(straighten, "\n".join(line.rstrip(" \t") for line in text.split("\n")))


def _parse(text: str, path: Path) -> _Node:
    try:
        return _Composer(YAML(typ="safe").parse(text), path).document()
    except YAMLError as error:
        raise _syntax_error(error, text, path) from None
    except (AssertionError, ValueError, OverflowError) as error:  # a bad directive or escape
        raise InputError(f"not valid YAML: {error}.", path, 1) from None


def _syntax_error(error: YAMLError, text: str, path: Path) -> InputError:
    problem = getattr(error, "problem", None) or str(error).splitlines()[0]
    mark, start = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    line = mark.line + 1 if mark else text.count("\n", 0, getattr(error, "position", 0)) + 1
    context = getattr(error, "context", None) or ""
    if "\\t" in problem:
        advice = "Use spaces, not tabs."
    elif "escape" in problem:
        advice = _BACKSLASH
    elif foreign := re.search(r"^ *(//|```)", text, re.MULTILINE):
        line = text.count("\n", 0, foreign.start()) + 1
        advice = f"Remove this line, or start it with # in place of {foreign[1]}."
    elif start and ("flow" in context or "quoted" in context):
        line, advice = start.line + 1, "Check the commas, brackets and quotes that start here."
    else:
        advice = "Check the indentation, and put text that holds a colon in quotes."
    return InputError(f"not valid YAML: {problem}. {advice}", path, line)


class _Composer:
    """Builds nodes from the parser's events, and stops as soon as a limit is passed."""

    def __init__(self, stream: Iterator[Any], path: Path) -> None:
        self._stream, self._path = stream, path
        self._anchors: dict[str, tuple[_Node, int, int]] = {}  # with its size and height
        self._values = 0
        self._deepest = 0

    def document(self) -> _Node:
        root = _Node(None, self._path, 1)
        for event in self._stream:
            if isinstance(event, events.NodeEvent):
                node = self._node(event, 1)
                if root.value is None:
                    root = node
                elif node.value is not None:
                    raise self._error('a second document starts here. Remove the "---".', event)
        return root

    def _node(self, event: Any, depth: int) -> _Node:
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(f"*{event.anchor} refers to nothing above it.", event)
            node, size, height = self._anchors[event.anchor]
            self._count(size, depth + height, event)
            return node
        values_before, deepest_before, self._deepest = self._values, self._deepest, 0
        self._count(1, depth, event)
        node = _Node(self._value(event, depth), self._path, event.start_mark.line + 1)
        if event.anchor:
            size, height = self._values - values_before, self._deepest - depth
            self._anchors[event.anchor] = (node, size, height)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _value(self, event: Any, depth: int) -> str | list[_Node] | dict[str, _Node] | None:
        if isinstance(event, events.SequenceStartEvent):
            return [self._node(item, depth + 1) for item in self._children()]
        if isinstance(event, events.MappingStartEvent):
            return self._mapping(depth + 1)
        return None if not event.style and event.value in _NULLS else self._text(event)

    def _text(self, event: Any) -> str:
        """JSON escapes a character beyond U+FFFF as two halves, which the parser leaves apart."""
        text = str(event.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if found := CONTROL_CHARACTER.search(text):
            raise self._error(
                f"this text holds the control character {found[0]!r}. Remove it. {_BACKSLASH}",
                event,
            )
        return text.strip()

    def _mapping(self, depth: int) -> dict[str, _Node]:
        entries: dict[str, _Node] = {}
        for event in self._children():
            if not isinstance(event, events.ScalarEvent):
                raise self._error("a key must be a plain name.", event)
            key = self._text(event)
            if key in entries:
                raise self._error(
                    f'"{key}" is given twice, first on line {entries[key].line}. Keep one.', event
                )
            value = self._node(next(self._stream), depth).value
            entries[key] = _Node(value, self._path, event.start_mark.line + 1)
        return self._inherited(entries.pop(_MERGE)) | entries if _MERGE in entries else entries

    def _inherited(self, merge: _Node) -> dict[str, _Node]:
        entries: dict[str, _Node] = {}
        for source in merge.value if isinstance(merge.value, list) else [merge]:
            if not isinstance(source.value, dict):
                raise InputError("<< takes keys and values, or an alias.", self._path, merge.line)
            entries = source.value | entries
        return entries

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield event

    def _count(self, values: int, depth: int, event: Any) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(f"nested deeper than the limit of {MAX_DEPTH} levels.", event)
        if self._values > MAX_VALUES:
            raise self._error(
                f"more than the limit of {MAX_VALUES} values, with aliases written out.", event
            )

    def _error(self, message: str, event: Any) -> InputError:
        return InputError(message, self._path, event.start_mark.line + 1)
