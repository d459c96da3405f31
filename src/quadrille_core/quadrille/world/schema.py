"""The parts that file schemas are made of, and plain words for what fails them."""

from __future__ import annotations

import difflib
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from quadrille.errors import unknown_name
from quadrille.world.document import Document, Location

MAX_MAGNITUDE = 1e8  # of any number: UTM coordinates fit, and products stay finite
QUOTED_LENGTH = 60
MISSPELT_LIKENESS = 0.75  # difflib's ratio for two letters swapped in four

Number = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Positive = Annotated[float, Field(gt=0, le=MAX_MAGNITUDE)]
NonNegative = Annotated[float, Field(ge=0, le=MAX_MAGNITUDE)]
Share = Annotated[float, Field(ge=0, le=1)]
PositiveShare = Annotated[float, Field(gt=0, le=1)]
Text = Annotated[str, Field(min_length=1, max_length=4000)]

_BOUNDS = {"gt": "more than", "ge": "at least", "lt": "less than", "le": "at most"}
_EXPECTED = {
    "bool": "true or false",
    "dict": "keys and values, as in {key: value}",
    "finite": "a finite number",
    "float": "a number, as in 1.5, with no unit",
    "frozen": "a list, as in [a, b]",
    "int": "a whole number",
    "list": 'a list, each entry on a line that starts with "- "',
    "model": "keys and values, as in {key: value}",
    "string": "text",
    "tuple": "a list, as in [1, 2]",
}


def problem(message: str, key: str | None = None) -> PydanticCustomError:
    """An error for a validator to raise. `key` is the one at fault, in the entry being checked."""
    return PydanticCustomError("problem", "{message}", {"message": message, "key": key})


def numbers(*forms: str) -> BeforeValidator:
    """Marks a list that is written in one of `forms`, such as "[x, y]"."""

    def check(value: Any) -> Any:
        if not isinstance(value, list) or all(len(value) != form.count(",") + 1 for form in forms):
            raise problem(f"expected {' or '.join(forms)}, not {_quoted(value)}.")
        return value

    return BeforeValidator(check)


Placement = Annotated[tuple[Number, ...], numbers("[x, y]", "[x, y, yaw]")]


def one_of(kind: str, choices: Mapping[str, Any]) -> BeforeValidator:
    """Marks a word, in any letter case, that stands for one of `choices`."""

    def choose(value: Any) -> Any:
        word = str(value).lower()
        if word not in choices:
            raise problem(unknown_name(kind, word[:QUOTED_LENGTH], choices))
        return choices[word]

    return BeforeValidator(choose)


class Entry(BaseModel):
    """The base of file schemas. Keys may be in any letter case, and an empty value is no value."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
    ignores_other_keys: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        folded = {}
        for key, value in data.items():
            if key.lower() in folded:
                raise problem(f'"{key}" is given twice. Keep one.', key)
            if key.lower() not in cls.model_fields and not cls._ignores(key, data):
                raise problem(_unknown_key(key, value, cls), key)
            folded[key.lower()] = value
        return {key: value for key, value in folded.items() if value is not None}

    @classmethod
    def _ignores(cls, key: str, data: Mapping[str, Any]) -> bool:
        """Other programs' keys may pass, but not a misspelling of one that is absent."""
        absent = cls.model_fields.keys() - {other.lower() for other in data}
        misspelt = difflib.get_close_matches(key.lower(), absent, cutoff=MISSPELT_LIKENESS)
        return cls.ignores_other_keys and not misspelt

    def exactly_one(self, *keys: str) -> str:
        """Which of `keys` is given."""
        given = [key for key in keys if key in self.model_fields_set]
        if not given:
            raise problem(f"needs one of these keys: {', '.join(keys)}.")
        if len(given) > 1:
            raise problem(f'"{given[0]}" and "{given[1]}" cannot go together. Keep one.', given[1])
        return given[0]


EntryT = TypeVar("EntryT", bound=Entry)


def validate(document: Document, schema: type[EntryT]) -> EntryT:
    """The document as a `schema`, or an InputError for its first fault."""
    if document.data is None:
        raise document.error("the file is empty.")
    try:
        return schema.model_validate(document.data)
    except ValidationError as error:
        first = min(error.errors(), key=lambda fault: document.line(*fault_location(fault)))
        subject = _subject(
            document.data, first["loc"][: -1 if first["type"] == "missing" else None]
        )
        raise document.error(subject + fault_cause(first), *fault_location(first)) from None


def _unknown_key(key: str, value: Any, schema: type[Entry]) -> str:
    message = unknown_name("key", key[:QUOTED_LENGTH], schema.model_fields)
    if value is None and ":" in key:
        return f"{message} Put a space after the colon."
    if value is None and not key.isidentifier():
        return f"{message} Put text that holds a comma in quotes."
    return message


def fault_location(fault: ErrorDetails) -> Location:
    key = fault.get("ctx", {}).get("key")
    return fault["loc"] if key is None else (*fault["loc"], key)


def _subject(data: Any, location: Location) -> str:
    """For example: robots "ada" at: ."""
    words = []
    for step in location:
        if isinstance(data, dict):
            data = data.get(step, {key.lower(): value for key, value in data.items()}.get(step))
            words.append(str(step))
        elif isinstance(data, list) and isinstance(step, int):
            data = data[step]
            if isinstance(data, dict) and isinstance(data.get("name"), str):
                words[-1] = f"{words[-1].removesuffix('s')} {_quoted(data['name'])}"
    return f"{', '.join(words)}: " if words else ""


def fault_cause(fault: ErrorDetails) -> str:
    kind, given, context = fault["type"], fault["input"], fault.get("ctx", {})
    if kind == "problem":
        return str(context["message"])
    if kind == "value_error":
        return f"{context['error']}."
    if kind == "missing" and isinstance(fault["loc"][-1], int):
        return "the list is too short."
    if kind == "missing":
        return f'the key "{fault["loc"][-1]}" is missing or has no value.'
    if kind in ("too_long", "string_too_long"):
        return f"longer than the limit of {context['max_length']}."
    if kind in ("too_short", "string_too_short"):
        return "must not be empty."
    for bound, words in _BOUNDS.items():
        if bound in context:
            return f"must be {words} {context[bound]:g}, not {_quoted(given)}."
    if (expected := _EXPECTED.get(kind.split("_")[0])) is not None:
        return f"expected {expected}, not {_quoted(given)}."
    return f"{fault['msg']}."


def _quoted(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "keys and values"
    return "nothing" if value is None else f'"{str(value)[:QUOTED_LENGTH]}"'
