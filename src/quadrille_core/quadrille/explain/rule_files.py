"""The text of the rule files, which answers quote and weigh."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from quadrille.errors import InputError
from quadrille.messages.console import RuleText
from quadrille.rules.library import MAX_BYTES, ruleset_files
from quadrille.text import read_text


def rule_texts(rules_dir: Path | None) -> Iterator[RuleText]:
    """The text of each rule file that can be read. Whoever runs the others reports on them."""
    with suppress(InputError):
        for path in ruleset_files(rules_dir).values():
            with suppress(InputError):
                yield RuleText(str(path), read_text(path, MAX_BYTES))
