"""Adds an entry to the text of a YAML file, and leaves every other character as it is."""

from __future__ import annotations

import json
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, ScalarNode

INDENT = 2
_PLAIN_KEY = re.compile(r"[A-Za-z]\w*( \w+)*", re.ASCII)
_NOT_TEXT = ("null", "true", "false", "yes", "no", "on", "off", "y", "n")


def with_entry(text: str, section: str, name: str, value: object) -> str:
    """With `name: value` last in the top-level mapping `section`, which is added if need be.

    Raises YAMLError or ValueError. Aliases can mislead it, so read the result before using it.
    """
    # What the scenario's reader forgives and the parser does not, replaced one for one.
    plain = re.sub("[\udc80-\udcff]", "_", re.sub("[\t\xa0\u202f\f]", " ", text))
    root = YAML(typ="safe", pure=True).compose(plain)
    if not isinstance(root, MappingNode):
        raise ValueError("it holds no mapping")
    newline = "\r\n" if "\r\n" in text else "\n"
    quoted = bool(root.flow_style)  # so that JSON stays JSON
    entry = f"{_flow(name, quoted)}: {_flow(value, quoted)}"
    nested = f"{newline}{' ' * (root.value[0][0].start_mark.column + INDENT)}{entry}"
    key, held = next(((k, v) for k, v in root.value if str(k.value).lower() == section), (0, None))
    if isinstance(held, MappingNode):
        return _appended(text, held, entry, newline)
    if held is None:
        body = f" {{{entry}}}" if quoted else nested
        return _appended(text, root, f"{_flow(section, quoted)}:{body}", newline)
    if held.value:  # a null that is spelt out
        return f"{text[: held.start_mark.index]}{{{entry}}}{text[held.end_mark.index :]}"
    return _inserted(text, _line_end(text, _end(key)), nested)


def _appended(text: str, mapping: Any, entry: str, newline: str) -> str:
    if not mapping.value:
        return _inserted(text, mapping.end_mark.index - 1, entry)
    first, end = mapping.value[0][0].start_mark, _end_of_pair(*mapping.value[-1])
    own_line = newline + " " * first.column
    if not mapping.flow_style:
        return _inserted(text, _line_end(text, end), own_line + entry)
    gap = own_line if first.line > mapping.start_mark.line else " "
    return _inserted(text, end, f",{gap}{entry}")


def _end(node: Any) -> int:
    """Where its last value ends. A block's own mark lies beyond the comments that follow it."""
    if isinstance(node, ScalarNode) or node.flow_style:
        return int(node.end_mark.index)
    return _end_of_pair(*node.value[-1]) if isinstance(node, MappingNode) else _end(node.value[-1])


def _end_of_pair(key: Any, value: Any) -> int:
    """An alias is marked where its anchor is, and an empty value where the next thing begins."""
    return _end(key) if value.value == "" and not value.style else max(_end(key), _end(value))


def _line_end(text: str, after: int) -> int:
    """Of the line that holds the character before `after`."""
    last = len(text[:after].rstrip("\r\n"))
    return last + len(re.split("[\r\n]", text[last:], maxsplit=1)[0])


def _inserted(text: str, at: int, addition: str) -> str:
    return text[:at] + addition + text[at:]


def _flow(value: object, quoted: bool) -> str:
    if isinstance(value, dict):
        pairs = (f"{_flow(key, quoted)}: {_flow(item, quoted)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    bare = isinstance(value, str) and _PLAIN_KEY.fullmatch(value) and value.lower() not in _NOT_TEXT
    return str(value) if bare and not quoted else json.dumps(value)
