"""A service that answers later."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.node import Node

Reply = Callable[[Any], None]


def create_deferred_service(
    node: Node, kind: Any, name: str, callback: Callable[[Any, Reply], None]
) -> None:
    """Calls `callback(request, reply)`, which may keep `reply` and call it with the response.

    Jazzy's EventsExecutor cannot await a service's callback. Every executor hands that callback's
    result to `send_response` with the request's header, so the request is passed along that way.
    """
    service: Any = node.create_service(kind, name, lambda request, _: request)
    send = service.send_response

    def take(request: Any, header: Any) -> None:
        def reply(response: Any) -> None:
            with suppress(RuntimeError):  # the client has gone
                send(response, header)

        callback(request, reply)

    service.send_response = take
