"""The settings of the executor and its routines."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class NavigatorSettings(Settings):
    tolerance: float
    exact_tolerance: float
    corrections: int
    passing: float
    listening: float
    stand_off: float
    longest_turn: float


class MannerSettings(Settings):
    speeds: dict[str, float]
    pace: float
    slight_pace: float
    step: float
    stretch: float
    slide: float
    slight_turn: float
    moment: float


class FollowSettings(Settings):
    distance: float
    nearest: float
    slack: float
    period: float
    lookahead: float
    idle_time: float
    lost_time: float


class BodySettings(Settings):
    patience: float
    raise_time: float
    raised_foot: tuple[float, float]
    hop_height: float


class TenderSettings(Settings):
    period: float
    bidding_time: float
    silence: float
    order_cost: float


class ExecutorSettings(Settings):
    """See config/executor.yaml."""

    status_period: float
    still_speed: float
    still_yaw_rate: float
    patience: float
    longest_queue: int
    remembered_orders: int
    confirmation: float
    replans: int
    vicinity: float
    navigator: NavigatorSettings
    manner: MannerSettings
    follow: FollowSettings
    body: BodySettings
    tender: TenderSettings


def executor_settings() -> ExecutorSettings:
    return load_settings("executor", ExecutorSettings)
