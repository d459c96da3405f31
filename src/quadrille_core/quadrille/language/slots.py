"""A clause's parts, as its verb takes them. What is left over refuses the order."""

from __future__ import annotations

from collections.abc import Callable
from typing import NoReturn, TypeVar

from quadrille.language.clauses import MisfitError
from quadrille.language.lexicon import lexicon
from quadrille.language.syntax import Amount, Clause, Modifier, Noun, Part, Phrase
from quadrille.language.wording import keys_of

PartT = TypeVar("PartT", bound=Part)


class Slots:
    """The parts of a clause that its verb has yet to take. A method removes the part it returns."""

    def __init__(self, clause: Clause) -> None:
        self.verb, self.words, self.text = clause.verb, clause.words, clause.text
        self.parts = list(clause.parts)

    @classmethod
    def of(cls, verb: str, *parts: Part) -> Slots:
        """The slots of a made-up clause, for a verb that is defined in terms of another."""
        return cls(Clause(verb, verb, parts))

    @staticmethod
    def phrase_of(noun: Noun | str, relation: str = "") -> Phrase:
        noun = Noun(noun, (noun,)) if isinstance(noun, str) else noun
        return Phrase(noun.words, relation, (noun,))

    def phrase(self, *relations: str) -> Phrase | None:
        """Takes the first phrase that has one of those relations, and a noun."""
        return self._take(Phrase, lambda part: part.relation in relations and bool(part.nouns))

    def nouns(self, *relations: str) -> tuple[Noun, ...]:
        """Takes all the nouns under those relations, or with none given the verb's own objects."""
        nouns: tuple[Noun, ...] = ()
        while phrase := self.phrase(*(relations or ("",))):
            nouns += phrase.nouns
        return nouns

    def noun(self, *relations: str) -> Noun | None:
        """Takes one noun as `nouns` would, and refuses a second."""
        nouns = self.nouns(*relations)
        if len(nouns) > 1:
            self._refuse_extra(nouns[1].words, nouns[1])
        return nouns[0] if nouns else None

    def has(self, *relations: str) -> bool:
        return any(phrase.relation in relations for phrase in self._phrases())

    def has_limb(self, relation: str) -> bool:
        found = (phrase for phrase in self._phrases() if phrase.relation == relation)
        return any(phrase.nouns[0].limb is not None for phrase in found)

    def particle(self, *relations: str) -> bool:
        """Takes a relation with no noun, as in "turn around", and says whether there was one."""
        found = self._take(Phrase, lambda part: part.relation in relations and not part.nouns)
        return found is not None

    def limb(self) -> str | None:
        found = self._take(Phrase, lambda p: len(p.nouns) == 1 and p.nouns[0].limb is not None)
        return found.nouns[0].limb if found else None

    def amount(self, of: str, *relations: str, signed: bool = False) -> float | None:
        """Takes an amount in SI units. `of` is its dimension, or "" for a bare number.

        With no relations given, "by", "for" or none will do.
        """
        allowed = relations or ("", "by", "for")
        found = self._take(Amount, lambda part: part.of == of and part.relation in allowed)
        if found and found.value < 0 and not signed:
            self.refuse(f'"{found.words}" is negative')
        return found.value if found else None

    def count(self) -> int | None:
        times = self.amount("count")
        if times is not None and (times < 1 or times != int(times)):
            self.refuse(f"nothing can be done {times:g} times")
        return None if times is None else int(times)

    def direction(self, *meanings: str) -> str:
        return self._modifier("directions", meanings)

    def said(self, words: str) -> bool:
        """Takes a modifier in just those words: "back" may mean "again", unlike "backwards"."""
        return self._take(Modifier, lambda part: " ".join(keys_of(part.words)) == words) is not None

    def manner(self, *meanings: str) -> str:
        return self._modifier("manners", meanings)

    def state(self, *meanings: str) -> str:
        return self._modifier("adjectives", meanings)

    def name_modifiers(self) -> None:
        """Reads a word such as "left" as the thing of that name."""
        self.parts = [
            Phrase(part.words, "", (Noun(part.words, part.names),))
            if isinstance(part, Modifier) and part.names
            else part
            for part in self.parts
        ]

    def refuse(self, cause: str) -> NoReturn:
        raise MisfitError(cause)

    def lacks(self, what: str) -> NoReturn:
        """Refuses for want of `what`, unless an unknown word is the likelier cause."""
        for part in self.parts:
            if isinstance(part, Phrase) and part.nouns and _unknown_word(part.nouns[0]):
                self._refuse_extra(part.words, part.nouns[0])
            if isinstance(part, Amount) and not part.of:
                self.refuse(f'"{part.words}" has no unit')
        for phrase in self._phrases():
            if phrase.relation in ("between", "under", "over", "via"):
                self._refuse_extra(phrase.words)
        self.refuse(f"it does not say {what}")

    def finish(self) -> None:
        """Refuses the order if any part is left over."""
        for part in self.parts:
            if isinstance(part, Amount) and not part.of:
                self.refuse(f'"{part.words}" does not fit there, or needs a unit')
            self._refuse_extra(part.words, *(part.nouns[:1] if isinstance(part, Phrase) else ()))

    def _phrases(self) -> list[Phrase]:
        return [part for part in self.parts if isinstance(part, Phrase) and part.nouns]

    def _refuse_extra(self, words: str, noun: Noun | None = None) -> NoReturn:
        if noun is not None and (word := _unknown_word(noun)):
            self.refuse(f'"{word}" is not a word that is known')
        self.refuse(f'"{words}" does not go with "{self.verb}"')

    def _modifier(self, section: str, meanings: tuple[str, ...]) -> str:
        found = self._take(
            Modifier, lambda p: p.section == section and (not meanings or p.meaning in meanings)
        )
        while found and self._take(Modifier, lambda p: p.meaning == found.meaning):
            pass
        return found.meaning if found else ""

    def _take(self, kind: type[PartT], fits: Callable[[PartT], bool]) -> PartT | None:
        for index, part in enumerate(self.parts):
            if isinstance(part, kind) and fits(part):
                del self.parts[index]
                return part
        return None


def _unknown_word(noun: Noun) -> str:
    unknown = (word for word in noun.head if word.isalpha() and not lexicon().knows(word))
    return "" if noun.names else next(unknown, "")
