"""The segment APIs and the RPC client, beside the commands that do the same work."""

import json
from pathlib import Path

from bench.doors.sample import Sample
from bench.doors.timing import Timing, Timings
from bench.measure import Cost, measure
from rig.cluster import Server
from rig.paths import BUILD, NUTCH_BIN

LOOK_UPS = 2000
QUERIES = 2000
PROGRAMS = {"C++": BUILD / "bin/segments_cpp", "C": BUILD / "bin/segments_c"}


def _run(folder: Path, *command: object) -> tuple[Cost, str]:
    log = folder / "output.txt"
    log.unlink(missing_ok=True)
    return measure(command, log), log.read_text()


def _time_counted(label: str, folder: Path, expected: int, share: int, *command: object) -> Timing:
    """The time is that of one part in `share`. The program must print `expected`."""
    cost, output = _run(folder, *command)
    assert int(output) == expected, f"{label}: {output} in place of {expected}"
    return Timing(label, cost.wall / share, cost.memory)


def time_segments(sample: Sample) -> Timings:
    """Leaves the pages in crawl/segments."""
    folder, pages = sample.folder, sample.pages
    cost, _ = _run(folder, NUTCH_BIN, "import", "crawl/segments", "pages.jsonl")
    yield Timing("`nutch import`, all pages", cost.wall, cost.memory)
    for name, program in PROGRAMS.items():
        yield _time_counted(f"{name}: write all pages", folder, pages, 1, program, "write", name, "pages.tsv")
    for name, program in PROGRAMS.items():
        yield _time_counted(f"{name}: scan all pages", folder, pages, 1, program, "scan", name)
    urls = sample.write_lines("urls.txt", [sample.url() for _ in range(LOOK_UPS)])
    for name, program in PROGRAMS.items():
        yield _time_counted(f"{name}: find a page", folder, LOOK_UPS, LOOK_UPS, program, "find", name, urls)


def time_rpc(sample: Sample, server: Server) -> Timings:
    queries = sample.write_lines("queries.txt", [sample.query() for _ in range(QUERIES)])
    cost, output = _run(sample.folder, NUTCH_BIN, "search", "crawl", "-batch", queries)
    yield Timing("`nutch search -batch`, a query", cost.wall / QUERIES, cost.memory)
    hits = sum(len(json.loads(line)["hits"]) for line in output.splitlines())
    for label, at_once in ("RPC client, a query", 1), ("RPC client, a query of 16 at once", 16):
        command = BUILD / "bin/rpc_client", server.address, queries, at_once
        yield _time_counted(label, sample.folder, hits, QUERIES, *command)
