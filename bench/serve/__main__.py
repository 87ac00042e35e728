"""Queries a second over HTTP beside OpenSearch, the cost of fanning out, and what a small change deploys."""

import argparse
import json
import re
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

from bench.measure import private_bytes
from bench.report import WORK, add_corpus_option, fresh_folder, megabytes, note, print_table, run_benchmark
from bench.serve.opensearch import OpenSearch, query_body
from rig.cluster import Cluster, Server
from rig.nutch import Nutch

# Each line of the file is a path, and perhaps a tab and a body.
WRK_SCRIPT = """
local requests, at = {}, 0
function init(args)
  for line in io.lines(args[1]) do
    local path, body = line:match("([^\\t]*)\\t?(.*)")
    requests[#requests + 1] = body == "" and wrk.format("GET", path)
      or wrk.format("POST", path, {["Content-Type"] = "application/json"}, body)
  end
end
function request() at = at % #requests + 1; return requests[at] end
function done(all, latency)
  local failed = all.errors.status + all.errors.timeout + all.errors.read + all.errors.connect
  print(all.requests / all.duration * 1e6, latency:percentile(50) / 1e3, latency:percentile(99) / 1e3, failed)
end
"""
MODES = {"no snippets": False, "snippets": True}


def load(address: str, requests: Sequence[str], seconds: int) -> list[float]:
    """Queries a second, and the median and 99th percentile in milliseconds."""
    (WORK / "serve/requests.txt").write_text("\n".join(requests))
    (WORK / "serve/load.lua").write_text(WRK_SCRIPT)
    command = [
        "wrk",
        "-t1",
        "-c8",
        f"-d{seconds}",
        "--timeout=60",
        "-sload.lua",
        f"http://{address}",
        "requests.txt",
    ]
    *figures, failed = map(
        float, subprocess.check_output(command, cwd=WORK / "serve", text=True).split()[-4:]
    )
    assert failed == 0, f"{failed} requests to {address} failed"
    return figures


def our_requests(queries: list[str], snippets: bool) -> list[str]:
    return [
        "/api/search?" + urlencode({"q": query, "snippets": snippets, "suggest": False}) for query in queries
    ]


def compare(folder: Path, records: Path, queries: list[str], args: argparse.Namespace) -> None:
    figures = {}
    with Cluster(folder) as cluster:
        start = time.perf_counter()
        ours = cluster.serve("one")
        ours.search(queries[0])
        footprints = {"Nuthatch": [time.perf_counter() - start]}
        for mode, snippets in MODES.items():
            figures[mode, "Nuthatch"] = load(ours.address, our_requests(queries, snippets), args.seconds)
        footprints["Nuthatch"].append(private_bytes(ours.process.pid))
    if not args.only_ours:
        peer = OpenSearch(fresh_folder(folder / "opensearch"))
        with peer.running("/"):
            note("OpenSearch indexes")
            peer.index(records)
        with peer.running("/pages/_search?q=the&size=0") as ready:
            for mode, snippets in MODES.items():
                note(f"OpenSearch: {mode}")
                requests = [f"/pages/_search\t{query_body(query, snippets)}" for query in queries]
                load(peer.address, requests, args.warm_up)
                figures[mode, "OpenSearch"] = load(peer.address, requests, args.seconds)
            footprints["OpenSearch"] = [ready, private_bytes(peer.pid)]
    rows = [
        [f"{name}, {mode}", f"{rate:,.0f}", f"{p50:.2f}", f"{p99:.2f}"]
        for (mode, name), (rate, p50, p99) in sorted(figures.items())
    ]
    print_table(
        f"{args.pages:,} pages, 8 connections", ["service", "queries a second", "median, ms", "p99, ms"], rows
    )
    rows = [[name, f"{ready:.2f} s", megabytes(memory)] for name, (ready, memory) in footprints.items()]
    print_table("Footprint", ["service", "start to first answer", "private memory"], rows)


def median_millis(server: Server, requests: list[str]) -> float:
    """Of one pass over the requests, one at a time."""
    times = []
    with closing(server.connect()) as connection:
        for path in requests:
            start = time.perf_counter()
            connection.request("GET", path)
            assert b'"partial":false' in connection.getresponse().read()
            times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def measure_broker(broker: Server, requests: list[str]) -> tuple[float, float]:
    """The median in milliseconds, and the mean number of round trips to the nodes."""
    before = broker.metric("broker_rounds_total")
    median = median_millis(broker, requests)
    return median, (broker.metric("broker_rounds_total") - before) / len(requests)


def report_fan_out(cluster: Cluster, queries: list[str]) -> None:
    cluster.deploy("eight", "-replicas", 1)
    requests = our_requests(list(dict.fromkeys(queries)), snippets=True)
    alone = cluster.serve("eight")
    median_millis(alone, requests)
    runs, footprints = [], []
    for _ in range(3):
        unprepared = cluster.serve(props={"broker.common.words": 0})
        without = measure_broker(unprepared, requests)
        start = time.perf_counter()
        broker = cluster.serve()
        broker.wait_until_learned()
        footprints.append((time.perf_counter() - start, private_bytes(broker.process.pid)))
        one = median_millis(alone, requests), 0.0
        runs.append([one, measure_broker(broker, requests), measure_broker(broker, requests), without])
        unprepared.kill()
        broker.kill()
    labels = [
        "one process",
        "3 nodes, queries that the broker has never seen",
        "3 nodes, the same queries again",
        "3 nodes, new queries, broker.common.words=0",
    ]
    figures = [statistics.median_low(column) for column in zip(*runs, strict=True)]
    rows = [
        [label, f"{took:.2f}", f"{took - figures[0][0]:.2f}", f"{rounds:.2f}"]
        for label, (took, rounds) in zip(labels, figures, strict=True)
    ]
    print_table("8 shards, one query at a time, in ms", ["service", "median", "added", "round trips"], rows)
    seconds, memory = statistics.median_low(footprints)
    rows = [[f"{seconds:.1f} s", megabytes(memory)]]
    print_table("A new broker learns the common words", ["time", "private memory then"], rows)


def report_small_change(cluster: Cluster, records: Path) -> None:
    """Every hundredth page gets a new sentence."""
    with records.open() as lines, (cluster.folder / "changed.jsonl").open("w") as out:
        for record in map(json.loads, islice(lines, 0, None, 100)):
            print(json.dumps(record | {"content": record["content"] + " This is new."}), file=out)
    size = sum(file.stat().st_size for file in (cluster.folder / "eight").rglob("shard-*/*"))
    rows = []
    for label, flags in ("1% of pages changed", []), ("then merged whole", ["-optimize"]):
        Nutch(cluster.folder)("index", "-jsonl", "changed.jsonl", "-out", "eight", *flags)
        copied, took = re.findall(
            r"Copied ([\d,]+) bytes and switched in (.*)", cluster.deploy("eight").stdout
        )[0]
        rows.append([label, f"{int(copied.replace(',', '')) / size:.1%}", took])
    print_table(f"Deploying an index of {megabytes(size)}, one replica", ["change", "copied", "time"], rows)


def main() -> None:
    parser = argparse.ArgumentParser("bench/run serve", description=__doc__)
    add_corpus_option(parser)
    parser.add_argument("--pages", type=int, default=25000)
    parser.add_argument("--queries", choices=["held-out", "tuning"], default="held-out")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--warm-up", type=int, default=60, help="seconds of each load for OpenSearch's JIT")
    parser.add_argument("--only-ours", action="store_true")
    args = parser.parse_args()

    folder = fresh_folder(WORK / "serve")
    records = folder / "pages.jsonl"
    with (args.corpus / "text.jsonl").open() as lines, records.open("w") as out:
        out.writelines(islice(lines, 0, 2 * args.pages, 2))
    queries = re.sub(r'["+]', "", (args.corpus / f"queries-{args.queries}.txt").read_text()).splitlines()
    for name, shards in ("one", 1), ("eight", 8):
        Nutch(folder)("index", "-jsonl", records, "-out", name, "-shards", shards)
    compare(folder, records, queries, args)
    with Cluster(folder) as cluster:
        for _ in range(3):
            cluster.add_node()
        report_fan_out(cluster, queries)
        report_small_change(cluster, records)


if __name__ == "__main__":
    run_benchmark(main)
