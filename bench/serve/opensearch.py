"""An OpenSearch node on loopback, tuned for one read-only index, with its caches of results off."""

import http.client
import json
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from bench.report import WORK, note
from rig.cluster import wait_until
from rig.paths import MissingError

SETTINGS = {
    "number_of_shards": 1,
    "number_of_replicas": 0,
    "refresh_interval": -1,
    "requests.cache.enable": False,
    "queries.cache.enabled": False,
}
# With offsets, its highlighter need not analyze each page again.
MAPPINGS = {
    "properties": {
        "title": {"type": "text", "analyzer": "english", "store": True},
        "content": {"type": "text", "analyzer": "english", "index_options": "offsets"},
    }
}


def query_body(words: str, snippets: bool) -> str:
    """Like our default query: all words, stemmed, in either field, with matches counted up to 1,000."""
    match = {
        "query": words,
        "fields": ["title", "content"],
        "type": "cross_fields",
        "operator": "and",
        "tie_breaker": 0.5,
    }
    body = {
        "query": {"multi_match": match},
        "track_total_hits": 1000,
        "_source": False,
        "stored_fields": ["title"],
    }
    highlight = {"fields": {"content": {"number_of_fragments": 1, "fragment_size": 200}}}
    return json.dumps(body | ({"highlight": highlight} if snippets else {}))


def _installed() -> Path:
    prefix = WORK / "opensearch"
    if not prefix.exists():
        if not shutil.which("micromamba"):
            raise MissingError("OpenSearch comes from conda-forge, and micromamba is not on the path")
        note("Installing OpenSearch")
        subprocess.run(
            ["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "opensearch=3.5"],
            check=True,
        )
    return prefix


class OpenSearch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        self.pid = 0

    def call(self, method: str, path: str, body: str | None = None) -> Any:
        with closing(http.client.HTTPConnection(self.address, timeout=600)) as connection:
            connection.request(method, path, body and body.encode(), {"Content-Type": "application/json"})
            return json.load(connection.getresponse())

    def _answers(self, path: str) -> bool:
        try:
            return "error" not in self.call("GET", path)
        except OSError:
            return False

    @contextmanager
    def running(self, ready_path: str) -> Iterator[float]:
        """Gives the seconds until `ready_path` answered."""
        prefix = _installed()
        program = next(
            file for file in prefix.rglob("bin/opensearch") if (file.parents[1] / "modules").is_dir()
        )
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.address.split(":")[1],
            "path.data": self.folder / "data",
            "path.logs": self.folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        environment = {
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": "-Xms1g -Xmx1g",
            "OPENSEARCH_TMPDIR": str(self.folder),
        }
        # It refuses to run as root, so for root it gets a user namespace in which it is someone else.
        launcher = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
        command = [*launcher, str(program), *(f"-E{name}={value}" for name, value in settings.items())]
        start = time.perf_counter()
        with (
            (self.folder / "opensearch.log").open("a") as log,
            subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log) as process,
        ):
            try:
                wait_until(lambda: process.poll() is not None or self._answers(ready_path), 180)
                assert process.poll() is None, f"OpenSearch has ended; see {log.name}"
                self.pid = process.pid
                yield time.perf_counter() - start
            finally:
                process.terminate()

    def index(self, records: Path) -> None:
        assert self.call("PUT", "/pages", json.dumps({"settings": SETTINGS, "mappings": MAPPINGS}))[
            "acknowledged"
        ]
        with records.open() as lines:
            while batch := [json.loads(line) for line in islice(lines, 500)]:
                actions = (
                    json.dumps({"index": {"_id": record.pop("id")}}) + "\n" + json.dumps(record) + "\n"
                    for record in batch
                )
                assert not self.call("POST", "/pages/_bulk", "".join(actions))["errors"]
        for step in "_refresh", "_forcemerge?max_num_segments=1", "_refresh", "_flush":
            self.call("POST", f"/pages/{step}")
