"""Any number of distinct pages from a seed. nginx puts each together on request, so none is a file."""

import itertools
import random
from pathlib import Path

from rig.nginx import Nginx, Site, free_port

PATHS = ["1", *(f"1{n:0{digits}}" for digits in (1, 2, 3) for n in range(10**digits))]  # A tree, by digits.
PARAGRAPHS_A_PAGE = 10
CHOICES = 1000  # For each paragraph.


def _chosen_by_url(variable: str, choices: list[str]) -> str:
    lines = [f"{100 / len(choices) - 0.005:.2f}% '{choice}';" for choice in choices[1:]]
    return f"split_clients '$host$uri {variable}' ${variable} {{ {' '.join(lines)} * '{choices[0]}'; }}\n"


class MadeUpWeb:
    """Hosts of 1,111 pages, each with 4 kB of words in Zipf's distribution and a few words of its own."""

    def __init__(self, pages: int, seed: int) -> None:
        self._random = random.Random(seed)
        spelt = (self._random.choices("aaeeiioubcdfghlmnprst", k=n % 9 + 2) for n in range(200_000))
        self.words = list(dict.fromkeys(map("".join, spelt)))
        self._weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        port = free_port("127.0.0.1")
        hosts = range(-(-pages // len(PATHS)))
        self._sites = [Site(Path("/"), f"127.2.{n // 250}.{n % 250 + 1}", port=port) for n in hosts]
        self.seeds = [site.url("/1.html") for site in self._sites]
        self.sitemaps = [site.url("/map.txt") for site in self._sites]
        self.urls = [site.url(f"/{path}.html") for site in self._sites for path in PATHS]

    def text(self, words: int) -> str:
        return " ".join(self._random.choices(self.words, cum_weights=self._weights, k=words))

    def server(self, folder: Path) -> Nginx:
        choices = {f"p{n}": [self.text(55) for _ in range(CHOICES)] for n in range(PARAGRAPHS_A_PAGE)}
        choices |= {f"w{n}": [self.text(2) for _ in range(CHOICES)] for n in range(3)}
        choices |= {f"near{n}": self._random.sample(PATHS, CHOICES) for n in range(8)}
        choices |= {"far": self._random.choices(self.seeds, k=CHOICES)}
        page = "<title>$w0 $w1 $w2</title><nav><a href=/1.html>Home</a></nav><h1>$w1 $w0</h1>"
        page += "".join(f"<p>$p{n}.</p>" for n in range(PARAGRAPHS_A_PAGE)) + "<p>item$id at $host</p>"
        page += "".join(f"<a href=/$near{n}.html>$w{n % 3}</a> " for n in range(8)) + "<a href=$far>$w2</a>"
        children = "".join(f" <a href=/${{id}}{n}.html>part {n}</a>" for n in range(10))
        listed = [PATHS[start : start + 100] for start in range(0, len(PATHS), 100)]  # nginx limits a string.
        sitemap = "".join(
            f"set $s{n} '" + "".join(f"http://$http_host/{path}.html\\n" for path in paths) + "';"
            for n, paths in enumerate(listed)
        )
        first, *others = self._sites
        first.directives = f"""
            {"".join(f"listen {site.address}:{site.port};" for site in others)}
            access_log off;
            location ~ '^/(?<id>1\\d{{0,2}})\\.html$' {{ return 200 '{page}{children}'; }}
            location ~ '^/(?<id>1\\d{{3}})\\.html$' {{ return 200 '{page}'; }}
            location = /map.txt {{ {sitemap} return 200 '{"".join(f"$s{n}" for n in range(len(listed)))}'; }}
            location / {{ return 404; }}"""
        return Nginx(folder, [first], "".join(itertools.starmap(_chosen_by_url, choices.items())))
