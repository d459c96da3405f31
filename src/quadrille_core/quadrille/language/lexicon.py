"""The words that orders are made of, read from every file in config/lexicon/."""

from __future__ import annotations

import functools
import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from quadrille.data import data_root
from quadrille.errors import InputError, unknown_name
from quadrille.language.wording import keys_of
from quadrille.world.document import Document
from quadrille.world.schema import Entry, validate

USER_LEXICON = "QUADRILLE_LEXICON"  # names one more file, to be read after the bundled ones

Words = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v or [])]
Keys = tuple[str, ...]


class Verb(Entry):
    """A verb's entry in a lexicon file."""

    words: Words
    example: str = ""  # offered when an order with this verb is refused
    verbatim: bool = False  # what follows it is text, and is not parsed


class Unit(Entry):
    """A unit of measure's entry in a lexicon file."""

    of: Literal["length", "angle", "time", "speed", "count"]
    scale: float  # in SI
    words: Words


Verbs = Annotated[Verb, BeforeValidator(lambda v: v if isinstance(v, dict) else {"words": v})]


class LexiconFile(Entry):
    """The schema of a lexicon file. Each section but the last four maps a meaning to spellings."""

    verbs: dict[str, Verbs] = Field(default_factory=dict)
    relations: dict[str, Words] = Field(default_factory=dict)
    directions: dict[str, Words] = Field(default_factory=dict)
    manners: dict[str, Words] = Field(default_factory=dict)
    adjectives: dict[str, Words] = Field(default_factory=dict)
    nouns: dict[str, Words] = Field(default_factory=dict)
    grammar: dict[str, Words] = Field(default_factory=dict)
    units: dict[str, Unit] = Field(default_factory=dict)
    numbers: dict[str, float] = Field(default_factory=dict)
    phrases: dict[str, str] = Field(default_factory=dict)  # what a whole clause stands for
    idioms: dict[str, str] = Field(default_factory=dict)  # what words stand for, wherever they are
    limits: dict[str, Words] = Field(default_factory=dict)  # a reason, and words that ask in vain


SECTIONS = ("relations", "directions", "manners", "adjectives", "nouns", "grammar")

_added: list[LexiconFile] = []  # one for each plugin that has been loaded


class Lexicon:
    """The merged lexicon files, indexed to find the longest entry at a word."""

    def __init__(self, files: Iterable[LexiconFile]) -> None:
        self.verbs: dict[str, Verb] = {}
        self.units: dict[str, Unit] = {}
        self.numbers: dict[str, float] = {}
        self.phrases: dict[str, str] = {}
        self.idioms: dict[str, str] = {}
        self._meanings: dict[str, dict[Keys, str]] = defaultdict(dict)
        self._longest: dict[str, int] = defaultdict(int)  # of the entries that start with a word
        for file in files:
            self._add(file)

    def match(self, section: str, keys: Sequence[str], at: int) -> tuple[str, int] | None:
        """The meaning of the section's longest entry that starts there, and where it ends."""
        meanings = self._meanings[section]
        longest = self._longest.get(keys[at], 0) if at < len(keys) else 0
        for end in range(min(at + longest, len(keys)), at, -1):
            if (meaning := meanings.get(tuple(keys[at:end]))) is not None:
                return meaning, end
        return None

    def spellings(self, section: str) -> dict[str, str]:
        return {" ".join(keys): meaning for keys, meaning in self._meanings[section].items()}

    def knows(self, word: str) -> bool:
        return word in self._longest or word in self.numbers

    def _add(self, file: LexiconFile) -> None:
        for meaning, verb in file.verbs.items():
            self.verbs.setdefault(meaning, verb)
            forms = [form for word in verb.words for form in _gerunds(word)]
            self._enter("gerunds", meaning, forms)
            self._enter("verbs", meaning, verb.words)
        for section in SECTIONS:
            for meaning, words in getattr(file, section).items():
                self._enter(meaning if section == "grammar" else section, meaning, words)
        for meaning in file.nouns:
            self._enter("nouns", meaning, [meaning])
        for name, unit in file.units.items():
            self._enter("units", name, unit.words)
        for phrase in file.phrases:
            self._enter("phrases", phrase, [phrase])
        for reason, words in file.limits.items():
            self._enter("limits", reason, words)
        for idiom in file.idioms:
            self._enter("idioms", idiom, [idiom])
        self.idioms |= file.idioms
        self.units |= file.units
        self.numbers |= file.numbers
        self.phrases |= file.phrases

    def _enter(self, section: str, meaning: str, words: Iterable[str]) -> None:
        for keys in filter(None, map(keys_of, words)):
            self._meanings[section][keys] = meaning
            self._longest[keys[0]] = max(self._longest[keys[0]], len(keys))


def lexicon() -> Lexicon:
    return _load(os.environ.get(USER_LEXICON, ""))


def verb_spelt(words: str) -> str:
    """The meaning of the verb that is spelt so, or "" if none is."""
    keys = keys_of(words)
    found = lexicon().match("verbs", keys, 0)
    return found[0] if found and found[1] == len(keys) else words * (words in lexicon().verbs)


def add_verbs(words: Mapping[str, Sequence[str]]) -> None:
    """Adds a plugin's verbs and spellings. Raises InputError for a word that is taken."""
    taken = Lexicon([*_bundled(), *_added]) if words else Lexicon(())
    for verb, spellings in words.items():
        for word, section in itertools.product(spellings, ("verbs", "phrases")):
            keys = keys_of(word)
            found = taken.match(section, keys, 0)
            if found and found[1] == len(keys) and found[0] != verb:
                raise InputError(f'the word "{word}" already means "{found[0]}".')
    _added.append(LexiconFile.model_validate({"verbs": {v: list(words[v]) for v in words}}))
    _load.cache_clear()


def is_lexicon_file(document: Document) -> bool:
    keys = document.top_level.keys()
    return "robots" not in keys and not keys.isdisjoint(LexiconFile.model_fields)


def read_own_lexicon(path: Path) -> LexiconFile:
    """Reads a user's file, which may give new meanings only to nouns, units and phrases."""
    document = Document(path)
    own = LexiconFile() if document.data is None else validate(document, LexiconFile)
    # Plugins' verbs are unknown to a process that only looks for a stop, and so loads no plugin.
    for section in ("verbs",) * bool(_added) + ("relations", "directions", "manners", "adjectives"):
        known = {meaning for file in (*_bundled(), *_added) for meaning in getattr(file, section)}
        for meaning in getattr(own, section):
            if meaning not in known:
                message = unknown_name(section.removesuffix("s"), meaning, known)
                raise document.error(message, section, meaning)
    return own


@functools.cache
def _bundled() -> tuple[LexiconFile, ...]:
    paths = sorted((data_root() / "config" / "lexicon").glob("*.yaml"))
    return tuple(validate(Document(path), LexiconFile) for path in paths)


@functools.cache
def _load(users: str) -> Lexicon:
    return Lexicon([*_bundled(), *_added, *([read_own_lexicon(Path(users))] if users else [])])


def _gerunds(verb: str) -> Iterator[str]:
    """Some of these are misspelt, which does no harm."""
    first, space, rest = verb.partition(" ")
    for stem in (first, first.removesuffix("e"), first + first[-1:], first.replace("ie", "y")):
        yield f"{stem}ing{space}{rest}"
