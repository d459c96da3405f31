"""Parses a script, and says where it cannot and what it expected there."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lark import Lark, Tree, UnexpectedCharacters, UnexpectedToken

from quadrille.errors import InputError, nearest
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.wording import listed
from quadrille.text import read_text

QUOTED = 60  # characters of a statement that a message repeats

Node = Tree[Any]

_OPERATORS = {"PLUS", "MINUS", "TIMES", "RELATION", "AND", "OR"}
_KINDS = {"NAME": "a name", "STRING": "a quoted text", "ARROW": '"->" or "<->"', "UPDATE": '"+="'}
_SHOWN = ";", "(", ")", "{", "}", "]", ",", ":", "=", ".", "in", "state"
_KEYWORDS = "var", "if", "else", "while", "for", "forall", "function", "return", "state", "motion"
_ADVICE = {
    '"': "A text must end on its line, with another quote.",
    "“": "A text must end on its line, with another quote.",
    "'": "Put a text in double quotes.",
    "&": "Write && or and.",
    "|": "Write || or or.",
}


@dataclass(frozen=True, eq=False)
class Source:
    """A script's file and its text."""

    path: Path
    text: str

    @classmethod
    def read(cls, path: Path) -> Source:
        return cls(path, read_text(path, cybele_settings().limits.size))

    def parse(self) -> Node:
        limits = cybele_settings().limits
        if len(self.text) > limits.size:
            raise InputError(f"longer than the limit of {limits.size} characters.", self.path)
        try:
            tree = _parser().parse(self.text)
        except UnexpectedCharacters as error:
            advice = _ADVICE.get(error.char, "Remove it.")
            message = f"expected a name, a value or punctuation, not {error.char!r}. {advice}"
            raise self.error(message, error.line, error.column) from None
        except UnexpectedToken as error:
            raise self._unexpected(error) from None
        level = [tree]
        for _ in range(limits.nesting):
            level = [part for node in level for part in node.children if isinstance(part, Tree)]
        if level:
            deep = next((node for node in level if not node.meta.empty), tree)
            raise Where(self, deep).error(f"nested deeper than the limit of {limits.nesting}.")
        return tree

    def error(self, message: str, line: int, column: int) -> InputError:
        return InputError(f"column {column}: {message}", self.path, line)

    def _unexpected(self, error: UnexpectedToken) -> InputError:
        token, wanted = error.token, _in_words(set(error.accepts or error.expected))
        if token.type == "$END":
            line, column = token.end_line or 1, token.end_column or 1
            return self.error(f"expected {wanted}, not the end of the file.", line, column)
        message = f'expected {wanted}, not "{token[:QUOTED]}".'
        before = self.text[: token.start_pos]
        word = re.search(r"(\w+)\s*$", before[-QUOTED:])
        if word and word[1] not in _KEYWORDS and (guess := nearest(word[1], _KEYWORDS)):
            message += f' Did you mean "{guess}" for "{word[1]}"?'
        elif '";"' in wanted and not before.rpartition("\n")[2].strip():
            message += ' The statement before this one may lack its ";".'
        return self.error(message, token.line or 1, token.column or 1)


@dataclass(frozen=True)
class Where:
    """A stretch of a script."""

    source: Source
    node: Node

    @property
    def line(self) -> int:
        return getattr(self.node.meta, "line", 1)

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.line, getattr(self.node.meta, "column", 1))

    def __str__(self) -> str:
        meta = self.node.meta
        words = " ".join(self.source.text[meta.start_pos : meta.end_pos].split()).rstrip(";")
        return f"`{words[:QUOTED]}{'...' * (len(words) > QUOTED)}` (line {self.line})"


def unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1])


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", propagate_positions=True)


def _in_words(accepted: set[str]) -> str:
    spelt = {t.pattern.value for t in _parser().terminals if t.name in accepted}
    if "WHILE" in accepted:
        words = ["a statement", *(f'"{mark}"' for mark in "}]" if mark in spelt)]
    elif "NUMBER" in accepted:
        words = ["a value", *(f'"{mark}"' for mark in ")];" if mark in spelt)]
    else:
        words = [f'"{mark}"' for mark in _SHOWN if mark in spelt]
        words += [kind for name, kind in _KINDS.items() if name in accepted]
        words += ["an operator"] * bool(accepted & _OPERATORS)
    return listed(words, "or")
