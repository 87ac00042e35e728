"""Asks a service about the changing site, and checks each answer against what the site has said."""

import random
from collections.abc import Callable
from typing import Any

from bench.soak.changing_site import Change, ChangingSite, name_of, word, words_of
from rig.cluster import Response, Server


class Visitor:
    """`settled` has each page's version as of the changes that must have reached the index by now."""

    def __init__(self, server: Server, site: ChangingSite, settled: dict[int, int]) -> None:
        self.server = server
        self.site = site
        self.settled = settled
        self.chance = random.Random(site.chance.random())
        self.requests = 0
        self.questions: list[Callable[[], None]] = [
            self._words,
            self._phrase,
            self._words,
            self._count,
            self._words,
            self._completion,
            self._words,
            self._crawl_views,
            self._words,
            self._status,
        ]

    def ask(self) -> None:
        self.chance.choice(self.questions)()

    def confirm(self, change: Change) -> None:
        hits = self._hits(name_of(change.number))
        if change.version is None:
            assert not hits, f"page {change.number} has vanished, and is still found"
        elif change.number in self.site.versions:
            assert len(hits) == 1, f"{change} gives {hits}"

    def _get(self, path: str, **parameters: Any) -> Response:
        self.requests += 1
        reply = self.server.get(path, **parameters)
        assert reply.status == 200, f"{path} {parameters} gave {reply.status}: {reply.text[:300]}"
        return reply

    def _hits(self, query: str) -> list[tuple[int, int]]:
        """The number and version of each hit, none of which may be out of date."""
        answer = self._get("/api/search", q=query, facet="type").json()
        assert not answer["partial"], answer
        found = []
        for hit in answer["hits"]:
            name, version = hit["title"].split()
            number = int(name[1:-1])
            assert hit["url"] == self.site.page_url(number), hit
            assert number in self.settled or number > max(self.settled), f"vanished long ago: {hit}"
            assert int(version) >= self.settled.get(number, 0), f"out of date: {hit}"
            found.append((number, int(version)))
        assert len(dict(found)) == len(found), f"a page is found twice: {found}"
        return found

    def _lasting_page(self) -> int:
        return self.chance.choice(sorted(self.settled.keys() & self.site.versions.keys()))

    def _words(self) -> None:
        wanted = [word(self.chance.randint(1, most)) for most in (20, 500)]
        hits = self._hits(" ".join(wanted))
        assert hits, wanted
        for hit in hits[:2]:
            assert set(wanted) <= set(words_of(*hit)), f"{hit} lacks one of {wanted}"

    def _phrase(self) -> None:
        number = self._lasting_page()
        [(_, version)] = self._hits(name_of(number))
        phrase = " ".join(words_of(number, version)[:8])
        hits = self._hits(f'"{phrase}"')
        assert (number, version) in hits or version < self.site.versions[number], f"{phrase} gives {hits}"

    def _count(self) -> None:
        found = self._get("/solr/nutch/select", q="every", hl="true").json()["response"]["numFound"]
        lasting = self.settled.keys() & self.site.versions.keys()
        assert len(lasting) <= found <= 2 * len(self.site.versions) - len(lasting) + 2, found

    def _completion(self) -> None:
        assert "every" in self._get("/api/complete", q="eve").text

    def _crawl_views(self) -> None:
        number = self._lasting_page()
        url = self.site.page_url(number)
        assert url in self._get("/", q=name_of(number)).text
        assert name_of(number) in self._get("/cached/body", url=url).text
        assert self.site.url() + '"' in self._get("/inlinks", url=url).text

    def _status(self) -> None:
        self.requests += 2
        assert not self.server.admin("status")["missing_shards"]
        crawl = self.server.admin("crawl")
        assert crawl.get("statuses"), crawl
        assert "nuthatch_queries_total" in self._get("/metrics").text
