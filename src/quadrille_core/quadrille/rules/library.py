"""Finds rulesets: the bundled ones, and those that a user's folder puts in their place."""

from __future__ import annotations

import copy
import functools
import importlib
import pkgutil
from collections import defaultdict
from pathlib import Path
from weakref import WeakKeyDictionary

from quadrille.data import data_root
from quadrille.errors import InputError, unknown_name
from quadrille.rules import vocabularies
from quadrille.rules.compiler import compile_ruleset
from quadrille.rules.ruleset import Ruleset
from quadrille.rules.vocabulary import Vocabulary
from quadrille.text import MEGABYTE, read_text

SUFFIX = ".rules"
MAX_BYTES = MEGABYTE // 4


class _Shelf:
    """The copies of one ruleset that are in use, each with what it is a copy of."""

    def __init__(self) -> None:
        self.latest: Ruleset | None = None
        self.lent: WeakKeyDictionary[Ruleset, Ruleset] = WeakKeyDictionary()

    def lend(self) -> Ruleset:
        assert self.latest is not None
        for lent, original in self.lent.items():
            if original is self.latest:
                return lent
        self.lent[lent := copy.copy(self.latest)] = self.latest
        return lent


_shelves: dict[tuple[str, Path | None], _Shelf] = defaultdict(_Shelf)


def load_ruleset(stem: str, rules_dir: Path | None = None) -> Ruleset:
    """STEM.rules from `rules_dir` if it is there, else the bundled one.

    Keep the result and run it: `revise_ruleset` changes it in place when its file is saved.
    """
    shelf = _shelves[stem, rules_dir]
    try:
        shelf.latest = read_ruleset(ruleset_files(rules_dir)[stem])
    except InputError:
        if shelf.latest is None or not shelf.lent:
            raise
        # It was broken while the fleet runs, so a robot that restarts takes the rules in force.
    return shelf.lend()


def revise_ruleset(text: str, path: Path, rules_dir: Path | None = None) -> Ruleset:
    """Puts that text in force, in all that `load_ruleset` gave for its stem. Raises InputError."""
    revised = parse_ruleset(text, path)
    shelf = _shelves[path.stem.lower(), rules_dir]
    shelf.latest = revised
    for lent in list(shelf.lent):
        vars(lent).update(vars(revised))
        shelf.lent[lent] = revised
    return revised


def ruleset_files(rules_dir: Path | None = None) -> dict[str, Path]:
    """The file that each ruleset comes from, by its stem."""
    bundled = {stem: data_root() / "rules" / f"{stem}{SUFFIX}" for stem in _stems()}
    return bundled if rules_dir is None else bundled | _rules_files(rules_dir)


def read_ruleset(path: Path) -> Ruleset:
    """The ruleset in that file, whose stem says which vocabulary it speaks."""
    return parse_ruleset(read_text(path, MAX_BYTES), path)


def check_rules_dir(rules_dir: Path) -> list[Ruleset]:
    """The rulesets there. Raises InputError for a broken one, or one that nothing would use."""
    if not (files := _rules_files(rules_dir)):
        names = ", ".join(f"{stem}{SUFFIX}" for stem in _stems())
        raise InputError(f"this folder holds no ruleset. Name each as one of: {names}.", rules_dir)
    return [read_ruleset(path) for path in files.values()]


def vocabulary_of(stem: str) -> Vocabulary | None:
    if stem.lower() not in _stems():
        return None
    module = importlib.import_module(f"{vocabularies.__name__}.{stem.lower()}")
    vocabulary: Vocabulary = module.VOCABULARY
    return vocabulary


def _rules_files(rules_dir: Path) -> dict[str, Path]:
    try:
        paths = sorted(path for path in rules_dir.iterdir() if not path.name.startswith("."))
    except NotADirectoryError:
        raise InputError("this is a file. Name the folder that holds it.", rules_dir) from None
    except OSError as error:
        raise InputError(f"cannot read this folder: {error.strerror}.", rules_dir) from None
    files: dict[str, Path] = {}
    for path in paths:
        stem, _, suffix = path.name.lower().partition(".")
        if stem in _stems() and suffix in ("rule", "txt", "rules.txt"):
            raise InputError(f"this would not be read. Rename it {stem}{SUFFIX}.", path)
        if path.suffix.lower() == SUFFIX and files.setdefault(path.stem.lower(), path) != path:
            raise InputError(f"{files[path.stem.lower()].name} is here too. Keep one.", path)
    return files


@functools.cache
def _stems() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(vocabularies.__path__)]


@functools.lru_cache(maxsize=64)
def parse_ruleset(text: str, path: Path) -> Ruleset:
    """As `read_ruleset`, for what that file holds or once held."""
    if (vocabulary := vocabulary_of(path.stem)) is None:
        message = unknown_name("ruleset", path.stem, _stems())
        raise InputError(f"{message} A file's name says which ruleset it replaces.", path)
    return compile_ruleset(text, path, vocabulary)
