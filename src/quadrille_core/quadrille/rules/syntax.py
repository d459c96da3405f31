"""Parses a ruleset's text, and says in plain words where it cannot."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from quadrille.errors import InputError, nearest

MAX_DEPTH = 60

Node = Tree[Token]

_KEYWORDS = ("CONTROL", "RULE", "IF", "THEN", "AND", "OR", "WITH", "UNTIL")
_EXPECTED = {
    "WORD": "a name",
    "NUMBER": "a number",
    "RELATION": "a comparison",
    "RPAR": '")"',
    "_ASSIGN": '"="',
    "RULE": "RULE and its name",
} | {f"_{keyword}": keyword for keyword in _KEYWORDS}
_ADVICE = {
    "&": "Write AND.",
    "|": "Write OR.",
    "!": "Write NOT.",
    ";": "Join actions with AND.",
    ",": "Write decimals with a point, and join conditions or actions with AND.",
    "/": "Multiply in place of dividing. A comment starts with #.",
} | dict.fromkeys("\"'“”‘’", "Write values without quotes.")


@dataclass(frozen=True)
class Source:
    """A ruleset's file and its text."""

    path: Path
    text: str

    def error(self, message: str, at: Node | Token) -> InputError:
        return InputError(message, self.path, at.line if isinstance(at, Token) else at.meta.line)

    def quote(self, node: Node) -> str:
        """What the user wrote for `node`, on one line and without comments."""
        lines = self.text[node.meta.start_pos : node.meta.end_pos].split("\n")
        return " ".join(word for line in lines for word in line.partition("#")[0].split())

    def parse(self) -> Node:
        try:
            tree = _parser().parse(self.text)
        except UnexpectedCharacters as error:
            message = f'"{error.char}" has no meaning here. {_ADVICE.get(error.char, "Remove it.")}'
            raise InputError(message, self.path, error.line) from None
        except UnexpectedToken as error:
            raise InputError(_unexpected(error), self.path, error.token.line or 1) from None
        level = [tree]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in branches(node)]
        if level:
            raise self.error(f"nested deeper than the limit of {MAX_DEPTH} levels.", level[0])
        return tree


def branches(node: Node) -> list[Node]:
    return [child for child in node.children if isinstance(child, Tree)]


def tokens(node: Node) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


@functools.cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", propagate_positions=True)


def _unexpected(error: UnexpectedToken) -> str:
    accepted, token = error.accepts or error.expected, error.token
    if "_CONTROL" in accepted:
        return (
            "a ruleset starts by stating its control structure: CONTROL first match, "
            "CONTROL all matches or CONTROL repeat until none."
        )
    found = "the end of the file" if token.type == "$END" else f'"{token[:40].strip()}"'
    if token.type == "_IF" and "RULE" in accepted:
        return "this rule has no name. Put RULE and a name on the line above its IF."
    if token.type == "_IF" and "_THEN" in accepted:
        return 'expected THEN, not "IF". A rule has one IF: join its conditions with AND or OR.'
    wanted = [words for terminal, words in _EXPECTED.items() if terminal in accepted]
    listed = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]]))
    guess = nearest(token, set(wanted) & set(_KEYWORDS)) if token.type == "WORD" else None
    advice = f"Did you mean {guess}?" if guess else _ADVICE.get(token, "")
    return f"expected {listed}, not {found}. {advice}".strip()
