"""One process's connection to ROS."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import rclpy
from rclpy.context import Context
from rclpy.node import Node
from rclpy.parameter import Parameter

from quadrille_ros.network import loopback_environment

try:
    from rclpy.experimental.events_executor import EventsExecutor as Executor  # far less CPU
except ImportError:  # the first releases of Jazzy
    from rclpy.executors import SingleThreadedExecutor as Executor

NO_LOG_FILE = ("--ros-args", "--disable-external-lib-logs", "--")  # one for each process, for ever
POLL = 0.05  # s between looks at a condition that no message announces

NodeT = TypeVar("NodeT", bound=Node)


class Session:
    """A context and the one thread that runs its nodes. Signals stay the caller's to handle."""

    def __init__(self, domain: int | None = None, ros_arguments: Sequence[str] = ()) -> None:
        os.environ.update(loopback_environment())
        self.context = Context()
        self.context.init([*NO_LOG_FILE, *ros_arguments], domain_id=domain)
        self._executor = Executor(context=self.context)
        self._nodes: list[Node] = []

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def node(self, name: str, namespace: str = "/", *, plain: bool = False) -> Node:
        """Makes a node on simulated time. A `plain` one has no parameters and follows no clock."""
        node = rclpy.create_node(
            name,
            namespace=namespace,
            context=self.context,
            enable_rosout=not plain,
            start_parameter_services=not plain,
            parameter_overrides=[
                Parameter("use_sim_time", value=not plain),
                Parameter("start_type_description_service", value=not plain),
            ],
        )
        return self.adopt(node)

    def adopt(self, node: NodeT) -> NodeT:
        """Runs a node that was made with this session's context."""
        self._nodes.append(node)
        self._executor.add_node(node)
        return node

    def spin_until(self, done: Callable[[], object], patience: float = math.inf) -> bool:
        """Whether `done()` came true within `patience` seconds of wall time."""
        deadline = time.monotonic() + patience
        while not done():
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            self._executor.spin_once(min(left, POLL))
        return True

    def spin_for(self, seconds: float) -> None:
        self.spin_until(lambda: False, seconds)

    def close(self) -> None:
        for node in self._nodes:
            self._executor.remove_node(node)
        self._executor.shutdown()
        while self._nodes:
            self._nodes.pop().destroy_node()
        self.context.try_shutdown()
        self.context.destroy()
