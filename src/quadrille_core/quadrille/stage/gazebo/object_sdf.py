"""Writes the SDF of an object."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.spatial import angles_of
from quadrille.stage.gazebo.sdf import collision, document, material, spaced
from quadrille.world.objects import Kind, Thing, shape_of

COLOUR = (0.72, 0.55, 0.33)


def object_sdf(name: str, thing: Thing, friction: float) -> str:
    """A loose thing is about its own centre. Any other is static, and where it stands."""
    parts = "".join(
        collision(f"solid_{number}", shape, friction)
        + f'<visual name="look_{number}">{shape}{material(COLOUR)}</visual>'
        for number, shape in enumerate(_shapes(thing))
    )
    link = f'<link name="solids">{_inertial(thing)}{parts}</link>'
    return document(f'<model name="{name}"><static>{int(not thing.loose)}</static>{link}</model>')


def _shapes(thing: Thing) -> Iterator[str]:
    for box in shape_of(thing.kind, thing.size) if thing.loose else thing.solids:
        shape = f"<box><size>{spaced(box.size)}</size></box>"
        if thing.kind is Kind.BALL:
            shape = f"<sphere><radius>{thing.size[0] / 2}</radius></sphere>"
        pose = spaced((*box.pose[:3, 3], *angles_of(box.pose)))
        yield f"<pose>{pose}</pose><geometry>{shape}</geometry>"


def _inertial(thing: Thing) -> str:
    squares = [side**2 for side in thing.size]
    divisor = 20 if thing.kind is Kind.BALL else 12
    moments = "".join(
        f"<i{axis}{axis}>{thing.mass * (sum(squares) - square) / divisor:.9g}</i{axis}{axis}>"
        for axis, square in zip("xyz", squares, strict=True)
    )
    return f"<inertial><mass>{thing.mass:.9g}</mass><inertia>{moments}</inertia></inertial>"
