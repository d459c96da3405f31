"""The entries of a scenario's `objects`, as users write them."""

from __future__ import annotations

from typing import Annotated, Self

from pydantic import Field, model_validator

from quadrille.world.objects import BOARD, POST, SEAT_SHARE, WIDE_OPEN, Kind
from quadrille.world.schema import Entry, Placement, Positive, Text, numbers, one_of, problem

MAX_OBJECTS = 1_000
MAX_SIDE = 50.0  # m

_Side = Annotated[float, Field(ge=0.002, le=MAX_SIDE)]
_SMALLEST = {  # m: any smaller, and its boards or legs would fill it
    Kind.BOX: 3 * BOARD,
    Kind.SHELF: 3 * BOARD,
    Kind.TABLE: 2 * POST,
    Kind.CHAIR: 2 * POST / SEAT_SHARE,
}


class ObjectEntry(Entry):
    """One of a scenario's `objects`: its shape, and where it rests."""

    name: Text
    kind: Annotated[Kind, one_of("kind", {kind.value: kind for kind in Kind})]
    size: Annotated[tuple[_Side, _Side, _Side], numbers("[length, width, height]")]
    mass: Positive | None = None
    at: Placement | None = None
    inside: Text | None = None
    atop: Text | None = None
    offset: Placement | None = None
    open: bool = False
    fixed: bool | None = None
    present: bool = True

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        self.exactly_one("at", "inside", "atop")
        if self.offset is not None and self.at is not None:
            raise problem('"offset" goes only with "inside" or "atop". Remove it.', "offset")
        if self.open and self.kind not in WIDE_OPEN:
            raise problem(f'only a door or a lid can be "open", not a {self.kind}.', "open")
        if min(self.size) < (least := _SMALLEST.get(self.kind, 0.0)):
            raise problem(f"each side of a {self.kind} must be at least {least:g} m.", "size")
        if self.kind is Kind.BALL and min(self.size) != max(self.size):
            raise problem("a ball's three sizes are its diameter. Make them equal.", "size")
        return self
