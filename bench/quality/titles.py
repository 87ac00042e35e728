"""Crawls documentation sites, then types each title that only one page has into the search box."""

import json
from collections import Counter
from pathlib import Path

from bench.report import WORK, fresh_folder, note, print_table
from rig import doc_sites
from rig.nginx import Nginx, Site
from rig.nutch import FULL_SPEED, Nutch

# Each is a crawl of its own: the site, and the folder that the crawl keeps to.
CRAWLS = {
    "handbook-en": (doc_sites.HANDBOOK, "/en-US/"),
    "handbook-zh": (doc_sites.HANDBOOK, "/zh-CN/"),
    "handbook-ja": (doc_sites.HANDBOOK, "/ja-JP/"),
    "handbook-ko": (doc_sites.HANDBOOK, "/ko-KR/"),
    "handbook-all": (doc_sites.HANDBOOK, "/"),
    "postgresql": (doc_sites.POSTGRESQL, "/"),
    "python": (doc_sites.PYTHON, "/"),
    "django": (doc_sites.DJANGO, "/"),
    "cppreference": (doc_sites.CPPREFERENCE, "/en/"),
}


def _crawl(folder: Path, docs: doc_sites.DocSite, prefix: str) -> None:
    site = Site(docs.root)
    seeds = [site.url(path) for path in docs.seed_paths if path.startswith(prefix)]
    with Nginx(fresh_folder(folder) / "nginx", [site]):
        Nutch(folder)("crawl", "crawl", *seeds, "-scope", "prefix", props=FULL_SPEED, timeout=900)


def _ranks(folder: Path, flags: list[str]) -> list[int]:
    """Where each page comes for its title, from 1; 0 if not among the first ten. Misses go to a file."""
    nutch = Nutch(folder)
    pages = nutch.search("crawl", "*:*", "-n", 100_000, "-noSnippets")["hits"]
    uses = Counter(page["title"] for page in pages)
    pages = [page for page in pages if page["title"] and uses[page["title"]] == 1]
    answers = nutch.search_batch("crawl", [page["title"] for page in pages], "-noSnippets", *flags)
    ranks = []
    with (folder / "misses.jsonl").open("w") as misses:
        for page, answer in zip(pages, answers, strict=True):
            found = [hit["id"] for hit in answer["hits"]]
            ranks.append(found.index(page["id"]) + 1 if page["id"] in found else 0)
            if ranks[-1] != 1:
                first = [hit["title"] for hit in answer["hits"][:1]]
                print(json.dumps([page["title"], ranks[-1], *first], ensure_ascii=False), file=misses)
    return ranks


def report(flags: list[str], reuse: bool) -> None:
    rows = []
    for name, (docs, prefix) in CRAWLS.items():
        folder = WORK / "titles" / name
        if not reuse:
            note(f"crawling {name}")
            _crawl(folder, docs, prefix)
        ranks = _ranks(folder, flags)
        shares = [ranks.count(1) / len(ranks), 1 - ranks.count(0) / len(ranks)]
        rows.append([name, f"{len(ranks):,}", *(f"{share:.1%}" for share in shares)])
    print_table("A page's own title as the query", ["crawl", "unique titles", "first", "in the top 10"], rows)
    note(f"The misses are in {WORK}/titles/*/misses.jsonl")
