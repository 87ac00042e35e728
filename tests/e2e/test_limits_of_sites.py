"""Replies, pages and sitemaps past the limits in docs/limits.md cost only what lies past them."""

import itertools
import re

import pytest

from capped import Capped
from fetching import fetch_once
from rig import dumps, warcs
from rig.scripted_server import Reply


@pytest.fixture
def nutch(tmp_path):
    return Capped(tmp_path)


def numbered(template, count):
    return "".join(template.format(number) for number in range(count))


def endless(start, piece):
    def write(request):
        for data in itertools.chain([start], itertools.repeat(piece * 1000)):
            request.wfile.write(data)

    return write


def test_replies_with_no_end(nutch, serve):
    status = b"HTTP/1.1 200 OK\r\n"
    bad = {
        "/lines": endless(status, b"A: b\r\n"),
        "/hints": endless(b"", b"HTTP/1.1 103 Early\r\n\r\n"),
        "/line": endless(status + b"A: ", b"b"),
    }
    within = Reply("<p>Page", headers={f"h{n}": "x" for n in range(990)})
    robots = endless(status + b"\r\nUser-agent: *\nDisallow: /no\n", b"# filler\n")
    server = serve(bad | {"/within": within, "/no": "<p>Page"})
    urls = list(map(server.url, server.routes))
    server.routes["/robots.txt"] = robots
    result = fetch_once(nutch, *urls)
    assert [result.statuses()[url] for url in urls] == ["retry"] * 3 + ["success", "gone"]
    assert "2  the reply has over 1,000 header lines" in result.report
    assert "1  a header line is over 100 KiB" in result.report


@pytest.mark.parametrize(("redirects", "status"), [(5, "gone"), (6, "success")])
def test_redirects_of_robots_txt(nutch, serve, redirects, status):
    hops = ["/robots.txt", *(f"/{n}" for n in range(redirects))]
    server = serve({hop: Reply(status=301, headers={"Location": to}) for hop, to in itertools.pairwise(hops)})
    server.routes |= {hops[-1]: "User-agent: *\nDisallow: /", "/": "<p>Page"}
    assert fetch_once(nutch, server.url()).statuses() == {server.url(): status}


def test_many_robots_rules_for_many_urls(nutch, tmp_path):
    (tmp_path / "robots").write_text("User-agent: *\n" + numbered("Disallow: /{}/x\n", 50_000))
    answers = nutch("robotsparser", "robots", "-", stdin=numbered("/{}/x\n", 150_000)).stdout
    assert answers.count("not allowed") == 50_000


def parsed(nutch, body, media_type="text/html", props=None):
    """What importing the page reports, and the dump of its parse."""
    record = warcs.response("http://a.test/", body.encode(), headers={"Content-Type": media_type})
    (nutch.cwd / "in.warc").write_bytes(record)
    report = nutch("import", "segments", "in.warc", props=props).stdout
    [segment] = nutch.cwd.glob("segments/[0-9]*")
    return report, nutch("readseg", "-get", segment, "http://a.test/", "-nocontent", "-noparse").stdout


def test_parts_of_a_page(nutch):
    page = [
        f"<title>{'t' * 100_000}</title>",
        numbered("<meta name=m{0} content=meta{0}>", 100_000),
        "<meta name=robots content=noarchive>",
        f"<a href=/anchor>{'a' * 100_000}</a>",
        f"<a href='/long{' ' * (16 << 10)}'></a><a href='/short{' ' * 16_000}'></a>",
        f"<a {numbered('a{} ', 255)} href=/last {numbered('b{} ', 200_000)}></a>",
        f"<a {numbered('a{} ', 256)} href=/late></a>",
        f"<p class=v>{'v' * 100_000}</p>",
        numbered("<p class=v>value{}</p>", 1000),
        "<div>" * 100_000 + "end",
    ]
    _, dump = parsed(nutch, "".join(page), props={"parser.field.own": ".v"})
    data, text = dump.split("ParseText::")
    assert re.findall(r"Title: (.*)", data) == ["t" * 4096]
    links = re.findall(r"toUrl: http://a.test/(\w+) anchor: (\w*)", data)
    assert links == [("anchor", "a" * 1000), ("short", ""), ("last", "")]
    assert sorted(map(int, re.findall(r"= ?meta(\d+)", data))) == list(range(5000))
    assert "caching.forbidden" in data
    assert re.findall(r"own ?= ?(\w+)", data) == ["v" * (16 << 10), *(f"value{n}" for n in range(99))]
    assert text.split()[-2:] == ["value999", "end"]


@pytest.mark.parametrize(
    ("start", "entry", "count", "media_type", "message"),
    [
        ("", "<a href=/{}>", 250_001, "text/html", "all past a page's first 250000"),
        ("<urlset>", "<url>http://a.test/{}</url>", 250_001, "text/xml", "it has over 250000 entries"),
        ("<urlset><url>http://a.test/0</url>", "<a>" * 10**7, 1, "text/xml", "over 1,000 elements deep"),
    ],
    ids=["links", "entries", "depth"],
)
def test_the_first_links_are_kept(tmp_path, start, entry, count, media_type, message):
    report, dump = parsed(Capped(tmp_path, 400), start + numbered(entry, count), media_type)
    assert message in report
    assert dump.count("toUrl: ") == min(count, 250_000)


def test_inlinks(nutch):
    pages = numbered(f'{{{{"url": "http://a.test/{{}}", "html": "<a href=/>{"é" * 101}</a>"}}}}\n', 30)
    nutch("import", "segments", "-", stdin=pages)
    nutch("invertlinks", "linkdb", "-dir", "segments", props={"linkdb.max.inlinks": 20})
    assert re.findall(r"anchor: (\w*)", dumps.dump(nutch, "readlinkdb", "linkdb")) == ["é" * 100] * 20

    def score(db, most):
        nutch("updatedb", db, "-dir", "segments", props={"db.update.max.inlinks": most})
        return dumps.datums(dumps.dump(nutch, "readdb", db))["http://a.test/"].score

    assert score("all", 30) == pytest.approx(3 * score("some", 10)) != 0


def test_a_fetch_list_longer_than_memory_holds(nutch, serve, tmp_path):
    server = serve({"/robots.txt": Reply("User-agent: *\nDisallow: /no", delay=0.5), "/": "<p>Page"})
    (tmp_path / "seeds").write_text(numbered(server.url("/no{}\n"), 251_000) + server.url())
    nutch.megabytes = 400
    nutch("inject", "db", "seeds")
    nutch("generate", "db", "segments")
    report = nutch("fetch", *tmp_path.glob("segments/[0-9]*"), props={"fetcher.server.delay": 0}).stdout
    assert "251,000  forbidden by robots.txt" in report
    assert server.paths() == ["/robots.txt", "/"]
