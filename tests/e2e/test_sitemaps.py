"""Sitemaps and feeds: how they are found, and what they lead to."""

import gzip
import time
from datetime import UTC, datetime

import pytest

from crawling import crawl, found, why
from rig import dumps
from rig.nutch import FULL_SPEED
from rig.scripted_server import Reply


def urlset(*entries):
    urls = "".join(f"<url>{entry}</url>" for entry in entries)
    return f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'


def typed(body, content_type):
    return Reply(body, headers={"Content-Type": content_type})


@pytest.fixture
def server(serve):
    """Its home page links to nothing, and any other path is a page."""
    server = serve({"/": "home", "/robots.txt": "Sitemap: /map"})
    server.default = lambda request: Reply(f"ring {request.path}")
    return server


FORMS = {
    "xml": lambda url: typed(
        urlset(f"<loc>{url}</loc><priority>0.0</priority>").replace("&", "&amp;"), "text/xml"
    ),
    "blank line first, as HTML": lambda url: Reply("\r\n" + urlset(f"<loc><![CDATA[{url}]]></loc>")),
    "bare ampersand": lambda url: typed(urlset(f"<loc>\n {url} </loc>"), "application/xml"),
    "utf-16": lambda url: typed(urlset(f"<loc>{url}</loc>").encode("utf-16"), "text/xml"),
    "gzip": lambda url: typed(gzip.compress(urlset(f"<loc>{url}</loc>").encode()), "application/x-gzip"),
    "text": lambda url: typed(f"\ufeff{url}\r\n\r\n", "text/plain"),
    "rss": lambda url: typed(
        f"<rss><channel><item><link>{url}</link></item></channel></rss>", "application/rss+xml"
    ),
    "atom": lambda url: typed(f'<feed><entry><link href="{url}"/></entry></feed>', "application/atom+xml"),
}


@pytest.mark.parametrize("form", FORMS)
def test_robots_txt_leads_to_a_sitemap_in_any_form(nutch, server, form):
    server.routes["/map"] = FORMS[form](server.url("/hidden.html?a=1&b=2"))
    crawl(nutch, "c", server.url(), "-include", "*.html*")
    assert found(nutch, "ring OR url:map") == ["hidden.html?a=1&b=2"]
    assert server.url("/map") in " ".join(why(nutch, server.url("/hidden.html?a=1&b=2"))["facts"])


def test_an_index_on_another_host_is_read_but_does_not_widen_the_scope(nutch, serve, server):
    other = serve(address="127.0.0.2")
    server.routes["/robots.txt"] = "Sitemap: " + other.url("/index.xml")
    other.routes = {
        "/index.xml": "<sitemapindex><sitemap><loc>/moved</loc></sitemap>"
        "<sitemap><loc>/index.xml</loc></sitemap></sitemapindex>",
        "/moved": Reply(status=301, headers={"Location": "/part"}),
        "/part": urlset(f"<loc>{server.url('/in')}</loc>", f"<loc>{other.url('/out')}</loc>"),
    }
    crawl(nutch, "c", server.url())
    assert other.paths() == []  # It is private, and no seed.
    crawl(nutch, "c", "-refresh", props={"http.filter.ipaddress.include": other.address})
    assert found(nutch, "ring") == ["in"]
    assert other.paths() == ["/robots.txt", "/index.xml", "/moved", "/part"]


def test_a_sitemap_has_its_own_size_limit(nutch, server):
    padding = f"<x>{'y' * 1000}</x>" * 28_000
    server.routes["/map"] = urlset(
        f"<loc>{server.url('/first')}</loc>{padding}", f"<loc>{server.url('/last')}</loc>"
    )
    crawl(nutch, "c", server.url(), props={"http.content.limit": 1_000_000})
    assert found(nutch, "ring") == ["first", "last"]


@pytest.mark.parametrize(
    ("tail", "words"),
    [(" " * 60_000_000, "over 50 MiB"), ("<url></loc>", "XML is faulty")],
    ids=["bomb", "damage"],
)
def test_a_faulty_sitemap_gives_its_entries_so_far_and_is_reported(nutch, server, tail, words):
    server.routes["/map"] = gzip.compress(
        f"<urlset><url><loc>{server.url('/a')}</loc></url>{tail}".encode(), 1
    )
    assert words in crawl(nutch, "c", server.url())
    assert found(nutch, "ring") == ["a"]


def test_lastmod_guides_the_recrawl(nutch, server):
    def list_pages(**times):
        server.routes["/map"] = urlset(
            *(f"<loc>{server.url('/' + name)}</loc><lastmod>{when}</lastmod>" for name, when in times.items())
        )

    list_pages(same="2020-01-01", changed="2020-01-01", backdated="2020-01-01")
    crawl(nutch, "c", server.url())
    server.routes["/changed"] = "ring after"
    today = datetime.now(UTC).date().isoformat()
    list_pages(same="2020-01-01", changed=today, backdated="2021-01-01", added=today)
    for expected in ["/added", "/changed"], []:
        server.visits.clear()
        crawl(nutch, "c")
        assert sorted(set(server.paths()) - {"/", "/robots.txt", "/map"}) == expected
    assert found(nutch, "after") == ["changed"]


def test_a_feed_of_a_seed_is_read_on_every_run(nutch, server):
    def publish(*names):
        items = "".join(
            f"<item><link>{server.url(name)}</link><pubDate>{time.ctime(1e9)}</pubDate></item>"
            for name in names
        )
        server.routes["/feed"] = typed(f"<rss><channel>{items}</channel></rss>", "text/xml")

    server.routes |= {"/robots.txt": "", "/": '<link rel=alternate type="application/rss+xml" href=/feed>'}
    publish("/one")
    crawl(nutch, "c", server.url())
    publish("/two", "/one")
    crawl(nutch, "c")
    assert found(nutch, "ring") == ["one", "two"]


@pytest.mark.parametrize("mishap", [Reply("<html>ring, back soon"), Reply(status=404)], ids=["html", "404"])
def test_a_sitemap_is_read_again_after_a_mishap(nutch, server, mishap):
    server.routes["/map"] = [Reply(urlset()), mishap, Reply(urlset(f"<loc>{server.url('/a')}</loc>"))]
    for expected in [], [], ["a"]:
        crawl(nutch, "c", server.url())
        assert found(nutch, "ring") == expected


def test_indexes_of_indexes_end(nutch, server):
    server.default = lambda request: Reply(
        f"<sitemapindex><sitemap><loc>{request.path}x</loc></sitemap></sitemapindex>"
    )
    assert "too many indexes" in crawl(nutch, "c", server.url())
    assert server.paths()[-1] == "/mapxxxx"


def test_discovery_can_be_turned_off(nutch, server):
    crawl(nutch, "c", server.url(), props={"sitemap.discover": False})
    assert server.paths() == ["/robots.txt", "/"]


def test_bin_crawls_option_says_whether_to_discover(nutch, server):
    assert "never, always or once" in nutch.fails(
        "crawl", "c", server.url(), "--sitemaps-from-hostdb", "soon"
    )
    crawl(nutch, "c", server.url(), "--sitemaps-from-hostdb", "never")
    assert server.paths() == ["/robots.txt", "/"]
    crawl(nutch, "c", "--sitemaps-from-hostdb", "always", props={"sitemap.discover": False})
    assert "/map" in server.paths()


def test_the_command_adds_urls_and_fetches_no_page(nutch, server, tmp_path):
    server.routes |= {
        "/map": urlset(f"<loc>{server.url('/a')}</loc>"),
        "/list": typed(server.url("/b"), "text/plain"),
    }
    (tmp_path / "seeds").write_text(server.url())
    (tmp_path / "maps").write_text(server.url("/list"))
    nutch("inject", "db", "seeds")
    nutch("updatehostdb", "-hostdb", "hosts", "-crawldb", "db")
    nutch("sitemap", "db", "-hostdb", "hosts", props=FULL_SPEED)
    assert dumps.statuses(nutch, "db")[server.url("/a")] == "db_unfetched"
    nutch("sitemap", "db", "-sitemapUrls", "maps", "-threads", 2, props=FULL_SPEED)
    assert dumps.statuses(nutch, "db")[server.url("/b")] == "db_unfetched"
    assert set(server.paths()) == {"/robots.txt", "/map", "/list"}


@pytest.mark.parametrize(
    ("flag", "added"),
    [("-noFilter", ["/new", "/refused"]), ("-noNormalize", ["/old"]), ("-noStrict", ["/new"])],
)
def test_the_command_can_leave_out_the_rule_files(nutch, server, tmp_path, flag, added):
    server.routes["/map"] = urlset(*(f"<loc>{server.url(path)}</loc>" for path in ["/old", "/refused"]))
    (tmp_path / "maps").write_text(server.url("/map"))
    renaming = "<r><regex><pattern>old$</pattern><substitution>new</substitution></regex></r>"
    rules = {"urlfilter.regex.rules": "-refused\n+.", "urlnormalizer.regex.rules": renaming}
    nutch("sitemap", "db", "-sitemapUrls", "maps", flag, props=dict(FULL_SPEED) | rules)
    assert set(dumps.statuses(nutch, "db")) == {server.url(path) for path in ["/map", *added]}
