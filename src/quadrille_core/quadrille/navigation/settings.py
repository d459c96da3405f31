"""The typed view of config/traffic.yaml, where each figure is explained."""

from __future__ import annotations

import functools

from quadrille.data import Settings, load_settings
from quadrille.messages.body import Level


class Tracking(Settings):
    acceleration: float
    braking: float
    headroom: float
    position_gain: float
    yaw_gain: float
    lag: float
    rest_error: float


class Routes(Settings):
    spacing: float
    wall_margin: float
    comfort_margin: float
    squeeze_margin: float
    narrow_cost: float
    narrow_speed: float
    unfamiliar_cost: float
    rough_cost: float
    climb_cost: float


class Guarding(Settings):
    gap: float
    docking_gap: float
    docking_speed: float
    tolerance: dict[Level, float]
    lookahead: float
    latest_message: float
    silence: float
    creep_speed: float
    wary_speed: float
    wary_time: float
    reaction: float


class Radio(Settings):
    neighbourhood: float
    busy_period: float
    quiet_period: float


class Negotiating(Settings):
    horizon: float
    route_horizon: float
    time_margin: float
    conflict_margin: float
    slack: float
    validity: float
    longest_detour: float
    disturbance: float
    near_completion: float
    review_period: float
    patience: float
    busy_patience: float


class Knots(Settings):
    stall: float
    revisions: int
    dithering: float
    reach: tuple[float, ...]
    most_members: int
    effort: int


class TrafficSettings(Settings):
    tracking: Tracking
    routes: Routes
    guard: Guarding
    radio: Radio
    negotiation: Negotiating
    knots: Knots


@functools.cache
def settings() -> TrafficSettings:
    return load_settings("traffic", TrafficSettings)
