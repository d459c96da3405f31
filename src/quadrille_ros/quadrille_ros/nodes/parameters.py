"""A node's settings as its ROS parameters."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator, Sequence
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from quadrille.catalogue import check_config, kinds
from quadrille.cli.meanings import Meanings
from quadrille.data import load_settings, revise_settings
from quadrille.errors import InputError
from quadrille.world.config import Config, config_in_force, dotted
from quadrille.world.guard_conditions import check_guard_conditions
from quadrille.world.parameters import is_live, node_of


def declare_settings(node: Node, role: str) -> None:
    """Declares the settings of the node called `role`, with the values that are in force.

    The process has read its ROS arguments already, so they are among those.
    """
    declared = [each for name in kinds() if node_of(name) == role for each in _parameters(name)]
    node.declare_parameters("", [*declared], ignore_override=True)
    live = {key for key, _, _ in declared if is_live(key)}
    node.add_on_set_parameters_callback(functools.partial(_set, node, live))


@functools.cache
def meanings_of(name: str) -> Meanings:
    """Those of one settings file, read once, so that forked robots share them."""
    return Meanings(name)


def _parameters(name: str) -> Iterator[tuple[str, Any, ParameterDescriptor]]:
    typed = load_settings(name, kinds()[name]).model_dump(mode="json", by_alias=True)
    meanings = meanings_of(name)
    for location in config_in_force().entries(name):
        value = functools.reduce(lambda section, key: section[str(key)], location[1:], typed)
        key, about = dotted(location), meanings.of(location)
        yield key, _flat(value), ParameterDescriptor(description=about, read_only=not is_live(key))


def _flat(value: Any) -> Any:
    """The value if a parameter can hold it, and otherwise its JSON."""
    parts = value if isinstance(value, list) else [value]
    types = {type(part) for part in parts}
    return value if len(types) == 1 and types <= {bool, int, float, str} else json.dumps(value)


def _set(node: Node, live: set[str], parameters: Sequence[Parameter]) -> SetParametersResult:
    """Puts all of the new values in force, or none."""
    changes = {p.name: p.value for p in parameters if p.name in live}
    try:
        config = _with(changes)
    except InputError as error:
        return SetParametersResult(successful=False, reason=str(error))
    for key, value in changes.items():
        name, *path = key.split(".")
        revise_settings(config, name, kinds()[name], path)
        node.get_logger().info(f"{key} is now {value}")
    return SetParametersResult(successful=True)


def _with(changes: dict[str, Any]) -> Config:
    """The settings in force with those changes, checked as they would be at the start."""
    config = config_in_force()
    for key, value in changes.items():
        if value is None:
            raise InputError(f"{key} needs a value.")
        config = config.overridden(key, value)
    check_config(config)
    if any(key.startswith("limits.") for key in changes):
        check_guard_conditions(config)
    return config
