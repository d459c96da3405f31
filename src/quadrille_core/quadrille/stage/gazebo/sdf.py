"""Writes the SDF of the world and of its scenery."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from quadrille.limits import limits
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.stage.gazebo.solids import Solid, solids_of
from quadrille.world.scenario import Site

WINDOW_SYSTEMS = (
    '<plugin filename="gz-sim-scene-broadcaster-system" name="gz::sim::systems::SceneBroadcaster"/>'
    '<light type="directional" name="sun"><pose>0 0 10 0 0 0</pose><diffuse>0.9 0.9 0.9 1</diffuse>'
    "<direction>-0.4 0.2 -0.9</direction><cast_shadows>true</cast_shadows></light>"
)


def world_sdf(
    plugin: Path, socket: Path, patience: float, shown: tuple[Site, int] | None = None
) -> str:
    """A world with nothing to collide with yet. `shown` is a site and seed to draw for a window."""
    looks = ""
    if shown is not None:
        looks = WINDOW_SYSTEMS + _static_model("site", map(_visual, enumerate(solids_of(*shown))))
    return document(
        '<world name="quadrille">'
        f'<physics name="lockstep" type="dart"><max_step_size>{limits().rates.physics}'
        "</max_step_size><real_time_factor>0</real_time_factor></physics>"
        f"<gravity>0 0 {-GRAVITY}</gravity>"
        f"{lockstep_systems(plugin, socket, patience)}{looks}</world>"
    )


def lockstep_systems(plugin: Path, socket: Path, patience: float) -> str:
    """The systems of a world whose physics advances only as the stage asks, over that socket."""
    return (
        f'<plugin filename={quoteattr(str(plugin))} name="quadrille::Lockstep">'
        f"<socket>{escape(str(socket))}</socket><patience>{patience}</patience></plugin>"
        '<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>'
    )


def scenery_sdf(name: str, solid: Solid) -> str:
    """An invisible static model that bodies collide with."""
    return document(_static_model(name, [collision("solid", _shape(solid), solid.friction)]))


def collision(name: str, shape: str, friction: float) -> str:
    surface = f"<friction><ode><mu>{friction}</mu><mu2>{friction}</mu2></ode></friction>"
    return f'<collision name="{name}">{shape}<surface>{surface}</surface></collision>'


def material(colour: Sequence[float]) -> str:
    rgba = f"{spaced(colour[:3])} 1"
    return f"<material><ambient>{rgba}</ambient><diffuse>{rgba}</diffuse></material>"


def document(content: str) -> str:
    return f'<?xml version="1.0"?><sdf version="1.9">{content}</sdf>'


def _static_model(name: str, parts: Iterable[str]) -> str:
    link = f'<link name="solids">{"".join(parts)}</link>'
    return f'<model name="{name}"><static>true</static>{link}</model>'


def _shape(solid: Solid) -> str:
    pose = spaced((*solid.centre, 0.0, solid.pitch, solid.yaw))
    return f"<pose>{pose}</pose><geometry><box><size>{spaced(solid.size)}</size></box></geometry>"


def _visual(numbered: tuple[int, Solid]) -> str:
    number, solid = numbered
    return f'<visual name="solid_{number}">{_shape(solid)}{material(solid.colour)}</visual>'


def spaced(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.9g}" for number in numbers)
