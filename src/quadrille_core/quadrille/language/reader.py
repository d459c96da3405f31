"""An order's tokens, and what the lexicon and the scenario make of them."""

from __future__ import annotations

from collections.abc import Collection

from quadrille.language.lexicon import lexicon
from quadrille.language.names import Names, index_names
from quadrille.language.wording import tidy, tokenise


class Reader:
    """Looks up an order's tokens by position. It keeps none: each rule returns the next."""

    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names, self.lexicon = text, names, lexicon()
        self.tokens = tokenise(text)
        self.keys = [token.key for token in self.tokens]

    @classmethod
    def of(cls, text: str, names: Collection[str] = ()) -> Reader:
        """A reader of text as it was typed, which may hold those names."""
        return cls(tidy(text), index_names(frozenset(names)))

    def __len__(self) -> int:
        return len(self.keys)

    def key(self, at: int) -> str:
        return self.keys[at] if at < len(self.keys) else ""

    def words(self, start: int, end: int) -> str:
        """The text of those tokens, as it was typed."""
        return self.text[self.tokens[start].start : self.tokens[end - 1].end] if end > start else ""

    def match(self, section: str, at: int) -> tuple[str, int] | None:
        return self.lexicon.match(section, self.keys, at)

    def past(self, section: str, at: int) -> int:
        """Where the section's entry ends, or `at` if none starts there."""
        found = self.match(section, at)
        return found[1] if found else at

    def name(self, at: int) -> tuple[tuple[str, ...], int] | None:
        found = self.names.match(self.keys, at)
        if found and (exact := self.words(at, found[1])) in found[0]:
            return (exact,), found[1]
        return found
