"""The typed view of config/traffic.yaml, where each figure is explained."""

from __future__ import annotations

import functools
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.messages.body import Level

Share = Annotated[float, Field(gt=0, le=1)]
Cost = Annotated[float, Field(ge=1)]  # A* counts on no metre being cheaper than open floor


class Tracking(Settings):
    """How trajectories are timed and followed."""

    acceleration: PositiveFloat
    braking: PositiveFloat
    headroom: Share
    position_gain: PositiveFloat
    yaw_gain: PositiveFloat
    lag: PositiveFloat
    rest_error: PositiveFloat
    astray: PositiveFloat
    spare_speed: NonNegativeFloat


class Routes(Settings):
    """The roadmap's spacing, margins and costs."""

    spacing: PositiveFloat
    wall_margin: NonNegativeFloat
    comfort_margin: NonNegativeFloat
    squeeze_margin: PositiveFloat
    narrow_cost: Cost
    narrow_speed: PositiveFloat
    unfamiliar_cost: Cost
    rough_cost: Cost
    climb_cost: NonNegativeFloat


class Guarding(Settings):
    """The guard's gaps, speeds and times."""

    gap: PositiveFloat
    docking_gap: PositiveFloat
    docking_speed: PositiveFloat
    tolerance: dict[Level, PositiveFloat]
    lookahead: PositiveFloat
    latest_message: NonNegativeFloat
    silence: PositiveFloat
    creep_speed: PositiveFloat
    wary_speed: PositiveFloat
    wary_time: NonNegativeFloat
    reaction: NonNegativeFloat
    overlap: NonNegativeFloat
    already_close: NonNegativeFloat


class Scans(Settings):
    """How the guard reads the range sensor."""

    last_resort: PositiveFloat
    sensed_margin: NonNegativeFloat
    slide: NonNegativeFloat
    no_slide: NonNegativeFloat
    spare: NonNegativeFloat
    watched: PositiveFloat
    beside: NonNegativeFloat
    listening: NonNegativeFloat
    explained: NonNegativeFloat
    match: PositiveFloat
    sure: PositiveInt
    fringe: NonNegativeFloat
    cell: PositiveFloat
    settling: NonNegativeFloat
    largest_robot: PositiveFloat
    link: PositiveFloat
    link_growth: NonNegativeFloat
    moved: PositiveFloat
    still: PositiveFloat


class People(Settings):
    """How people are found in scans, and guarded."""

    space: PositiveFloat
    speed: PositiveFloat
    reaction: PositiveFloat
    creep_speed: PositiveFloat
    radius: PositiveFloat
    roundness: PositiveFloat
    link: PositiveFloat
    sweep_period: PositiveFloat
    heeded: PositiveFloat
    horizon: Annotated[float, Field(ge=1, le=60)]
    memory: NonNegativeFloat


class Sharing(Settings):
    """How news of unmapped obstacles spreads."""

    memory: NonNegativeFloat
    repeat_period: PositiveFloat
    most_reports: int = Field(ge=1, le=10_000)


class Radio(Settings):
    """How far beacons are heeded, and how often they are sent."""

    neighbourhood: PositiveFloat
    busy_period: PositiveFloat
    quiet_period: PositiveFloat


class Negotiating(Settings):
    """The horizons, margins and patience of negotiation."""

    horizon: PositiveFloat
    route_horizon: PositiveFloat
    time_margin: NonNegativeFloat
    conflict_margin: NonNegativeFloat
    slack: NonNegativeFloat
    validity: PositiveFloat
    longest_detour: PositiveFloat
    disturbance: NonNegativeFloat
    near_completion: Share
    review_period: PositiveFloat
    patience: NonNegativeFloat
    busy_patience: NonNegativeFloat
    zone_patience: NonNegativeFloat


class PassingSettings(Settings):
    """How two robots pass abreast in a corridor."""

    speed: PositiveFloat
    sway: NonNegativeFloat
    overtaking: float = Field(gt=1)


class Knots(Settings):
    """When a knot is called, and how large it and its search may be."""

    stall: PositiveFloat
    revisions: PositiveInt
    dithering: NonNegativeFloat
    reach: tuple[PositiveFloat, ...] = Field(min_length=1)
    most_members: int = Field(ge=2)
    effort: PositiveInt


class Crowds(Settings):
    """When a crowd takes a rolling plan, and how far and how hard its leader searches."""

    least_members: int = Field(ge=2)
    reach: PositiveFloat
    delay: NonNegativeFloat
    most_members: int = Field(ge=2)
    horizon: float = Field(ge=10, le=120)
    renewal: PositiveFloat
    disturbance: NonNegativeFloat
    patience: PositiveFloat
    effort: PositiveInt


class TrafficSettings(Settings):
    """All of config/traffic.yaml."""

    tracking: Tracking
    routes: Routes
    guard: Guarding
    scans: Scans
    people: People
    sharing: Sharing
    radio: Radio
    negotiation: Negotiating
    knots: Knots
    crowds: Crowds
    passing: PassingSettings


@functools.cache
def settings() -> TrafficSettings:
    """The traffic settings in force."""
    return load_settings("traffic", TrafficSettings)
