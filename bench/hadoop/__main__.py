"""`parse` and `updatedb` on YARN beside Apache Nutch's own jobs, and tasks' memory on skewed data."""

import argparse
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.apache_nutch import ApacheNutch, add_nutch_option
from bench.crawldb.__main__ import write_seeds
from bench.hadoop.cluster_cost import ClusterCost, keep_orphans, measure_on
from bench.report import WORK, folder_size, fresh_folder, megabytes, note, print_table, run_benchmark
from rig.doc_sites import FIVE_SITES
from rig.hadoop import Hdfs
from rig.hadoop_cluster import HadoopCluster
from rig.nginx import Nginx, Site
from rig.nutch import FULL_SPEED, Nutch, defines
from rig.paths import BUILD, NUTCH_BIN

REDUCERS = 2


class Bench:
    def __init__(self, folder: Path, hdfs: Hdfs, nutch_home: Path | None) -> None:
        self.folder, self.hdfs, self.nutch_home = folder, hdfs, nutch_home
        self.local = Nutch(folder)
        self.rows: list[list[str]] = []

    def ours(self, command: str, *args: object) -> ClusterCost:
        return measure_on(
            self.hdfs, [NUTCH_BIN, command, *defines({"mapreduce.job.reduces": REDUCERS}), *args]
        )

    def theirs(self, command: str, *args: object) -> ClusterCost:
        nutch = ApacheNutch(self.nutch_home, fresh_folder(self.folder / "nutch"), ".")
        return measure_on(self.hdfs, nutch.command_for_yarn(self.hdfs.env, REDUCERS, command, *args))

    def compare(
        self, label: str, command: str, tiny: list[Path], large: list[Path], judge: Callable[[str], str]
    ) -> None:
        """The arguments are copied to HDFS. `judge` then reads the first, and must find both alike."""
        costs, verdicts = [], []
        for run in (self.ours, self.theirs):
            for inputs in (tiny, large):
                self.hdfs.remove("data")
                urls = [self.hdfs.put(path, f"data/{path.name}") for path in inputs]
                costs.append(run(command, *urls))
                note(f"{label}, {run.__name__}: {costs[-1].cpu:.1f} s of CPU in {costs[-1].wall:.1f} s")
            verdicts.append(judge(urls[0]))
        note(costs[1].log)
        assert verdicts[0] == verdicts[1], verdicts
        cells = [f"{cost.cpu:.0f} s in {cost.wall:.0f} s" for cost in costs]
        self.rows.append([label, *cells, f"{costs[1].cpu / costs[3].cpu:.2f}"])

    def pretend_round(self, name: str, seeds: Path, known: int, fetched: int, *flags: str) -> list[Path]:
        crawldb, segments = self.folder / name / "crawldb", self.folder / name / "segments"
        props = {"mapreduce.job.reduces": REDUCERS}
        self.local("inject", crawldb, seeds, props=props, timeout=3600)
        self.local("generate", crawldb, segments, "-topN", fetched, "-numFetchers", REDUCERS, timeout=3600)
        segment = max(segments.glob("2*"))
        subprocess.run([BUILD / "bin/pretend_fetch", segment, str(known), *flags], check=True)
        return [crawldb, segment]

    def updatedb(self, urls: int) -> None:
        inputs = []
        for count in (100, urls):
            write_seeds(self.folder / "seeds.txt", count)
            inputs.append(self.pretend_round(f"urls-{count}", self.folder / "seeds.txt", count, count // 10))
        tiny, large = inputs
        note(f"crawldb {megabytes(folder_size(large[0]))}, segment {megabytes(folder_size(large[1]))}")

        def total(crawldb: str) -> str:
            stats = self.local("readdb", crawldb, "-stats", timeout=3600).stdout
            return next(line for line in stats.splitlines() if line.startswith("TOTAL urls"))

        self.compare(f"updatedb, {urls:,} URLs", "updatedb", tiny, large, total)

    def parse(self, copies: int) -> None:
        docs = FIVE_SITES * copies
        sites = [Site(doc.root, f"127.0.9.{n + 1}") for n, doc in enumerate(docs)]
        pages = [
            site.url(f"/{page.relative_to(site.root)}")
            for site in sites
            for page in site.root.rglob("*.html")
            if re.fullmatch(r"[\w./-]+", str(page))
        ]
        segments = []
        with Nginx(self.folder / "nginx", sites):
            for urls in (pages[:2], pages):
                directory = self.folder / f"pages-{len(urls)}"
                (self.folder / "seeds.txt").write_text("\n".join(urls))
                self.local("freegen", "seeds.txt", directory, "-numFetchers", REDUCERS)
                segments.append(max(directory.glob("2*")))
                props = dict(FULL_SPEED) | {
                    "fetcher.parse": False,
                    "http.filter.ipaddress.include": "127.0.9.0/24",
                }
                self.local("fetch", segments[-1], props=props, timeout=3600)

        def parsed(segment: str) -> str:
            count = self.local("readseg", "-list", segment, timeout=3600).stdout.split()[-1]
            assert int(count) > 0.99 * len(pages), count
            return "all"

        self.compare(f"parse, {len(pages):,} pages", "parse", segments[:1], segments[1:], parsed)

    def skew(self, pages: int) -> None:
        """YARN kills a container that outgrows its memory, and no attempt is repeated."""
        with (self.folder / "seeds.txt").open("w") as seeds:
            seeds.writelines(f"https://www.site{n % 2 * (n % 10007)}.test/{n}.html\n" for n in range(pages))
        inputs = self.pretend_round("skew", self.folder / "seeds.txt", pages, pages, "-hub")
        crawldb, segment = (self.hdfs.put(path, f"skew/{path.name}") for path in inputs)
        flags = defines({"mapreduce.map.maxattempts": 1, "mapreduce.reduce.maxattempts": 1})
        rows = []
        for command, *args in (
            ("generate", crawldb, self.hdfs / "skew/segments", "-numFetchers", "2"),
            ("updatedb", crawldb, segment),
            ("invertlinks", self.hdfs / "skew/linkdb", segment),
        ):
            log = self.ours(command, *flags, *args).log
            note(log)
            rows.append([command, ", ".join(re.findall(r"peak ([\d.]+ \w+)", log))])
        title = f"{pages:,} pages, half on one host and all linking to one URL, in containers of 1 GB"
        print_table(title, ["job", "the largest task's native memory"], rows)


def main() -> None:
    parts = ["updatedb", "parse", "skew"]
    parser = argparse.ArgumentParser("bench/run hadoop", description=__doc__)
    add_nutch_option(parser)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--urls", type=int, default=10**7, help="in the crawldb; a tenth are fetched")
    parser.add_argument("--copies", type=int, default=3, help="of the five documentation sites, to parse")
    parser.add_argument("--inlinks", type=int, default=10**6)
    args = parser.parse_args()
    folder = fresh_folder(WORK / "hadoop")
    keep_orphans()
    with HadoopCluster(folder / "cluster") as cluster:
        cluster.start_yarn()
        os.environ.update(cluster.env)
        bench = Bench(folder, Hdfs(cluster.env, "/bench"), args.nutch_home)
        # The first job uploads the program, and meets cold daemons.
        bench.ours("inject", bench.hdfs / "warm", bench.hdfs.write("warm.txt", b"http://warm.test/"))
        for part, size in zip(parts, (args.urls, args.copies, args.inlinks), strict=True):
            if part in args.parts:
                getattr(bench, part)(size)
    if bench.rows:
        head = ["job", "our start-up", "ours", "Nutch's start-up", "Nutch's", "CPU / Nutch's"]
        print_table("CPU time of the whole cluster, and wall time", head, bench.rows)
    shutil.rmtree(folder)


if __name__ == "__main__":
    run_benchmark(main)
