"""Every writing command, in an order in which each finds what it needs in the folder."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rig import warcs
from rig.scripted_server import Script
from rig.stored import page

NOTHING = "$^"


@dataclass(frozen=True)
class Step:
    name: str
    command: str  # With {site}, and {segment} for the newest one.
    is_kept: bool = False  # The steps that follow find its work.
    is_exclusive: bool = True  # A second writer is refused, rather than let in or kept waiting.
    is_atomic: bool = True  # Else each table is published by itself.
    passing: str = NOTHING  # Matches the parts of the state that have other values on the way.
    varying: str = NOTHING  # Those that need not end as they do without a fault.
    site: int = 0  # Which version of the site it meets.
    prepare: Callable[[Path], object] = lambda folder: None


def site_routes(version: int, site: str) -> dict[str, Script]:
    birds = ["wren", "jay", "owl" if version == 0 else "lark"]
    return {
        "/": "<title>Birds</title>"
        + "".join(f"<a href=/{bird}>About {bird}</a>" for bird in [*birds, "copy"]),
        "/copy": page("wren"),
        "/sitemap.xml": f"<urlset><url><loc>{site}/wren</loc></url></urlset>",
        **{f"/{bird}": page(bird, "Acorns. " * version if bird == "jay" else "") for bird in birds},
    }


def write_inputs(folder: Path, site: str) -> None:
    folder.mkdir()
    (folder / "seeds").write_text(f"{site}/\n")
    (folder / "sitemaps").write_text(f"{site}/sitemap.xml\n")
    (folder / "urls").write_text("".join(f"{site}/{name}\n" for name in ("jay", "owl", "copy")))
    heron = b"<title>The heron</title>A tall bird"
    revisit = {"WARC-Payload-Digest": warcs.digest(heron)}
    (folder / "a.warc").write_bytes(
        warcs.record("revisit", "http://archive.test/again", warcs.http(), 3, revisit)
        + warcs.response("http://archive.test/", heron, day=2)
        + warcs.response("http://archive.test/", b"<title>An egg</title>")
    )
    for name, numbers in (("first", range(6)), ("second", range(4, 8))):
        records = ({"id": f"r{n}", "title": name, "content": "bird"} for n in numbers)
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))


def _multiply_segments(folder: Path) -> None:
    """Enough of them for a compaction."""
    (folder / "c/crawldb/.segment-bytes").write_text("1")
    first = min(folder.glob("c/segments/2*"))
    for number in range(33):
        shutil.copytree(first, first.with_name(f"200101010000{number:02}"))


def _damage(folder: Path) -> None:
    for pattern in ("c/segments/2*/parse_text/*/data", "c/linkdb/current/*/data", "c/index/shard-0/*.tim"):
        file = max(folder.glob(pattern))
        data = file.read_bytes()
        file.write_bytes(data[:-20] + bytes([data[-20] ^ 1]) + data[-19:])


# A page that a second run asks for again adds a segment, may be "not modified", and changes scores.
CRAWL = Step("", "", is_atomic=False, passing="linkdb|scope|texts|signatures", varying="segments/|crawldb/")
INDEX = "index c/crawldb -linkdb c/linkdb -dir c/segments"
GRAPH = "-D link.ignore.internal.host=false -D link.ignore.internal.domain=false -webgraphdb c/graph"

STORY = [
    replace(CRAWL, name="first-crawl", command="crawl c {site}/"),
    Step("index-records", "index -jsonl ../inputs/first -out records", True),
    Step("update-records", "index -jsonl ../inputs/second -out records -optimize"),
    Step("reshard", "index -jsonl ../inputs/second -out records -shards 2"),
    Step("classic", "index -jsonl ../inputs/second -out records -classic old-index", is_atomic=False),
    Step(
        "inject",
        "inject c/crawldb ../inputs/seeds",
        True,
        is_atomic=False,
        prepare=lambda folder: shutil.rmtree(folder / "records"),
    ),
    Step(
        "sitemap",
        "sitemap c/crawldb -sitemapUrls ../inputs/sitemaps",
        True,
        is_atomic=False,
        passing="crawldb/|signatures",
    ),
    Step("generate", "generate c/crawldb c/segments", True),
    Step("fetch", "fetch {segment}", True),
    Step("parse", "parse {segment}", True),
    Step("updatedb", "updatedb c/crawldb {segment}", True),
    Step("invertlinks", "invertlinks c/linkdb {segment}", True),
    Step("first-index", INDEX, True),
    Step("freegen", "freegen ../inputs/urls c/segments", True),
    Step("fetch-and-parse", "fetch -D fetcher.parse=true {segment}", True),
    Step("updatedb-again", "updatedb c/crawldb {segment}", True),
    Step("invertlinks-again", "invertlinks c/linkdb {segment}", True),
    Step("index", INDEX, True),
    Step("dedup", "dedup c/crawldb", True),
    Step("clean", "clean c/crawldb", True),
    Step("remove", "remove c {site}/jay", is_exclusive=False),
    Step("export", "export c out -format csv", is_exclusive=False, is_atomic=False),
    Step("warc", "warc out.warc -dir c/segments"),
    Step("stream", "stream c out -mapper cat -reducer cat"),
    Step("dump", "readdb c/crawldb -dump out"),
    Step("mergedb", "mergedb out c/crawldb c/crawldb", is_atomic=False),
    Step("mergelinkdb", "mergelinkdb c/linkdb c/linkdb"),
    Step("mergesegs", "mergesegs out -dir c/segments"),
    Step("updatehostdb", "updatehostdb -hostdb c/hostdb -crawldb c/crawldb"),
    Step(
        "import",
        "import c/segments ../inputs/a.warc",
        is_exclusive=False,
        is_atomic=False,
        passing="segments/|texts",
        varying="segments/",
    ),
    replace(CRAWL, name="recrawl", command="crawl c -refresh", site=1),
    replace(
        CRAWL,
        name="compaction",
        command="crawl -D segment.history.versions=1 c -nofetch",
        passing="linkdb",
        prepare=_multiply_segments,
    ),
    Step("repair", "check c -repair", prepare=_damage),
    Step("deploy", "deploy ../inputs/second.index -servers ../inputs/servers", is_exclusive=False),
    Step("webgraph", f"webgraph {GRAPH} -segmentDir c/segments", True, is_atomic=False),
    Step("linkrank", f"linkrank {GRAPH}", True),
    Step("scoreupdater", "scoreupdater -crawldb c/crawldb -webgraphdb c/graph"),
]
