"""A scenario's `camera`, as users write it."""

from __future__ import annotations

import math
from typing import Annotated, Self

from pydantic import model_validator

from quadrille.messages.body import Camera
from quadrille.world.schema import Entry, Number, Positive, numbers, problem

Position = Annotated[tuple[Number, ...], numbers("[x, y]", "[x, y, z]")]
EYE_HEIGHT = 1.5  # m, of a camera whose place has no z


class CameraEntry(Entry):
    """A scenario's `camera`: where it is, and what it looks at."""

    at: Position
    toward: Position
    field_of_view: Positive = 1.2
    follows: bool = False

    def placed(self) -> Camera:
        x, y, z, *_ = (*self.at, EYE_HEIGHT)
        east, north, up, *_ = (*self.toward, 0.0)
        return Camera((x, y, z), (east, north, up), self.field_of_view, self.follows)

    @model_validator(mode="after")
    def _sees_something(self) -> Self:
        if self.field_of_view > math.tau:
            raise problem(
                "this is in radians, so at most 6.28. 70 degrees is 1.2.", "field_of_view"
            )
        if (camera := self.placed()).position == camera.target:
            raise problem('the camera looks at its own place. Move "toward".', "toward")
        return self
