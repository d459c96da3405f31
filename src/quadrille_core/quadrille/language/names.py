"""Finds a scenario's names among an order's words."""

from __future__ import annotations

import functools
from collections import defaultdict
from collections.abc import Sequence

from quadrille.language.lexicon import lexicon
from quadrille.language.wording import keys_of


class Names:
    """An index of names: "bay 2", "bay2" and "bay two" find `Bay_2`, "tool box" `toolbox`."""

    def __init__(self, names: frozenset[str]) -> None:
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            self._by_spelling[_spelling(keys_of(name))].append(name)
        self._beginnings = {s[:end] for s in self._by_spelling for end in range(1, len(s) + 1)}

    def match(self, keys: Sequence[str], at: int) -> tuple[tuple[str, ...], int] | None:
        """The longest name that starts there, with its namesakes, and where it ends."""
        found = None
        for end in range(at + 1, len(keys) + 1):
            spelling = _spelling(keys[at:end])
            if spelling not in self._beginnings:
                break
            if spelling in self._by_spelling:
                found = tuple(self._by_spelling[spelling]), end
        return found


@functools.lru_cache(maxsize=16)
def index_names(names: frozenset[str]) -> Names:
    return Names(names)


def _spelling(keys: Sequence[str]) -> str:
    """Run together, except that two numbers stay apart."""
    numbers = lexicon().numbers
    plain = (f"{numbers[key]:g}" if key in numbers else key for key in keys)
    return "".join(f"{key.lstrip('0')}#" if key[-1].isdigit() else key for key in plain)
