"""What each release stored, kept so that later ones must open it: tests/data/stored/VERSION.tar.xz.

To add the present release's: PYTHONPATH=tests python3.14 -m rig.stored
"""

import json
import tarfile
import tempfile
from pathlib import Path
from socketserver import TCPServer

from rig import dumps, warcs
from rig.cluster import Cluster, Daemon, wait_until
from rig.nutch import FULL_SPEED, Nutch
from rig.paths import ROOT
from rig.scripted_server import Reply, Script, ScriptedServer

STORED = ROOT / "tests/data/stored"
ADDRESS, PORT = "127.0.8.1", 18808
SITE = f"http://{ADDRESS}:{PORT}"
NODE = f"{ADDRESS}:{PORT + 1}"
INTERNAL_LINKS = {
    f"link.ignore.{name}": False for name in ("internal.host", "internal.domain", "limit.domain")
}
BIRDS = ["wren", "jay", "owl", "lark", "rook"]
QUERIES = ["bird", "wren", '"small bird"', "nesting", "heron", "rook", "owl"]
RECORD_QUERIES = ["common", '"common ground"', "tag:t3", "weight:[10 TO 20]", "word7", "replaced"]


class StoredSite(ScriptedServer):
    """At the port that the stored URLs name."""

    def server_bind(self) -> None:
        self.server_address = (ADDRESS, PORT)
        TCPServer.server_bind(self)


def page(name: str, text: str = "") -> Reply:
    body = f"<html lang=en><title>The {name}</title><p>A small bird that nests. {text}<a href=/>All birds</a>"
    return Reply(body, headers={"ETag": f'"{name}-{len(text)}"'})


def routes() -> dict[str, Script]:
    """The site as it was when the crawl last saw it."""
    links = "".join(f"<a href=/{name}>About the {name}</a> " for name in [*BIRDS, "copy", "moved", "private"])
    return {
        **{f"/{name}": page(name) for name in BIRDS if name != "lark"},
        "/": f"<title>Birds</title>{links}",
        "/jay": page("jay", "It buries acorns. "),
        "/copy": page("wren"),
        "/moved": Reply(status=301, headers={"Location": "/wren"}),
        "/robots.txt": f"User-agent: *\nDisallow: /private\nSitemap: {SITE}/sitemap.xml",
        "/sitemap.xml": f"<urlset><url><loc>{SITE}/owl</loc><lastmod>2024-03-01</lastmod></url></urlset>",
    }


def unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(folder)


def start_node(cluster: Cluster) -> None:
    """On the data in node-0, at the address that its deployment names."""
    node = Daemon(["node", "-data", "node-0", "-listen", NODE], cluster.folder, {}, 1)
    cluster.callback(node.kill)
    cluster.servers_file.write_text(NODE.replace(":", " ") + "\n")


def readings(nutch: Nutch) -> dict[str, object]:
    """What a user can read of the stored data. No later release may read less."""

    def found(index: str, queries: list[str]) -> list[list[str]]:
        answers = nutch.search_batch(index, queries, "-n", 700)
        return [sorted(hit["id"] for hit in answer["hits"]) for answer in answers]

    def lines(*words: str) -> list[str]:
        with tempfile.TemporaryDirectory() as scratch:
            nutch(*words, f"{scratch}/out")
            return sorted(dumps.dump_text(Path(scratch, "out")).splitlines())

    history = map(json.loads, nutch("history", "crawl", "-prefix", "", "-json", "-text").stdout.splitlines())
    return {
        "crawldb": lines("readdb", "crawl/crawldb", "-dump"),
        "linkdb": lines("readlinkdb", "crawl/linkdb", "-dump"),
        "hostdb": lines("readhostdb", "crawl/hostdb"),
        "graph": lines("nodedumper", "-webgraphdb", "crawl/graph", "-scores", "-output"),
        "history": [[row[key] for key in ("url", "fetch_time", "status", "text")] for row in history],
        "removed": nutch("remove", "crawl", "-list").stdout,
        "pages": found("crawl", QUERIES),
        "records": found("records", RECORD_QUERIES),
    }


def make_crawl(nutch: Nutch, site: StoredSite) -> str:
    """Returns what its export printed."""
    site.routes |= {"/jay": page("jay"), "/lark": page("lark")}
    nutch("crawl", "crawl", f"{SITE}/", "-shards", 2, props=FULL_SPEED)
    site.routes = routes()
    nutch("crawl", "crawl", "-refresh", props=FULL_SPEED)

    heron = b"<title>The heron</title><p>A tall bird"
    waiting = {"WARC-Payload-Digest": warcs.digest(b"<title>The egret</title>")}
    (nutch.cwd / "captures.warc").write_bytes(
        warcs.response("http://archive.test/heron", heron)
        + warcs.record("revisit", "http://archive.test/egret-again", warcs.http(), 2, waiting)
    )
    nutch("import", "crawl/segments", "captures.warc")
    nutch("crawl", "crawl", "-nofetch")
    nutch("remove", "crawl", f"{SITE}/rook")
    nutch("updatehostdb", "-hostdb", "crawl/hostdb", "-crawldb", "crawl/crawldb")
    nutch("webgraph", "-webgraphdb", "crawl/graph", "-segmentDir", "crawl/segments", props=INTERNAL_LINKS)
    nutch("linkrank", "-webgraphdb", "crawl/graph", props=INTERNAL_LINKS)
    return nutch("export", "crawl", "exported").stdout.strip()


def make_interrupted_crawl(nutch: Nutch, site: StoredSite) -> None:
    """Killed in mid-fetch, with the wren and the jay in the journal and the owl still to come."""
    site.routes["/owl"] = Reply(delay=60)
    seeds = [f"{SITE}/{name}" for name in ("wren", "jay", "owl")]
    props = dict(FULL_SPEED) | {"sitemap.discover": False}
    with nutch.start("crawl", "interrupted", *seeds, "-depth", 1, props=props) as crawl:
        try:
            journals = (nutch.cwd / "interrupted").glob
            pattern = "segments/*/.fetch-journal"
            wait_until(
                lambda: any(b"/wren" in (j := f.read_bytes()) and b"/jay" in j for f in journals(pattern))
            )
        finally:
            crawl.kill()


def make_records(nutch: Nutch) -> None:
    """Enough documents for packed postings and accelerators, in two segments, with deletions."""
    first = [
        {
            "id": f"r{n}",
            "content": f"common ground word{n % 50} " * (n % 3 + 1),
            "tag": f"t{n % 5}",
            "weight": n,
        }
        for n in range(600)
    ]
    for records in (first, [{"id": "r7", "content": "replaced"}, {"id": "r8", "_delete": True}]):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        nutch("index", "-jsonl", "-", "-out", "records", "-keyword", "tag", stdin=lines)


def make(folder: Path) -> None:
    nutch = Nutch(folder)
    with StoredSite(routes()) as site:
        since = make_crawl(nutch, site)
        make_interrupted_crawl(nutch, site)
    make_records(nutch)
    with Cluster(folder) as cluster:
        start_node(cluster)
        cluster.deploy("crawl")
    facts = {"since": since, "readings": readings(nutch)}
    (folder / "facts.json").write_text(json.dumps(facts, indent=1))
    version = nutch("version").stdout.split()[1]
    with tarfile.open(STORED / f"{version}.tar.xz", "x:xz") as tar:
        for name in ("facts.json", "captures.warc", "crawl", "interrupted", "records", "node-0"):
            tar.add(folder / name, name)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        make(Path(made))
