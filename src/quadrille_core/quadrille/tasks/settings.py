"""The settings of the executor and its routines."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class NavigatorSettings(Settings):
    tolerance: float
    corrections: int


class ExecutorSettings(Settings):
    """See config/executor.yaml."""

    status_period: float
    still_speed: float
    still_yaw_rate: float
    patience: float
    longest_queue: int
    remembered_orders: int
    navigator: NavigatorSettings


def executor_settings() -> ExecutorSettings:
    return load_settings("executor", ExecutorSettings)
