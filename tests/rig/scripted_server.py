"""An HTTP/1.1 server on loopback whose every reply is scripted: for what nginx would never send."""

import contextlib
import ipaddress
import ssl
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Self


@dataclass
class Reply:
    """A whole reply, sent after `delay` seconds. The type is text/html unless `headers` say otherwise."""

    body: str | bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0


@dataclass
class Visit:
    """A request as the server saw it. `end` is when the reply was handed over; times are monotonic."""

    path: str
    headers: Message
    start: float
    end: float | None = None


# A function may return a Reply, or write raw bytes to `request.wfile` and return None, which closes the
# connection. A list gives its replies in turn and then repeats the last.
Script = str | bytes | Reply | list[Reply] | Callable[[BaseHTTPRequestHandler], Reply | None]


def make_certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed certificate for 127.0.0.1 and site.localhost, and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1,DNS:site.localhost"
    subprocess.run([*request.split(), "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ScriptedServer

    def do_GET(self) -> None:
        visit = Visit(self.path, self.headers, time.monotonic())
        self.server.visits.append(visit)
        reply = self._next_reply()
        if reply:
            self.server.stopping.wait(reply.delay)
        visit.end = time.monotonic()
        if reply:
            self._send(reply)
        else:
            self.close_connection = True

    def _next_reply(self) -> Reply | None:
        script = self.server.routes.get(self.path, self.server.default)
        if isinstance(script, list):
            return script.pop(0) if len(script) > 1 else script[0]
        if callable(script):
            return script(self)
        return script if isinstance(script, Reply) else Reply(script)

    def _send(self, reply: Reply) -> None:
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "text/html",
            "Content-Length": str(len(body)),
            **reply.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # A crawler may hang up on a reply that it does not want.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


class ScriptedServer(ThreadingHTTPServer):
    """Serves inside a `with` block. `routes` maps a path with its query to a Script, and may change any time.

    A script that stalls should wait on `stopping`, so that it ends with the test.
    """

    request_queue_size = 1024

    def __init__(self, routes: Mapping[str, Script] | None = None, address: str = "127.0.0.1") -> None:
        assert ipaddress.ip_address(address).is_loopback
        super().__init__((address, 0), _Handler)
        self.scheme = "http"
        self.address = address
        self.port = self.server_address[1]
        self.routes = dict(routes or {})
        self.default: Script = Reply("Not found", 404)
        self.visits: list[Visit] = []
        self.stopping = threading.Event()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look the address up in the DNS.

    def use_tls(self, folder: Path, *protocols: str) -> Path:
        """Before it serves. It offers `protocols` by ALPN. Returns the certificate to trust."""
        certificate, key = make_certificate(folder)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        context.set_alpn_protocols(protocols or ["http/1.1"])
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.scheme = "https"
        return certificate

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def url(self, path: str = "/") -> str:
        return f"{self.scheme}://{self.address}:{self.port}{path}"

    def paths(self) -> list[str]:
        """The paths asked for so far, in order."""
        return [visit.path for visit in self.visits]
