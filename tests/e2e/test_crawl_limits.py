"""Limits, traps, slow hosts, and what is set for single hosts."""

import base64
import time
from collections import Counter

import pytest

from crawling import crawl, found, why
from fetching import gaps, links_to
from rig import dumps
from rig.scripted_server import Reply
from rig.seeded_web import seeded_web


def endless_tree(request):
    """Each page has three children: a page, a redirect to one, and a dead link."""
    path = request.path.rstrip("/") or "/n"
    if path.endswith(("x", "robots.txt")):
        return Reply(status=404)
    if path.endswith("r"):
        return Reply(status=301, headers={"Location": path + "t"})
    return Reply(f"ring {request.headers['Host']}{path} " + links_to(path + "a", path + "r", path + "x"))


def trees(serve, count):
    servers = [serve(address=f"127.0.0.{n + 1}") for n in range(count)]
    for server in servers:
        server.default = endless_tree
    return servers


def pages_by_host(nutch):
    return Counter(
        hit["url"].split("/")[2].split(":")[0] for hit in nutch.search("c", "ring", "-n", 1000)["hits"]
    )


def test_depth_holds_exactly_and_is_remembered(nutch, serve):
    [server] = trees(serve, 1)
    assert "Past the limit" in crawl(nutch, "c", server.url(), "-depth", 2)
    crawl(nutch, "c", "-refresh")
    assert found(nutch, "ring") == ["", "na", "nrt"]
    assert "-depth 2" in why(nutch, server.url("/naa"))["reason"]
    crawl(nutch, "c", "-depth", 3)
    assert len(found(nutch, "ring")) == 7


def test_page_limits_hold_exactly(nutch, serve, tmp_path):
    urls = [server.url() for server in trees(serve, 3)]
    (tmp_path / "c").mkdir()
    (tmp_path / "c/hosts.conf").write_text("[127.0.0.3]\nmax-pages = 4\n")
    crawl(nutch, "c", *urls, "-max-host-pages", 10)
    crawl(nutch, "c", "-refresh")
    assert pages_by_host(nutch) == {"127.0.0.1": 10, "127.0.0.2": 10, "127.0.0.3": 4}
    crawl(nutch, "c", "-max-host-pages", -1, "-max-pages", 37)
    assert pages_by_host(nutch).total() == 37


def moved(target, status=301):
    return Reply(status=status, headers={"Location": target})


@pytest.mark.parametrize("flag", ["-max-pages", "-max-host-pages"])
def test_a_sitemap_that_redirects_to_a_page_does_not_pass_a_limit(nutch, serve, flag):
    pages = {"/": "ring home " + links_to("/a"), "/a": "ring a", "/new": "<html>ring new"}
    server = serve(pages | {"/robots.txt": "Sitemap: /map.xml", "/map.xml": moved("/new")})
    crawl(nutch, "c", server.url(), flag, 2)
    assert found(nutch, "ring") == ["", "a"]
    crawl(nutch, "c", flag, 3)
    assert found(nutch, "ring") == ["", "a", "new"]


def test_a_redirect_does_not_pass_another_hosts_limit(nutch, serve):
    full = serve({"/": "ring home " + links_to("/a"), "/a": "ring a", "/b": "ring b"}, address="127.0.0.2")
    other = serve({"/": "ring other " + links_to("/out"), "/out": moved(full.url("/b"))})
    crawl(nutch, "c", full.url(), other.url(), "-max-host-pages", 2)
    assert pages_by_host(nutch) == {"127.0.0.1": 1, "127.0.0.2": 2}


def test_held_pages_that_redirect_do_not_pass_a_limit(nutch, serve):
    pages = {f"/{n}": f"ring page {n}" for n in range(109)}
    server = serve(pages | {"/": "ring " + links_to(*pages)})
    crawl(nutch, "c", server.url(), "-max-pages", 110)
    before = found(nutch, "ring")
    server.routes |= {path: moved(f"/login{path}", 302) for path in pages}
    server.routes |= {f"/login{path}": f"ring sign in for {path}" for path in pages}
    for _ in range(2):
        crawl(nutch, "c", "-refresh")
        assert found(nutch, "ring") == before


def test_a_page_that_moves_in_a_full_crawl_hands_on_its_place(nutch, serve):
    server = serve({"/": "ring " + links_to("/old"), "/old": "ring old", "/new": "ring new"})
    crawl(nutch, "c", server.url(), "-max-pages", 2)
    server.routes["/old"] = moved("/new")
    crawl(nutch, "c", "-refresh")
    assert found(nutch, "ring") == ["", "new"]


def test_endless_redirects_end_though_each_waits_for_a_round(nutch, serve):
    servers = [serve(address=f"127.0.0.{n + 1}") for n in range(2)]
    for server, other in zip(servers, reversed(servers), strict=True):
        server.routes["/robots.txt"] = ""
        server.default = lambda _, other=other: moved(other.url(f"/auth?state={time.time_ns()}"), 302)
    assert "too many redirects" in crawl(nutch, "c", servers[0].url(), "-max-host-pages", 5)
    assert sum(len(server.visits) for server in servers) == 13


def next_month(path):
    year, month = map(int, path.partition("=")[2].split("-"))
    return f"/events?month={year + month // 12}-{month % 12 + 1:02}"


TRAPS = {
    "calendar": ("/events?month=2026-12", next_month),
    "session": ("/shop", lambda _: f"/shop?PHPSESSID={time.time_ns():032x}"),
    "session of any name": ("/shop", lambda _: f"/shop?visit={time.time_ns()}"),
    "empty result pages": ("/find?page=1", lambda path: f"/find?page={int(path[11:]) + 1}"),
    "repeating path": ("/a/", lambda path: path + "a/"),
    "growing query": ("/list?x=1", lambda path: path + "&x=1"),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_by_itself(nutch, serve, trap):
    start, step = TRAPS[trap]
    server = serve({"/robots.txt": ""})
    server.default = lambda request: Reply(
        f"ring {request.path if trap == 'calendar' else ''}" + links_to(step(request.path))
    )
    crawl(nutch, "c", server.url(start.replace("2026", time.strftime("%Y"))), props={"parser.workers": 2})
    assert 2 <= len(server.visits) < 80


def test_redirects_to_ever_new_urls_do_not_multiply(nutch, serve):
    server = serve({"/robots.txt": ""})
    server.default = lambda _: Reply(status=302, headers={"Location": f"/auth?state={time.time_ns()}"})
    for _ in range(3):
        server.visits.clear()
        crawl(nutch, "c", server.url(), "-refresh")
        assert len(server.visits) == 12
    assert "http.redirect.max" in nutch("why", "c", server.url()).stdout
    assert "has no pages" in nutch("status", "c", "-check", check=False).stdout


def test_a_killed_round_is_not_finished_under_other_rules(nutch, serve):
    server = serve({"/": "ring " + links_to(*(f"/private/{n}" for n in range(200)))})
    server.default = Reply("ring", delay=0.05)
    with nutch.start("crawl", "c", server.url(), props={"fetcher.server.delay": 0}) as process:
        while len(server.visits) < 5 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    crawl(nutch, "c", "-exclude", "/private/*")
    assert len(server.visits) < 50
    assert found(nutch, "ring") == [""]


def test_pages_that_differ_only_in_where_they_lead_are_no_trap(nutch, serve):
    pages = {f"/gallery?page={n}": links_to(f"/photo?id={n}", f"/gallery?page={n + 1}") for n in range(20)}
    server = serve(pages)
    crawl(nutch, "c", server.url("/gallery?page=0"), props={"parser.workers": 1})
    assert "/photo?id=19" in server.paths()


def test_a_slow_host_does_not_hold_up_the_others(nutch, serve):
    slow = serve(
        {"/": links_to("/slow", "/next"), "/slow": Reply("ring slow", delay=9), "/next": "ring"},
        address="127.0.0.2",
    )
    quick = serve({f"/{n}": f"ring {n} " + links_to(f"/{n + 1}") for n in range(4)})
    crawl(
        nutch,
        "c",
        slow.url(),
        quick.url("/0"),
        props={"fetcher.server.delay": 0.05, "fetcher.threads.per.queue": 1},
    )
    [slow_visit] = [visit for visit in slow.visits if visit.path == "/slow"]
    assert quick.visits[-1].path == "/4"
    assert quick.visits[-1].start < slow_visit.end
    assert min(gaps(slow.visits)) >= 0.05
    assert found(nutch, "ring") == ["0", "1", "2", "3", "next", "slow"]


def write_hosts(nutch, text):
    (nutch.cwd / "c").mkdir(exist_ok=True)
    (nutch.cwd / "c/hosts.conf").write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())


def test_a_host_has_its_own_pace(nutch, serve):
    pages = {"/": links_to("/1", "/2", "/3")}
    quick, slow = serve(pages), serve(pages, address="127.0.0.2")
    write_hosts(nutch, f"# Ours.\n[{quick.address}]\nDelay = 0\n\n[{slow.url()}]\ndelay=0.6")
    nutch("crawl", "c", quick.url(), slow.url(), props={"fetcher.server.delay": 0.3})
    assert min(gaps(slow.visits)) >= 0.6
    assert min(gaps(quick.visits)) < 0.3


def test_credentials_go_to_their_origin_alone_and_into_no_file(nutch, serve):
    other_port, other_host = serve({"/": "ring port"}), serve({"/": "ring host"}, address="127.0.0.2")
    private = serve(
        {
            "/": Reply("ring " + links_to("/port", "/host"), headers={"Set-Cookie": "session=s3cret-new"}),
            "/port": Reply(status=302, headers={"Location": other_port.url()}),
            "/host": Reply(status=302, headers={"Location": other_host.url()}),
        }
    )
    write_hosts(
        nutch,
        f"[{private.url()}]\nuser = me\npassword = s3cret=pw\n"
        "cookie = a=s3cret\ncookie = b=2\nheader = X-Key: s3cret",
    )
    result = nutch("crawl", "c", private.url(), other_host.url("/seed"), props={"fetcher.server.delay": 0})
    basic = base64.b64encode(b"me:s3cret=pw").decode()
    sent = ["Authorization", "Cookie", "X-Key"]
    assert {tuple(visit.headers[name] for name in sent) for visit in private.visits} == {
        (f"Basic {basic}", "a=s3cret; b=2", "s3cret")
    }
    for server in other_port, other_host:
        assert "/" in server.paths()
        assert not any(visit.headers[name] for visit in server.visits for name in sent)

    written = result.stdout + result.stderr + nutch("why", "c", private.url()).stdout
    written += dumps.dump(nutch, "readdb", "c/crawldb")
    written += "".join(
        dumps.dump(nutch, "readseg", segment) for segment in (nutch.cwd / "c/segments").glob("2*")
    )
    assert "ring" in written
    assert "s3cret" not in written
    assert basic not in written


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[a.test]\npassword = s3cret", "[https://a.test]"),
        ("password = s3cret", "must come first"),
        ("[https://a.test]\ns3cret", "name = value"),
        ("[https://me:s3cret@a.test]", "one host"),
        ("[a.test]\ndelay = soon", "number"),
        ("[https://a.test]\nheader = s3cret", "Name: value"),
    ],
)
def test_a_fault_in_the_hosts_file_is_named_but_not_quoted(nutch, serve, text, words):
    write_hosts(nutch, text)
    message = nutch.fails("crawl", "c", serve().url())
    assert f"hosts.conf:{text.count(chr(10)) + 1}: " in message
    assert words in message
    assert "s3cret" not in message


def test_a_proxy_gets_its_own_password_and_spares_listed_hosts(nutch, serve):
    behind, direct = serve(), serve({"/": "ring direct"}, address="127.0.0.2")
    proxy = serve({behind.url(): "ring proxied"})
    props = {
        "http.proxy.host": proxy.address,
        "http.proxy.port": proxy.port,
        "http.proxy.username": "me",
        "http.proxy.password": "pw",
        "http.proxy.exception.list": "*.0.2",
    }
    crawl(nutch, "c", behind.url(), direct.url(), props=props)
    assert nutch.search("c", "ring")["total"] == 2
    assert {visit.headers["Proxy-Authorization"] for visit in proxy.visits} == {"Basic bWU6cHc="}
    assert {visit.headers["Proxy-Authorization"] for visit in direct.visits} == {None}
    assert behind.visits == []


def test_a_troublesome_web_is_crawled_whole_with_no_violation(nutch, tmp_path):
    with seeded_web(tmp_path / "web", hosts=200, pages=9) as web:
        nutch("crawl", "c", *web.seeds, props={"http.timeout": 5000})
        log = web.requests_by_host()
    assert web.violations(log) == []
    counts = {(web.kinds[host], len(requests)) for host, requests in log.items()}
    assert {count for kind, count in counts if kind == "healthy"} == {10}
    assert {count for kind, count in counts if kind in ("slow", "delaying", "sharing")} == {3}


def test_a_chain_of_redirects_that_waits_for_rounds_is_followed_again(nutch, serve):
    def moved(to):
        return Reply(status=302, headers={"Location": to})

    far = serve({"/middle": moved("/old"), "/old": "ring old", "/new": "ring new"}, address="127.0.0.3")
    seed = serve({"/": moved(far.url("/middle"))}, address="127.0.0.2")
    crawl(nutch, "c", seed.url(), "-max-host-pages", 100)
    far.routes |= {"/middle": moved("/new"), "/old": Reply(status=404)}
    crawl(nutch, "c", "-refresh")
    assert [hit["url"] for hit in nutch.search("c", "ring")["hits"]] == [far.url("/new")]
