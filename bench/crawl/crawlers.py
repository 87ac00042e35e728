"""Each crawler's way from the same seeds to its end. All keep to .html pages on our loopback sites."""

import sys
from pathlib import Path

from bench.apache_nutch import ApacheNutch
from bench.measure import Cost, measure
from rig.nutch import FULL_SPEED, defines
from rig.paths import NUTCH_BIN

ADDRESS_PREFIX = "127.0.9."
ACCEPT = r"^http://127\.0\.9\.\d+:\d+/[^?#]*\.html(#|$)"
MOST_ROUNDS = 20


def crawl_with_nuthatch(folder: Path, seeds: list[str]) -> Cost:
    command = [NUTCH_BIN, "crawl", *defines(FULL_SPEED), "-include", "*.html", "crawl", *seeds]
    return measure(command, folder / "nuthatch.log")


def crawl_with_scrapy(folder: Path, seeds: list[str], method: str) -> Cost:
    spider = Path(__file__).with_name("spider.py")
    return measure([sys.executable, spider, method, ACCEPT, *seeds], folder / "scrapy.log")


def crawl_with_nutch(folder: Path, seeds: list[str], home: Path | None) -> Cost:
    """Inverts links, dedups and indexes once at the end, where bin/crawl does so in every round."""
    nutch = ApacheNutch(home, folder, ACCEPT)
    (folder / "seeds.txt").write_text("\n".join(seeds))
    cost = nutch.run("inject", "crawldb", "seeds.txt")
    for _ in range(MOST_ROUNDS):
        generate = nutch.run("generate", "crawldb", "segments", "-noFilter", "-noNorm")
        cost += generate
        if generate.exit_code == 1:
            break
        segment = max((folder / "segments").iterdir())
        cost += nutch.run("fetch", segment)
        cost += nutch.run("updatedb", "crawldb", segment)
    else:
        raise SystemExit(f"bench: Nutch's crawl does not end; see {folder}/nutch.log")
    cost += nutch.run("invertlinks", "linkdb", "-dir", "segments", "-noFilter", "-noNormalize")
    cost += nutch.run("dedup", "crawldb")
    one_writer = defines({"mapreduce.job.reduces": 1})  # indexer-dummy fails with two.
    return cost + nutch.run("index", *one_writer, "crawldb", "-linkdb", "linkdb", "-dir", "segments")
