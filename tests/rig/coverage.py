"""Judges a crawl from outside: which pages did it fetch, and does a page's title find that page?"""

import html
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from rig.nginx import Nginx, Site
from rig.nutch import Nutch, clean_environment

TITLE = re.compile(r"<title[^>]*>(.*?)</title>", re.DOTALL)


def pages_served(server: Nginx, site: Site) -> set[str]:
    """The HTML files that the site has served, by path, however the client spelt their URLs."""
    served = (r.path for r in server.requests(site) if r.status == 200 and r.type.startswith("text/html"))
    paths = {unquote(path.partition("?")[0]) for path in served}
    return {path + "index.html" if path.endswith("/") else path for path in paths}


def crawl_with_wget(seeds: list[str]) -> None:
    """wget keeps to the seeds' hosts, and is told to follow no redirect that might leave them."""
    options = ["--no-config", "--quiet", "--recursive", "--level=inf", "--max-redirect=0", "--delete-after"]
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(["wget", *options, *seeds], cwd=folder, env=clean_environment())
    assert result.returncode in (0, 8), f"wget exited {result.returncode}"  # 8: some link was broken.


def unique_titles(site: Site, paths: set[str]) -> dict[str, str]:
    """The paths of those pages whose title no other of them has, by title."""
    titles = {}
    for path in sorted(paths):
        if title := TITLE.search((site.root / path[1:]).read_text(errors="replace")):
            titles[path] = " ".join(html.unescape(title[1]).split())
    counts = Counter(titles.values())
    return {title: path for path, title in titles.items() if title and counts[title] == 1}


def ranks_by_title(nutch: Nutch, crawl: Path, site: Site, titles: dict[str, str]) -> dict[str, int | None]:
    """Where each page comes, from 1, in the top 10 for its title typed as it is."""
    ranks = {}
    for (title, path), answer in zip(titles.items(), nutch.search_batch(crawl, list(titles)), strict=True):
        urls = [re.sub("/$", "/index.html", unquote(hit["url"])) for hit in answer["hits"]]
        ranks[title] = urls.index(site.url(path)) + 1 if site.url(path) in urls else None
    return ranks
