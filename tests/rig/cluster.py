"""Search nodes and brokers as real processes, and steady load on them."""

import http.client
import json
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode, urlsplit

from rig.nutch import Nutch, Properties, clean_environment, defines
from rig.paths import NUTCH_BIN


def wait_until(condition: Callable[[], object], seconds: float = 20) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)


class Daemon:
    """A command that prints `lines` lines once it listens. `launcher`, such as `ip netns exec`, runs it."""

    def __init__(
        self,
        words: Sequence[object],
        cwd: Path,
        env: Mapping[str, str],
        lines: int,
        launcher: Sequence[str] = (),
    ) -> None:
        with (cwd / "daemons.log").open("a") as log:
            command = [*launcher, str(NUTCH_BIN), *map(str, words)]
            self.process = subprocess.Popen(
                command,
                cwd=cwd,
                env=clean_environment() | dict(env),
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        assert self.process.stdout
        with self.process.stdout as output:
            self.banner = [output.readline().strip() for _ in range(lines)]
        assert self.banner[-1], (cwd / "daemons.log").read_text()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)


class Node(Daemon):
    address: str
    data: Path


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()

    def json(self) -> Any:
        return json.loads(self.body)


class Server(Daemon):
    """`nutch serve`."""

    @property
    def url(self) -> str:
        return self.banner[0].split()[1].rstrip("/")

    @property
    def address(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def admin_link(self) -> str:
        return self.banner[1].split()[1]

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(self.address, timeout=30)

    def get(
        self, path: str, headers: Mapping[str, str] | None = None, method: str = "GET", **parameters: object
    ) -> Response:
        with closing(self.connect()) as connection:
            query = "?" + urlencode(parameters, doseq=True) if parameters else ""
            connection.request(method, urlsplit(self.url).path + path + query, headers=dict(headers or {}))
            reply = connection.getresponse()
            return Response(reply.status, reply.headers, reply.read())

    def search(self, query: str, **parameters: Any) -> Any:
        return self.get("/api/search", q=query, **parameters).json()

    def admin(self, name: str, method: str = "GET", **parameters: Any) -> Any:
        token = self.admin_link.partition("token=")[2]
        return self.get(
            f"/admin/api/{name}", {"Authorization": f"Bearer {token}"}, method, **parameters
        ).json()

    def metric(self, name: str) -> float:
        lines = self.get("/metrics").text.splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"nuthatch_{name} "))

    def wait_until_learned(self) -> None:
        """Until a broker has fetched the statistics of the common words."""
        wait_until(lambda: self.metric("broker_learning") == 0, 60)

    def generation(self) -> int:
        """0 until every shard can be searched."""
        ready = self.get("/ready")
        return int(ready.json()["generation"]) if ready.status == 200 else 0


class Cluster(ExitStack):
    """Starts processes in one folder, and ends them all with its `with` block."""

    def __init__(
        self, folder: Path, env: Mapping[str, str] | None = None, props: Properties | None = None
    ) -> None:
        super().__init__()
        self.folder = folder
        self.env = dict(env or {})
        self.props = props
        self.nodes: list[Node] = []
        self.servers_file = folder / "servers.txt"

    def _start_node(
        self, data: Path, address: str, launcher: Sequence[str], props: Properties | None
    ) -> Node:
        words = ["node", *defines(self.props), *defines(props), "-data", data, "-listen", address]
        node = Node(words, self.folder, self.env, 1, launcher)
        self.callback(node.kill)
        node.address = f"{address.rpartition(':')[0]}:{node.banner[0].rpartition(':')[2]}"
        node.data = data
        return node

    def add_node(
        self, host: str = "127.0.0.1", launcher: Sequence[str] = (), props: Properties | None = None
    ) -> Node:
        self.nodes.append(
            self._start_node(self.folder / f"node-{len(self.nodes)}", f"{host}:0", launcher, props)
        )
        self.servers_file.write_text("".join(node.address.replace(":", " ") + "\n" for node in self.nodes))
        return self.nodes[-1]

    def restart(self, number: int, launcher: Sequence[str] = ()) -> None:
        old = self.nodes[number]
        old.kill()
        self.nodes[number] = self._start_node(old.data, old.address, launcher, None)

    def serve(self, *args: object, props: Properties | None = None, listen: str = "127.0.0.1:0") -> Server:
        """With no arguments, a broker for the nodes."""
        words = [
            "serve",
            *defines(self.props),
            *defines(props),
            *(args or ["-servers", self.servers_file]),
            "-listen",
            listen,
        ]
        server = Server(words, self.folder, self.env, 3)
        self.callback(server.kill)
        return server

    def deploy(self, *args: object, check: bool = True) -> subprocess.CompletedProcess[str]:
        return Nutch(self.folder)(
            "deploy", *args, "-servers", self.servers_file, props=self.props, env=self.env, check=check
        )


@dataclass
class Load:
    """Searches from several connections inside a `with` block, for at most two minutes."""

    server: Server
    queries: Sequence[str]
    answers: list[Any] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)

    def __enter__(self) -> Self:
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=self._search) for _ in range(3)]
        for thread in self._threads:
            thread.start()
        self.let_pass(30)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def let_pass(self, count: int) -> None:
        target = len(self.answers) + count
        wait_until(lambda: self.faults or len(self.answers) >= target)

    def _search(self) -> None:
        deadline = time.monotonic() + 120
        with closing(self.server.connect()) as connection:
            while not self._stop.wait(0.003) and time.monotonic() < deadline:
                query = self.queries[len(self.answers) % len(self.queries)]
                try:
                    connection.request("GET", "/api/search?" + urlencode({"q": query}))
                    reply = connection.getresponse()
                    answer = json.loads(reply.read())
                except (OSError, http.client.HTTPException) as error:
                    self.faults.append(repr(error))
                    return
                self.answers.append(answer)
                if reply.status != 200 or answer["partial"]:
                    self.faults.append(f"{reply.status}: {answer}"[:300])
