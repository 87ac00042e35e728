"""Real documentation, served by nginx. `bench/run crawl` makes the same checks on five sites."""

import pytest

from rig import coverage, doc_sites
from rig.nginx import Nginx, Site
from rig.nutch import FULL_SPEED, Nutch

SITES = {
    "postgresql": (doc_sites.POSTGRESQL, "/index.html"),
    "handbook-in-chinese": (doc_sites.HANDBOOK, "/zh-CN/index.html"),
}


class Crawled:
    def __init__(self, folder, docs, front_page):
        self.nutch = Nutch(folder)
        self.crawl = folder / "crawl"
        self.site = Site(docs.root, "127.0.5.1")
        with Nginx(folder / "nginx", [self.site]) as server:
            coverage.crawl_with_wget([self.site.url(front_page)])
            self.wgets_pages = coverage.pages_served(server, self.site)
            server.clear_log()
            self.nutch("crawl", self.crawl, self.site.url(front_page), props=FULL_SPEED)
            self.our_pages = coverage.pages_served(server, self.site)
            self.our_requests = [request.path for request in server.requests()]


@pytest.fixture(scope="module", params=SITES)
def crawled(request, tmp_path_factory):
    return Crawled(tmp_path_factory.mktemp("docs"), *SITES[request.param])


def test_finds_every_page_that_wget_finds(crawled):
    assert len(crawled.wgets_pages) > 100
    assert crawled.wgets_pages - crawled.our_pages == set()


def test_asks_for_nothing_twice(crawled):
    assert len(crawled.our_requests) == len(set(crawled.our_requests))


def test_a_title_finds_its_page(crawled):
    titles = coverage.unique_titles(crawled.site, crawled.our_pages)
    ranks = coverage.ranks_by_title(crawled.nutch, crawled.crawl, crawled.site, titles)
    assert len(ranks) > 100
    assert [title for title, rank in ranks.items() if rank is None] == []
    assert list(ranks.values()).count(1) >= 0.9 * len(ranks)
