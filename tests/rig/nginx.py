"""A real nginx on loopback addresses, with an access log that shows when each request began and ended."""

import ipaddress
import json
import os
import shutil
import socket
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from rig.paths import MissingError

LOG_DELAY = 0.1  # nginx logs a request just after the client has its last byte.

CONFIGURATION = """
daemon off;
master_process off;  # One process, which keeps the caller's right to read the files.
pid nginx.pid;
error_log stderr error;
worker_rlimit_nofile 16384;
events { worker_connections 16000; }  # Listening sockets count too.
http {
  types { text/html html htm; text/plain txt; text/css css; text/xml xml; application/javascript js;
          application/pdf pdf; image/png png; image/jpeg jpg; image/gif gif; image/svg+xml svg; }
  default_type application/octet-stream;
  sendfile on;
  log_not_found off;
  keepalive_requests 1000000;
  log_format requests escape=json
    '{"end":$msec,"seconds":$request_time,"address":"$server_addr","port":$server_port,"host":"$host",'
    '"method":"$request_method","path":"$request_uri","status":"$status","connection":$connection,'
    '"protocol":"$server_protocol","agent":"$http_user_agent","type":"$sent_http_content_type",'
    '"size":$body_bytes_sent}';
  access_log access.log requests;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  %s
}
"""


def free_port(address: str) -> int:
    with socket.socket() as probe:
        probe.bind((address, 0))
        return int(probe.getsockname()[1])


@dataclass
class Site:
    """One `server` block. `directives` are added to it; `tls` is (certificate, key) and turns on HTTP/2."""

    root: Path
    address: str = "127.0.0.1"
    directives: str = ""
    tls: tuple[Path, Path] | None = None
    port: int = 0  # 0 picks a free one.

    def __post_init__(self) -> None:
        assert ipaddress.ip_address(self.address).is_loopback
        self.port = self.port or free_port(self.address)

    def url(self, path: str = "/") -> str:
        return f"{'https' if self.tls else 'http'}://{self.address}:{self.port}{path}"

    def server_block(self) -> str:
        listen = f"listen {self.address}:{self.port} backlog=4096"
        if self.tls:
            listen += f' ssl http2; ssl_certificate "{self.tls[0]}"; ssl_certificate_key "{self.tls[1]}"'
        return f'server {{ {listen}; root "{self.root}"; {self.directives} }}'


@dataclass(frozen=True)
class Request:
    """A line of the access log. Times are seconds since the epoch, to the millisecond."""

    start: float
    end: float
    address: str
    port: int
    host: str
    method: str
    path: str
    status: int
    connection: int
    protocol: str
    agent: str
    type: str
    size: int

    @classmethod
    def parse(cls, line: str) -> Self:
        fields = json.loads(line)
        fields["start"] = round(fields["end"] - fields.pop("seconds"), 3)
        fields["status"] = int(fields["status"])
        return cls(**fields)


@dataclass
class Nginx:
    """Serves `sites` inside a `with` block. Its own files go to the new folder `folder`."""

    folder: Path
    sites: list[Site]
    directives: str = ""  # For the `http` block.
    _process: subprocess.Popen[bytes] = field(init=False)

    def __enter__(self) -> Self:
        program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin")
        if not program:
            raise MissingError("nginx is not installed; tests/run installs it")
        self.folder.mkdir(parents=True)
        blocks = "\n  ".join(site.server_block() for site in self.sites)
        (self.folder / "nginx.conf").write_text(CONFIGURATION % (self.directives + blocks))
        self._process = subprocess.Popen([program, "-p", self.folder, "-e", "stderr", "-c", "nginx.conf"])
        while not (self.folder / "nginx.pid").exists():  # Written once every socket is listening.
            assert self._process.poll() is None, "nginx did not start; its standard error says why"
            time.sleep(0.005)
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    def requests(self, site: Site | None = None) -> list[Request]:
        """The finished requests, to one site or to all, in the order in which they began."""
        time.sleep(LOG_DELAY)
        with (self.folder / "access.log").open(errors="replace") as log:
            found = [Request.parse(line) for line in log]
        if site:
            found = [r for r in found if (r.address, r.port) == (site.address, site.port)]
        return sorted(found, key=lambda request: request.start)

    def clear_log(self) -> None:
        time.sleep(LOG_DELAY)
        os.truncate(self.folder / "access.log", 0)
