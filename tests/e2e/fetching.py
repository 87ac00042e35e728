"""Runs a crawl's rounds one command at a time, and reads what `fetch` and `parse` left."""

import re
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from rig import dumps
from rig.nutch import Nutch


@dataclass
class Round:
    """`report` is what the commands printed. `records` is the segment's dump, by URL."""

    report: str
    records: dict[str, str]

    def statuses(self):
        """The fetch status of each URL that has one. No URL may have two."""
        found = {url: re.findall(r"\(fetch_(\w+)\)", record) for url, record in self.records.items()}
        assert all(len(statuses) <= 1 for statuses in found.values()), found
        return {url: statuses[0] for url, statuses in found.items() if statuses}

    def text(self, url):
        return self.records[url].partition("ParseText::\n")[2].split("\n\n")[0].strip()

    def outlinks(self, url):
        return re.findall(r"outlink: toUrl: (\S+)", self.records[url])


class Crawl:
    def __init__(self, nutch: Nutch, *seeds, props=None):
        self.nutch = nutch
        self.folder = Path(tempfile.mkdtemp(dir=nutch.cwd))
        self.props = {"fetcher.server.delay": 0, "fetcher.parse": True} | (props or {})
        self.db = self.folder / "crawldb"
        self.segment = None
        (self.folder / "seeds.txt").write_text("\n".join(seeds))
        nutch("inject", self.db, self.folder / "seeds.txt", props=self.props)

    def generate(self, *flags):
        """Takes in the last round, and makes the next one's fetch list."""
        if self.segment:
            self.nutch("updatedb", self.db, self.segment, props=self.props)
        self.nutch("generate", self.db, self.folder / "segments", *flags, props=self.props)
        self.segment = max((self.folder / "segments").iterdir())

    def start_fetch(self):
        return self.nutch.start("fetch", self.segment, props=self.props)

    def fetch(self, command="fetch"):
        report = self.nutch(command, self.segment, props=self.props).stdout
        pieces = re.split(
            r"^URL:: (\S+)$", dumps.dump(self.nutch, "readseg", self.segment), flags=re.MULTILINE
        )
        return Round(report, dict(zip(pieces[1::2], pieces[2::2], strict=True)))

    def round(self, *flags):
        self.generate(*flags)
        return self.fetch()


def fetch_once(nutch, *seeds, props=None):
    return Crawl(nutch, *seeds, props=props).round()


def gaps(requests):
    """Seconds from the end of each request to the start of the next; negative where two overlap."""
    return [after.start - before.end for before, after in pairwise(requests)]


def links_to(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets)


def write_pages(folder, count, robots=None):
    """Returns the pages' paths."""
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.html").write_text(f"<title>Page {number}</title>")
    if robots:
        (folder / "robots.txt").write_text(robots)
    return [f"/{number}.html" for number in range(count)]
