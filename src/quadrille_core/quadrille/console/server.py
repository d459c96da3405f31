"""The console's HTTP server: one page, and a JSON call for each thing that the page can do."""

from __future__ import annotations

import functools
import json
import secrets
import socket
import socketserver
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qs

from pydantic import ConfigDict, Field, validate_call

from quadrille.console.access import Access
from quadrille.errors import InputError
from quadrille.report.web import build_page

POLL = 0.05  # s of wall time that the server may take to notice the end
USUAL_PORT = 8765
LONGEST_REQUEST = 1 << 16  # bytes
INSTANCE_HEADER = "Quadrille-Instance"  # names the server that a call's page came from
SAFE_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

Calls = Mapping[str, Callable[..., Any]]
Text = Annotated[str, Field(min_length=1)]  # a constraint also refuses lone surrogates


@contextmanager
def serving(
    access: Access, scenery: Callable[[], dict[str, Any]], calls: Iterable[Callable[..., Any]]
) -> Iterator[str]:
    """Gives the page's address. The calls are made on other threads, with checked arguments."""
    checked = validate_call(config=ConfigDict(allow_inf_nan=False))
    instance, folder = secrets.token_hex(8), Path(__file__).parent
    page = functools.cache(
        lambda: build_page(folder, "console", scenery() | {"instance": instance})
    )
    named = {call.__name__: checked(call) for call in calls}
    with ConsoleServer(access, page, named, instance) as server:
        threading.Thread(target=server.serve_forever, args=(POLL,), daemon=True).start()
        try:
            yield server.url
        finally:
            server.shutdown()


class ConsoleServer(socketserver.ThreadingTCPServer):
    """The HTTP server of the console's page and calls, with a thread for each connection."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(
        self, access: Access, page: Callable[[], str], calls: Calls, instance: str = ""
    ) -> None:
        self.access, self.page, self.calls, self.instance = access, page, calls, instance
        self.address_family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
        for port in (USUAL_PORT, 0) if access.port is None else (access.port,):
            try:
                super().__init__((access.host, port), _Handler)
                return
            except (OSError, UnicodeError) as error:
                cause = getattr(error, "strerror", "that is no host name")
        raise InputError(
            f"the console cannot listen on {access.host}:{port}: {cause}. "
            "Choose another --listen, or use --no-console."
        )

    @property
    def url(self) -> str:
        return self.access.url(self.socket.getsockname()[1])

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # else the page was closed
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: ConsoleServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120  # s of silence

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if refusal := self.server.access.refusal(
            self.headers, parse_qs(query).get("token", [""])[0]
        ):
            self._refuse(HTTPStatus.FORBIDDEN, refusal)
        elif path != "/":
            self._refuse(HTTPStatus.NOT_FOUND, "The console is at /.")
        else:
            self._send(HTTPStatus.OK, "text/html", self.server.page())

    def do_POST(self) -> None:
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        length = self.headers.get("Content-Length", "")
        if refusal := self.server.access.refusal(self.headers, token):
            self._refuse(HTTPStatus.FORBIDDEN, refusal)
        elif self.headers.get(INSTANCE_HEADER) not in (None, self.server.instance):
            self._refuse(HTTPStatus.CONFLICT, "The fleet was restarted after this page was opened.")
        elif (call := self.server.calls.get(self.path[1:])) is None:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such call.")
        elif self.headers.get_content_type() != "application/json":
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "A call is application/json.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= LONGEST_REQUEST):
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too long.")
        else:
            self._answer(call, self.rfile.read(int(length)))

    def log_message(self, *_: Any) -> None:
        """The address of a request may hold the token."""

    def _answer(self, call: Callable[..., Any], body: bytes) -> None:
        try:
            result = call(**json.loads(body))
        except InputError as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except (RecursionError, TypeError, ValueError):
            self._refuse(HTTPStatus.BAD_REQUEST, "The fleet did not understand the request.")
        else:
            text = json.dumps(result, default=lambda array: array.tolist())
            self._send(HTTPStatus.OK, "application/json", text)

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.close_connection = True  # its body may be unread
        self._send(status, "text/plain", reason)

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        for name, value in SAFE_HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
