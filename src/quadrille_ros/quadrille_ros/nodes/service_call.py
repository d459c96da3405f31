"""The call that a round makes at one of its points, to a ROS service of any type."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from pydantic import TypeAdapter
from rclpy.client import Client
from rclpy.node import Node
from rclpy.task import Future

from quadrille.errors import InputError, unknown_name
from quadrille.messages.rounds import Measure, Measurement
from quadrille.runtime.actions import LONGEST_TEXT, measurement

USUAL_FIELDS = ("value", "data", "message")  # that hold a response's value


class ServiceCall:
    """The Attempt that finds a service's type in the graph, calls it and reads its response."""

    def __init__(self, node: Node, request: Measure) -> None:
        self._node, self._request = node, request
        self._name = node.resolve_service_name(request.service)
        self._client: Client | None = None
        self._call: Future | None = None

    def poll(self) -> Measurement | None:
        try:
            return self._advance()
        except InputError as error:
            return Measurement(self._request.id, failure=f"{self._name}: {error}"[:LONGEST_TEXT])

    def close(self) -> str:
        if self._client is not None:
            self._node.destroy_client(self._client)
        return f"{self._name} {'was not offered' if self._call is None else 'did not answer'}"

    def _advance(self) -> Measurement | None:
        if self._client is None:
            if kinds := dict(self._node.get_service_names_and_types()).get(self._name):
                kind = _type(kinds[0])
                self._question = self._filled(kind.Request())
                self._client = self._node.create_client(kind, self._request.service)
        elif self._call is None:
            if self._client.service_is_ready():
                self._call = self._client.call_async(self._question)
        elif self._call.done():
            return self._read(self._call.result())
        return None

    def _filled(self, request: Any) -> Any:
        """Generated messages check no types, and a wrong one aborts the process as it is sent."""
        for path, value in self._request.args.items():
            *parents, name = path.split(".")
            holder = functools.reduce(_field, parents, request)
            kind = type(_field(holder, name))
            wanted = holder.get_fields_and_field_types()[name]
            wrong = f'"{path}" is of type {wanted}, and "{value}" is not'
            if kind not in (bool, int, float, str):
                raise InputError(wrong)
            try:
                typed = TypeAdapter(kind).validate_python(value)
                type(holder)(check_fields=True, **{name: typed})
            except (AssertionError, ValueError):
                raise InputError(wrong) from None
            setattr(holder, name, typed)
        return request

    def _read(self, response: Any) -> Measurement:
        usual = (name for name in USUAL_FIELDS if hasattr(response, name))
        if getattr(response, "success", True) is False:
            raise InputError(getattr(response, "message", "") or "it reports no success")
        path = self._request.response_field or next(usual, "")
        value = functools.reduce(_field, path.split("."), response) if path else None
        return measurement(self._request.id, value)


def _type(name: str) -> Any:
    module, _, kind = name.replace("/", ".").rpartition(".")
    try:
        return getattr(importlib.import_module(module), kind)
    except (ImportError, AttributeError, ValueError):
        raise InputError(f"its type, {name}, is not installed on this robot") from None


def _field(message: Any, name: str) -> Any:
    fields: dict[str, str] = getattr(message, "get_fields_and_field_types", dict)()
    if name not in fields:
        raise InputError(unknown_name("field", name, fields))
    return getattr(message, name)
