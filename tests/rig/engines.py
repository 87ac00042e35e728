"""Search engines for the index writers to feed: real ones, and a scripted stand-in that can misbehave."""

import http.client
import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from rig import java
from rig.cluster import wait_until
from rig.nginx import free_port
from rig.paths import MissingError
from rig.scripted_server import Reply, ScriptedServer

Documents = dict[str, dict[str, Any]]

# Nutch's names. As in its own schema, any other field is refused.
SOLR_STRINGS = "".join(
    f'<field name="{name}" type="string"/>'
    for name in ("url", "host", "title", "content", "digest", "segment", "cache", "search")
)
SOLR_SCHEMA = f"""<schema name="pages" version="1.6"><uniqueKey>id</uniqueKey>
<fieldType name="string" class="solr.StrField"/><fieldType name="date" class="solr.DatePointField"/>
<fieldType name="float" class="solr.FloatPointField"/>
<field name="id" type="string" required="true"/><field name="anchor" type="string" multiValued="true"/>
<field name="tstamp" type="date"/><field name="boost" type="float"/><field name="price" type="float"/>
<field name="founded" type="date"/>
{SOLR_STRINGS}</schema>"""
SOLR_CONFIG = """<config><luceneMatchVersion>9.11</luceneMatchVersion>
<schemaFactory class="ClassicIndexSchemaFactory"/><requestHandler name="/select" class="solr.SearchHandler"/>
</config>"""


def require_real_engines() -> None:
    if not os.environ.get("NUTHATCH_REAL_ENGINES"):
        raise MissingError("a real Solr and OpenSearch are large downloads; set NUTHATCH_REAL_ENGINES=1")


@dataclass
class Engine:
    """A core or an index called "nutch"."""

    is_solr: bool
    port: int

    @property
    def path(self) -> str:
        return "/solr/nutch" if self.is_solr else "/nutch"

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}{self.path}"

    def call(self, method: str, path: str, body: object = None) -> Any:
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            text = None if body is None else json.dumps(body)
            connection.request(method, self.path + path, text, {"Content-Type": "application/json"})
            return json.load(connection.getresponse())

    def documents(self) -> Documents:
        if self.is_solr:
            return {
                doc["id"]: doc for doc in self.call("GET", "/select?q=*:*&rows=99999")["response"]["docs"]
            }
        self.call("POST", "/_refresh")
        return {hit["_id"]: hit["_source"] for hit in self.call("GET", "/_search?size=9999")["hits"]["hits"]}

    def reset(self, documents: Documents) -> None:
        """Leaves only those, as if another crawler had sent them. The field "price" takes only numbers."""
        if self.is_solr:
            self.call("POST", "/update", {"delete": {"query": "*:*"}})
            self.call("POST", "/update?commit=true", list(documents.values()))
            return
        self.call("DELETE", "")
        self.call("PUT", "", {"mappings": {"properties": {"price": {"type": "float"}}}})
        for name, document in documents.items():
            self.call("PUT", "/_doc/" + name.replace("/", "%2F"), document)


@contextmanager
def real_solr(home: Path, schema: str = SOLR_SCHEMA) -> Iterator[Engine]:
    (home / "nutch/conf").mkdir(parents=True)
    (home / "solr.xml").write_text("<solr/>")
    (home / "nutch/core.properties").write_text("name=nutch")
    (home / "nutch/conf/schema.xml").write_text(schema)
    (home / "nutch/conf/solrconfig.xml").write_text(SOLR_CONFIG)
    engine = Engine(True, free_port("127.0.0.1"))
    command = java.Jars("solr", range(17, 23)).command(java.JUDGES / "SolrServer.java", *java.QUICK_START)

    def answers() -> bool:
        try:
            return "response" in engine.call("GET", "/select?q=*:*")
        except OSError, ValueError:
            return False

    with (
        (home / "solr.log").open("w") as log,
        subprocess.Popen(
            [*command, str(home), str(engine.port)], cwd=home, stdin=subprocess.PIPE, stdout=log, stderr=log
        ) as process,
    ):
        wait_until(lambda: process.poll() is not None or answers(), 180)
        assert process.poll() is None, f"Solr has ended; see {log.name}"
        yield engine


class ScriptedEngine(Engine):
    """Answers on `server`. `replies` go out before any true one; a URL in `busy_for` is put off once."""

    def __init__(self, is_solr: bool, server: ScriptedServer) -> None:
        super().__init__(is_solr, int(server.port))
        self.server = server
        self.held: Documents = {}
        self.replies: list[Reply] = []
        self.busy_for: set[str] = set()
        self.changes: list[str] = []
        self.mappings: dict[str, Any] = {}
        handler: Any = server.RequestHandlerClass
        methods = dict.fromkeys(["do_POST", "do_PUT"], handler.do_GET)
        server.RequestHandlerClass = type("Handler", (handler,), methods)
        server.default = self._answer

    def documents(self) -> Documents:
        return self.held

    def reset(self, documents: Documents) -> None:
        self.held = dict(documents)

    def _change(self, name: str, document: dict[str, Any] | None) -> int:
        if name in self.busy_for:
            self.busy_for.remove(name)
            return 429
        if document and isinstance(document.get("price"), str) and not document["price"].isdigit():
            return 400
        self.changes.append(name)
        if document is None:
            return 200 if self.held.pop(name, None) else 404
        self.held[name] = document
        return 201

    def _answer(self, request: BaseHTTPRequestHandler) -> Reply:
        body = request.rfile.read(int(request.headers["Content-Length"])).decode()
        if request.command == "PUT":
            self.mappings = json.loads(body)["mappings"]
            return Reply("{}")
        if self.replies:
            return self.replies.pop(0)
        assert request.path.startswith(self.path + ("/update?" if self.is_solr else "/_bulk"))
        return self._update(body) if self.is_solr else self._bulk(body)

    def _update(self, body: str) -> Reply:
        for verb, members in json.loads(body, object_pairs_hook=list):
            document = dict(dict(members)["doc"]) if verb == "add" else None
            if verb != "commit" and self._change((document or dict(members))["id"], document) == 400:
                return Reply(json.dumps({"error": {"msg": "bad price"}}), 400)
        return Reply(json.dumps({"responseHeader": {"status": 0}}))

    def _bulk(self, body: str) -> Reply:
        items = []
        lines = map(json.loads, body.split("\n")[:-1])
        for action in lines:
            [(verb, target)] = action.items()
            if verb == "index" and len(target["_id"].encode()) > 512:
                return Reply(json.dumps({"error": {"reason": "id is too long"}}), 400)
            status = self._change(target["_id"], next(lines) if verb == "index" else None)
            items.append({verb: {"status": status, "error": {"reason": "bad price"}}})
        return Reply(json.dumps({"items": items}))
