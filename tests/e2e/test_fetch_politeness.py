"""Politeness, as the server's log shows it."""

import threading
from email.utils import formatdate
from time import sleep, time

import pytest

from fetching import Crawl, fetch_once, gaps, links_to, write_pages
from rig.nginx import Site
from rig.nutch import FULL_SPEED
from rig.scripted_server import Reply

TICK = 0.002  # nginx logs whole milliseconds.


def test_by_default_each_host_gets_one_connection_and_a_second_of_rest(nutch, nginx, tmp_path):
    paths = write_pages(tmp_path / "site", 3, "User-agent: *\nDisallow: /1")
    sites = [Site(tmp_path / "site", f"127.0.2.{n}") for n in range(1, 21)]
    server = nginx(*sites)
    seeds = [site.url(path) for site in sites for path in paths]
    result = fetch_once(nutch, *seeds, props={"fetcher.server.delay": ""})

    assert result.statuses() == {url: "gone" if url.endswith("/1.html") else "success" for url in seeds}
    assert "20  forbidden by robots.txt" in result.report
    log = server.requests()
    for site in sites:
        requests = [request for request in log if request.address == site.address]
        assert requests[0].path == "/robots.txt"
        assert sorted(request.path for request in requests[1:]) == ["/0.html", "/2.html"]
        assert min(gaps(requests)) >= 1 - TICK
        assert len({request.connection for request in requests}) == 1
    assert max(r.start for r in log if r.path == "/robots.txt") < min(
        r.start for r in log if r.path == "/2.html"
    )
    assert {request.agent.split("/")[0] for request in log} == {"Nuthatch"}


def test_hosts_at_one_address_share_eight_requests_a_second(nutch, nginx, tmp_path):
    write_pages(tmp_path / "site", 1)
    site = Site(tmp_path / "site")
    server = nginx(site)
    seeds = [f"http://host{n}.localhost:{site.port}/0.html" for n in range(6)]
    fetch_once(nutch, *seeds, props={"fetcher.server.delay": 0.01})
    starts = [request.start for request in server.requests()]
    assert len(starts) == 12
    assert min(ninth - first for first, ninth in zip(starts, starts[8:], strict=False)) >= 1 - TICK


def test_one_host_under_three_spellings_and_two_ports_is_one_queue(nutch, serve):
    first, second = serve({"/robots.txt": "User-agent: *\nDisallow: /a"}), serve()
    first.default = second.default = Reply("<p>Page", delay=0.02)
    seeds = [
        f"http://bücher.localhost:{first.port}/a",
        f"http://xn--bcher-kva.localhost:{first.port}/b",
        f"http://b%C3%BCcher.localhost:{second.port}/a",
    ]
    fetch_once(nutch, *seeds, props={"fetcher.server.delay": 0.2})
    assert (first.paths(), second.paths()) == (["/robots.txt", "/b"], ["/robots.txt", "/a"])
    assert min(gaps(sorted(first.visits + second.visits, key=lambda visit: visit.start))) >= 0.2


def test_crawl_delay_holds_at_full_speed_and_across_processes(nutch, serve):
    server = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.4", "/": links_to("/a", "/b")})
    crawl = Crawl(nutch, server.url(), props=FULL_SPEED)
    crawl.round()
    crawl.round()
    assert sorted(server.paths()) == ["/", "/a", "/b", "/robots.txt", "/robots.txt"]
    assert min(gaps(server.visits)) >= 0.4


def test_a_slow_reply_earns_a_longer_rest(nutch, serve):
    server = serve({"/robots.txt": Reply(status=404, delay=0.5)})
    fetch_once(nutch, server.url(), props={"fetcher.server.delay": 0.05})
    assert gaps(server.visits)[0] >= 0.5


def test_a_connection_that_closes_unanswered_is_tried_again_only_after_the_rest(nutch, serve):
    server = serve({"/": lambda _: Reply("<p>Here") if len(server.visits) > 2 else None})
    result = fetch_once(nutch, server.url(), props={"fetcher.server.delay": 0.2})
    assert result.statuses() == {server.url(): "success"}
    assert server.paths() == ["/robots.txt", "/", "/"]
    assert min(gaps(server.visits)) >= 0.2


def test_a_short_retry_after_is_waited_for(nutch, serve):
    server = serve({"/": [Reply(status=429, headers={"Retry-After": "1"}), Reply("<p>Here")]})
    assert fetch_once(nutch, server.url()).statuses() == {server.url(): "success"}
    assert gaps(server.visits)[1] >= 1


@pytest.mark.parametrize(
    "retry_after", ["3600", formatdate(time() + 36000, usegmt=True)], ids=["seconds", "date"]
)
def test_a_long_retry_after_puts_the_host_off_for_later_processes_too(nutch, serve, retry_after):
    server = serve({"/robots.txt": ""})
    server.default = Reply(status=503, headers={"Retry-After": retry_after})
    crawl = Crawl(nutch, *(server.url(f"/{n}") for n in range(4)))
    assert list(crawl.round().statuses().values()) == ["retry"] * 4
    assert "4  put off, as its Retry-After is over" in crawl.round("-adddays", 2).report
    assert len(server.visits) == 2


@pytest.mark.parametrize(
    ("robots", "statuses"),
    [
        (Reply(b"\xef\xbb\xbfUser-agent: *\nDisallow: /"), ["gone", "gone"]),
        (Reply("User-agent: nuthatch\nDisallow: /a\n\nUser-agent: *\nDisallow: /"), ["gone", "success"]),
        (Reply("User-agent: *\nDisallow: /café"), ["success", "gone"]),
        (Reply("User-agent: *\nDisallow: /a\n" + "# filler\n" * 500_000), ["gone", "success"]),
        (Reply("User-agent: *\nCrawl-delay: 3600"), ["retry", "retry"]),
        (Reply(status=403), ["success", "success"]),
        (Reply(status=429), ["retry", "retry"]),
        (Reply(status=503), ["retry", "retry"]),
        (lambda _: None, ["retry", "retry"]),
        (Reply(status=301, headers={"Location": "/robots.txt"}), ["success", "success"]),
    ],
)
def test_robots_txt(nutch, serve, robots, statuses):
    server = serve({"/robots.txt": robots})
    server.default = "<p>Page"
    expected = dict(zip(["/a", "/caf%C3%A9"], statuses, strict=True))
    result = fetch_once(nutch, *map(server.url, expected))
    assert result.statuses() == {server.url(path): status for path, status in expected.items()}
    assert set(server.paths()) == {"/robots.txt"} | {path for path in expected if expected[path] == "success"}


def test_a_redirect_to_another_host_is_under_its_robots_txt_and_pace(nutch, serve):
    other = serve({"/robots.txt": Reply(status=302, headers={"Location": "/rules"})}, address="127.0.0.2")
    other.routes |= {"/rules": "User-agent: *\nDisallow: /closed", "/open": "<p>Open"}
    paths = ["/open", "/closed"]
    server = serve({path: Reply(status=301, headers={"Location": other.url(path)}) for path in paths})
    statuses = fetch_once(nutch, *map(server.url, paths), props={"fetcher.server.delay": 0.2}).statuses()
    assert [statuses[other.url(path)] for path in paths] == ["success", "gone"]
    assert other.paths() == ["/robots.txt", "/rules", "/open"]
    assert min(gaps(other.visits)) >= 0.2


def test_the_pace_can_be_lifted(nutch, serve):
    together = threading.Barrier(8, timeout=5)
    server = serve({"/robots.txt": ""})
    server.default = lambda _: Reply(f"<p>{together.wait()}")
    result = fetch_once(nutch, *(server.url(f"/{n}") for n in range(24)), props=FULL_SPEED)
    assert list(result.statuses().values()) == ["success"] * 24
    at_once = (sum(v.start <= visit.start < v.end for v in server.visits) for visit in server.visits)
    assert max(at_once) == 8


def test_a_killed_fetch_resumes_and_keeps_the_rest(nutch, serve):
    reached = threading.Event()

    def page(_):
        if len(server.visits) == 4:
            sleep(1)  # The last page may still be with a parser.
            reached.set()
            fetch.wait()
        return Reply("<p>Page")

    server = serve({"/robots.txt": Reply(status=404)})
    server.default = page
    urls = [server.url(f"/{n}") for n in range(4)]
    crawl = Crawl(nutch, *urls, props={"fetcher.server.delay": 0.3})
    crawl.generate()
    with crawl.start_fetch() as fetch:
        assert reached.wait(20)
        fetch.kill()
    result = crawl.fetch()

    assert result.statuses() == dict.fromkeys(urls, "success")
    assert [result.text(url) for url in urls] == ["Page"] * 4
    assert [server.paths().count(path) for path in server.paths()[1:4]] == [1, 1, 2]
    assert min(gaps(server.visits)) >= 0.25  # The killed request ends for the server a little after the kill.
    assert "already fetched" in nutch.fails("fetch", crawl.segment)
