"""`crawl -watch` on a changing site, with deploys and checked queries: does anything grow?"""

import argparse
import csv
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bench.report import WORK, fresh_folder, note, print_table, run_benchmark
from bench.soak.changing_site import Change, ChangingSite
from bench.soak.gauges import Sample, cpu_seconds, report_growth, take_sample
from bench.soak.visitor import Visitor
from rig.cluster import Cluster, wait_until
from rig.nutch import FULL_SPEED, clean_environment, defines
from rig.paths import NUTCH_BIN

# In ticks. In each, one page changes and each service gets a question.
BETWEEN_RUNS = 5
BETWEEN_SAMPLES = 5
BETWEEN_FETCHES = 30
HISTORY = 120

# What a change may take to become findable, beyond the time between a page's fetches.
GRACE_SECONDS = 30


@contextmanager
def watching(site: ChangingSite, cluster: Cluster, tick: float) -> Iterator[subprocess.Popen[bytes]]:
    settings = {
        "db.fetch.interval.default": round(BETWEEN_FETCHES * tick / 2),
        "db.fetch.schedule.adaptive.min_interval": BETWEEN_FETCHES * tick / 3,
        "db.fetch.schedule.adaptive.max_interval": BETWEEN_FETCHES * tick,
        "segment.history.days": f"{HISTORY * tick / 86400:.8f}",
        "db.update.purge.404": True,  # Or the crawldb would keep, and ask for, every URL that there ever was.
    }
    command = [NUTCH_BIN, "crawl", *defines({**FULL_SPEED, **settings}), "crawl", site.url(), "-shards", 2]
    command += ["-watch", "-wait", f"{BETWEEN_RUNS * tick}s", "-servers", cluster.servers_file]
    with (cluster.folder / "crawl.log").open("w") as log:
        crawl = subprocess.Popen(
            [str(word) for word in command],
            cwd=cluster.folder,
            env=clean_environment(),
            stdout=log,
            stderr=log,
        )
    try:
        yield crawl
        (cluster.folder / ".STOP").touch()
        assert crawl.wait(60) == 0, f"the crawl failed; see {log.name}"
    finally:
        crawl.kill()
        crawl.wait()


class Soak:
    def __init__(self, site: ChangingSite, cluster: Cluster, crawl: int, tick: float) -> None:
        self.site = site
        self.tick = tick
        self.settled = dict(site.versions)
        self.unsettled: deque[Change] = deque()
        wait_until(lambda: "Nothing is due" in (cluster.folder / "crawl.log").read_text(), 120)
        broker = cluster.serve("-servers", cluster.servers_file, "-crawl", "crawl")
        wait_until(broker.generation, 120)
        services = {"broker": broker, "serve": cluster.serve("crawl")}
        self.visitors = [Visitor(server, site, self.settled) for server in services.values()]
        nodes = {f"node {number}": node for number, node in enumerate(cluster.nodes, 1)}
        self.processes = {"crawl": crawl} | {
            name: each.process.pid for name, each in (nodes | services).items()
        }
        self.folders = {"crawl": cluster.folder / "crawl"} | {name: node.data for name, node in nodes.items()}

    def run(self, seconds: float) -> Iterator[tuple[float, Sample]]:
        """Yields samples with their times. Raises at the first wrong answer."""
        start = time.monotonic()
        while (elapsed := time.monotonic() - start) < seconds:
            self.unsettled += self.site.change()
            self._settle(time.monotonic() - BETWEEN_FETCHES * self.tick - GRACE_SECONDS)
            for visitor in self.visitors:
                visitor.ask()
            if self.site.changes % BETWEEN_SAMPLES == 0:
                yield elapsed, take_sample(self.processes, self.folders)
            time.sleep(self.tick)

    def _settle(self, until: float) -> None:
        while self.unsettled[0].time < until:
            change = self.unsettled.popleft()
            if change.version is None:
                del self.settled[change.number]
            else:
                self.settled[change.number] = change.version
            for visitor in self.visitors:
                visitor.confirm(change)


def record(soak: Soak, seconds: float, path: Path) -> list[Sample]:
    note(f"Samples go to {path}")
    samples: list[Sample] = []
    with path.open("w", buffering=1) as file:
        table = csv.writer(file)
        for elapsed, sample in soak.run(seconds):
            if not samples:
                table.writerow(["seconds", *map(": ".join, sample)])
            table.writerow([round(elapsed), *(round(value, 2) for value in sample.values())])
            samples.append(sample)
    return samples


def report_work(soak: Soak, log: str, cpu: Mapping[str, float], seconds: float) -> None:
    counts = {
        "runs": log.count("Nothing is due"),
        "deploys": log.count("switched in"),
        "compactions": log.count("Compacted"),
        "changes": soak.site.changes,
        "checked requests": sum(visitor.requests for visitor in soak.visitors),
    }
    cells = [*(f"{count:,}" for count in counts.values()), f"{sum(cpu.values()) / seconds:.1%}"]
    print_table(f"{seconds / 60:g} minutes, {len(soak.site.versions)} pages", [*counts, "of a core"], [cells])
    assert "not deployed" not in log, "a deploy failed; see crawl.log"


def main() -> None:
    parser = argparse.ArgumentParser("bench/run soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--pages", type=int, default=300)
    parser.add_argument("--tick", type=float, default=1, help="seconds between changes; all else goes by it")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    folder, seconds = fresh_folder(WORK / "soak"), args.minutes * 60
    with ChangingSite(args.pages, args.seed) as site, Cluster(folder) as cluster:
        for _ in range(2):
            cluster.add_node()
        with watching(site, cluster, args.tick) as crawl:
            soak = Soak(site, cluster, crawl.pid, args.tick)
            samples = record(soak, seconds, folder / "samples.csv")
            cpu = {name: cpu_seconds(pid) for name, pid in soak.processes.items()}
    report_work(soak, (folder / "crawl.log").read_text(), cpu | {"site": time.process_time()}, seconds)
    if grown := report_growth(samples):
        sys.exit("Not flat: " + "; ".join(grown))


if __name__ == "__main__":
    run_benchmark(main)
