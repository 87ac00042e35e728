"""Each interface that users call, on an input and on ten times as much."""

import argparse
import random

from playwright.sync_api import Page

from bench.doors.endpoints import time_endpoints
from bench.doors.libraries import time_rpc, time_segments
from bench.doors.sample import Sample, url_of
from bench.doors.timing import Timings, duration
from bench.doors.web_pages import time_dashboard, time_search_page
from bench.report import WORK, fresh_folder, note, print_table, run_benchmark
from rig.browser import chromium
from rig.cluster import Cluster
from rig.nutch import Nutch

URLS_FOR_A_PAGE = 40  # In the crawldb.


def time_all(sample: Sample, page: Page) -> Timings:
    note(f"{sample.pages:,} pages")
    sample.write_pages()
    yield from time_segments(sample)
    nutch = Nutch(sample.folder)
    nutch("crawl", "crawl", "-nofetch", timeout=3600)
    unfetched = [url_of(number) for number in range(sample.pages, URLS_FOR_A_PAGE * sample.pages)]
    nutch("inject", "crawl/crawldb", sample.write_lines("unfetched.txt", unfetched), timeout=3600)
    with Cluster(sample.folder) as cluster:
        server = cluster.serve("crawl")
        yield from time_rpc(sample, server)
        yield from time_endpoints(sample, server)
        yield from time_search_page(sample, server, page)
        yield from time_dashboard(cluster, page)
        page.goto("about:blank")


def main() -> None:
    parser = argparse.ArgumentParser("bench/run doors", description=__doc__)
    parser.add_argument("--pages", type=int, default=5000, help="in the smaller input")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="by default, a new one")
    args = parser.parse_args()

    with chromium() as browser:
        page = browser.new_page()
        small, large = (
            list(time_all(Sample(fresh_folder(WORK / "doors" / name), pages, args.seed), page))
            for name, pages in [("small", args.pages), ("large", 10 * args.pages)]
        )
    rows = [
        [
            one.label,
            duration(one.seconds),
            duration(ten.seconds),
            f"{ten.seconds / one.seconds:.1f}×",
            f"{one.memory / 1e6:.0f} → {ten.memory / 1e6:.0f}",
        ]
        for one, ten in zip(small, large, strict=True)
    ]
    head = ["interface", f"{args.pages:,} pages", f"{10 * args.pages:,}", "growth", "memory, MB"]
    print_table(f"Seed {args.seed}; the crawldb has {URLS_FOR_A_PAGE} URLs for each page", head, rows)


if __name__ == "__main__":
    run_benchmark(main)
