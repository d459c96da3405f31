"""Reads the site of a scenario, from its own keys or from a site file that it names."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Point, Pose2
from quadrille.world.document import Document
from quadrille.world.furnishing import furnish
from quadrille.world.maps import DEFAULT_CELL, load_map
from quadrille.world.scenario import Grid, Obstacle, Place, Site, Zone
from quadrille.world.scenario_format import GROUNDS, MAX_OBSTACLES, SiteFile
from quadrille.world.schema import validate
from quadrille.world.sdf_world import free_grid, open_floor, read_sdf_world

MAX_AREA = 400_000  # m^2: routes are planned on a raster of the whole site
MAX_SIDE = 5_000  # m


def scenario_document(path: Path) -> Document:
    """A scenario's file, with the keys of any site file that it names."""
    document = Document(path)
    if (shared := site_path(document)) is not None:
        validate(base := Document(shared), SiteFile)
        for key in _given_keys(document).intersection(GROUNDS):
            raise document.error(
                f'"{key}" cannot go with "site", which has the ground. Keep one.', key
            )
        document.inherit(base)
    return document


def site_path(document: Document) -> Path | None:
    """The site file that a scenario names."""
    name = document.top_level.get("site")
    if isinstance(name, list | dict):
        raise document.error("site: expected the name of one file.", "site")
    return document.file(str(name), "site") if name else None


def is_site_file(document: Document) -> bool:
    """Whether it has a ground, and none of the keys that only a scenario has."""
    keys = _given_keys(document)
    return not keys.isdisjoint(GROUNDS) and keys <= SiteFile.model_fields.keys()


def read_site(
    document: Document, written: SiteFile, starts: Iterable[Point] = ()
) -> tuple[Site, Site]:
    """The world as it is, and as robots are told of it. An SDF world's floor covers `starts`."""
    world = _ground(document, written)
    if written.world is not None:
        world = _with_sdf_world(document, written, world, starts)
    _check_area(document, world)
    known = tuple(obstacle for obstacle in world.obstacles if obstacle.known)
    return furnish(document, written.objects, world, dataclasses.replace(world, obstacles=known))


def read_bare_world(path: Path) -> Site:
    """An SDF world by itself, held to the limits that it would meet in a scenario."""
    return _on_open_floor(Site(), read_sdf_world(path), (), lambda cause: InputError(cause, path))


def _given_keys(document: Document) -> set[str]:
    return {key for key, value in document.top_level.items() if value is not None}


def _ground(document: Document, written: SiteFile) -> Site:
    document.check_unique("places", ((name, ("places", name)) for name in written.places))
    document.check_unique("zones", ((name, ("zones", name)) for name in written.zones))
    for index, name in enumerate(written.chargers):
        if name not in written.places:
            raise document.error(unknown_name("place", name, written.places), "chargers", index)
    return Site(
        chargers=tuple(dict.fromkeys(written.chargers)),
        floor=written.floor,
        grid=_grid(document, written, "map"),
        obstacles=_obstacles(document, written),
        places={name: Place((at[0], at[1]), *at[2:]) for name, at in written.places.items()},
        zones={
            name: Zone(zone.size, Pose2(*zone.at), zone.closed, zone.speed, zone.one_way)
            for name, zone in written.zones.items()
        },
        keepout_mask=_grid(document, written, "keepout_mask"),
        speed_mask=_grid(document, written, "speed_mask"),
    )


def _with_sdf_world(
    document: Document, written: SiteFile, world: Site, starts: Iterable[Point]
) -> Site:
    assert written.world is not None
    shapes = read_sdf_world(document.file(written.world, "world"), written.world_skips)
    return _on_open_floor(world, shapes, starts, lambda cause: document.error(cause, "world"))


def _on_open_floor(
    site: Site,
    shapes: Sequence[Obstacle],
    starts: Iterable[Point],
    error: Callable[[str], InputError],
) -> Site:
    """The site with an SDF world's shapes, on a floor that holds them, its places and `starts`."""
    if len(shapes) > MAX_OBSTACLES:
        raise error(f"this world has more than {MAX_OBSTACLES} shapes.")
    obstacles = (*shapes, *site.obstacles)
    places = (place.position for place in site.places.values())
    corner, size = open_floor(obstacles, (*starts, *places))
    if excess := _excess("world", *size):
        raise error(f"{excess} Sizes are in metres.")
    return dataclasses.replace(site, grid=free_grid(corner, size), obstacles=obstacles)


def _check_area(document: Document, world: Site) -> None:
    if world.grid is not None:
        width, length = (cells * world.grid.resolution for cells in world.grid.cells.shape)
        if excess := _excess("map", length, width):
            raise document.error(f"{excess} Check its metres per cell, or crop it.", "map")
    elif world.floor is not None and (excess := _excess("floor", *world.floor)):
        raise document.error(f"{excess} Sizes are in metres.", "floor")


def _excess(ground: str, length: float, width: float) -> str | None:
    """Words for a ground that is too large, if it is."""
    if length * width <= MAX_AREA and max(length, width) <= MAX_SIDE:
        return None
    return (
        f"this {ground} is {length:g} by {width:g} m, past the limit of {MAX_AREA} square metres "
        f"or {MAX_SIDE} m a side."
    )


def _grid(document: Document, written: SiteFile, key: str) -> Grid | None:
    if (name := getattr(written, key)) is None:
        return None
    return load_map(document.file(name, key), written.cell or DEFAULT_CELL, is_mask=key != "map")


def _obstacles(document: Document, written: SiteFile) -> tuple[Obstacle, ...]:
    obstacles = tuple(
        Obstacle(
            name=entry.name or f"{entry.shape}_{index + 1}",
            shape=entry.shape,
            size=getattr(entry, entry.shape),
            at=Pose2(*entry.at),
            known=entry.known,
            friction=entry.friction,
            steps=entry.steps or 1,
        )
        for index, entry in enumerate(written.obstacles)
    )
    names = ((obstacle.name, ("obstacles", i, "name")) for i, obstacle in enumerate(obstacles))
    document.check_unique("obstacles", names)
    return obstacles
