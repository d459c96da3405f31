"""What a ruleset may speak of: typed facts and typed actions."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.messages.base import FactValue


@dataclass(frozen=True)
class Boolean:
    """The type of a value that is true or false."""

    def __str__(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Quantity:
    """A number. A `unit` of "" is a pure number, and None goes with any unit."""

    unit: str | None = ""

    def __str__(self) -> str:
        return f"a number in {self.unit}" if self.unit else "a number"


@dataclass(frozen=True)
class Choice:
    """One of several lower-case words. If `ordered`, they are listed from the least."""

    values: tuple[str, ...]
    ordered: bool = False

    def __str__(self) -> str:
        return f"one of {(' < ' if self.ordered else ', ').join(self.values)}"


Kind = Boolean | Quantity | Choice


@dataclass(frozen=True)
class Fact:
    """A named, typed value that conditions can read.

    One with an `initial` value is in working memory, where rules may ADD and DELETE it.
    """

    name: str
    kind: Kind
    meaning: str
    initial: FactValue | None = None


@dataclass(frozen=True)
class Parameter:
    """An argument of an action. One with no `default` must be given."""

    name: str
    kind: Kind
    meaning: str
    default: FactValue | None = None


@dataclass(frozen=True)
class ActionType:
    """An action that rules may ask for, named by a lower-case phrase such as "give way".

    If its first parameter is a Choice, the value may end the phrase: `activate trot` is
    `activate WITH skill = trot`.
    """

    name: str
    meaning: str
    parameters: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Vocabulary:
    """The facts and the actions that one ruleset may name."""

    facts: tuple[Fact, ...]
    actions: tuple[ActionType, ...]
    takes_until: bool = False  # whether whoever runs the ruleset watches UNTIL conditions
