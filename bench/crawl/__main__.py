"""From seeds to a searchable index of five real sites, beside Apache Nutch, Scrapy and a bare Gumbo parse."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench.apache_nutch import add_nutch_option
from bench.crawl import crawlers
from bench.crawl.large_pages import report_large_pages
from bench.measure import COST_COLUMNS, Cost, measure
from bench.report import WORK, fresh_folder, megabytes, note, print_table, run_benchmark
from rig import coverage
from rig.doc_sites import FIVE_SITES
from rig.nginx import Nginx, Site
from rig.nutch import Nutch
from rig.paths import BUILD, MissingError

PARTS = ["scrapy", "scrapy-by-hand", "nutch", "gumbo", "wget", "titles", "large"]


class Comparison:
    """Runs crawlers one after another against the same server, whose log says what each fetched."""

    def __init__(self, folder: Path, server: Nginx, names: list[str], seeds: list[str]) -> None:
        self.folder = folder
        self.server = server
        self.sites = dict(zip(names, server.sites, strict=True))
        self.seeds = seeds
        self.rows: list[list[str]] = []
        self.our_cost, self.our_pages = self._crawl("nuthatch", crawlers.crawl_with_nuthatch)
        self._add_row("Nuthatch", self.our_cost, self.our_pages)

    def _pages_served(self) -> dict[str, set[str]]:
        pages = {name: coverage.pages_served(self.server, site) for name, site in self.sites.items()}
        self.server.clear_log()
        return pages

    def _crawl(self, part: str, crawl: Callable[[Path, list[str]], Cost]) -> tuple[Cost, dict[str, set[str]]]:
        note(f"Crawling with {part}")
        return crawl(fresh_folder(self.folder / part), self.seeds), self._pages_served()

    def _add_row(self, label: str, cost: Cost, pages: dict[str, set[str]]) -> None:
        ratios = [f"{cost.wall / self.our_cost.wall:.2f}×", f"{cost.cpu / self.our_cost.cpu:.2f}×"]
        self.rows.append([label, f"{sum(map(len, pages.values())):,}", *cost.cells(), *ratios])

    def add_peer(self, part: str, label: str, crawl: Callable[[Path, list[str]], Cost]) -> None:
        try:
            self._add_row(label, *self._crawl(part, crawl))
        except MissingError as error:
            print(f"{label} was not measured: {error}")

    def our_files(self) -> list[Path]:
        return [self.sites[name].root / path[1:] for name, paths in self.our_pages.items() for path in paths]

    def add_gumbo(self) -> None:
        (self.folder / "pages.txt").write_text("\n".join(map(str, self.our_files())))
        cost = measure([BUILD / "bin/gumbo_parse", "pages.txt"], self.folder / "gumbo.log")
        self._add_row("Gumbo alone, one core", cost, self.our_pages)

    def report_costs(self) -> None:
        size = megabytes(sum(file.stat().st_size for file in self.our_files()))
        head = ["crawler", "pages", *COST_COLUMNS, "wall / ours", "CPU / ours"]
        print_table(f"Seeds to index, {size} of HTML", head, self.rows)

    def report_wget(self) -> None:
        coverage.crawl_with_wget(self.seeds)
        rows = []
        for name, theirs in self._pages_served().items():
            ours = self.our_pages[name]
            rows.append([name, f"{len(theirs):,}", f"{len(ours):,}", str(len(theirs - ours))])
            for path in sorted(theirs - ours):
                note(f"Only wget found {name}{path}")
        print_table("Pages found", ["site", "wget", "Nuthatch", "only wget"], rows)

    def report_titles(self) -> None:
        rows = []
        for name, site in self.sites.items():
            titles = coverage.unique_titles(site, self.our_pages[name])
            found = coverage.ranks_by_title(Nutch(self.folder), self.folder / "nuthatch/crawl", site, titles)
            groups = {name: list(found.values())}
            if chinese := [found[title] for title, path in titles.items() if path.startswith("/zh-")]:
                groups[f"{name}, Chinese"] = chinese
            for label, ranks in groups.items():
                shares = [ranks.count(1) / len(ranks), 1 - ranks.count(None) / len(ranks)]
                rows.append([label, f"{len(ranks):,}", *(f"{share:.1%}" for share in shares)])
        print_table("A page's title as the query", ["site", "unique titles", "first", "in the top 10"], rows)


def compare(comparison: Comparison, args: argparse.Namespace) -> None:
    peers = {
        "nutch": ("Apache Nutch", partial(crawlers.crawl_with_nutch, home=args.nutch_home)),
        "scrapy": ("Scrapy, LinkExtractor", partial(crawlers.crawl_with_scrapy, method="link-extractor")),
        "scrapy-by-hand": ("Scrapy, links by XPath", partial(crawlers.crawl_with_scrapy, method="by-hand")),
    }
    for part, (label, crawl) in peers.items():
        if part in args.parts:
            comparison.add_peer(part, label, crawl)
    if "gumbo" in args.parts:
        comparison.add_gumbo()
    comparison.report_costs()
    if "wget" in args.parts:
        comparison.report_wget()
    if "titles" in args.parts:
        comparison.report_titles()


def main() -> None:
    packages = [site.package for site in FIVE_SITES]
    parser = argparse.ArgumentParser("bench/run crawl", description=__doc__)
    add_nutch_option(parser)
    parser.add_argument("--sites", nargs="*", choices=packages, default=packages)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="what runs beside our crawl")
    parser.add_argument("--large-pages", type=int, choices=range(1, 255), default=200, metavar="COUNT")
    args = parser.parse_args()

    folder = fresh_folder(WORK / "crawl")
    if docs := [site for site in FIVE_SITES if site.package in args.sites]:
        sites = [Site(doc.root, f"{crawlers.ADDRESS_PREFIX}{n + 1}") for n, doc in enumerate(docs)]
        seeds = [site.url(path) for doc, site in zip(docs, sites, strict=True) for path in doc.seed_paths]
        with Nginx(folder / "nginx", sites) as server:
            compare(Comparison(folder, server, [doc.package for doc in docs], seeds), args)
    if "large" in args.parts:
        report_large_pages(fresh_folder(folder / "large"), args.large_pages)


if __name__ == "__main__":
    run_benchmark(main)
