"""Statuses, redirects, TLS, limits, and hosts that are slow, dead or private."""

import gzip
import re
import threading

import pytest

from fetching import Crawl, fetch_once, links_to, write_pages
from rig import dumps
from rig.nginx import Site, free_port
from rig.scripted_server import Reply, ScriptedServer, make_certificate


def moved(target, status=301, **headers):
    return Reply(status=status, headers={"Location": target, **headers})


def raw(reply):
    def write(request):
        request.wfile.write(reply)

    return write


def endless(content_type, piece, pause=0.0):
    def write(request):
        request.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode())
        while not request.server.stopping.wait(pause):
            request.wfile.write(piece)

    return write


def test_every_entry_ends_with_nutchs_status(nutch, serve):
    cases = {
        "/200": (Reply("<p>Page"), "success"),
        "/empty": (Reply(), "success"),
        "/hints": (raw(b"HTTP/1.1 103 Early\r\nLink: </a>\r\n\r\nHTTP/1.0 200 OK\r\n\r\n<p>Page"), "success"),
        "/301": (moved("/200"), "redir_perm"),
        "/308": (moved("/200", 308), "redir_perm"),
        "/302": (moved("/200", 302), "redir_temp"),
        "/307": (moved("/200", 307), "redir_temp"),
        "/nowhere": (Reply(status=302), "retry"),
        "/file": (moved("file:///absent"), "retry"),
        "/short": (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>Half"), "retry"),
        "/not-http": (raw(b"220 Hello\r\n"), "retry"),
        "/not-gzip": (Reply("<p>Plain", headers={"Content-Encoding": "gzip"}), "retry"),
    }
    cases |= {f"/{code}": (Reply(status=code), "gone") for code in [400, 401, 404, 410]}
    cases |= {f"/{code}": (Reply(status=code), "retry") for code in [304, 403, 429, 500, 503]}
    server = serve({path: script for path, (script, _) in cases.items()})
    result = fetch_once(nutch, *map(server.url, cases), props={"fetcher.max.exceptions.per.queue": -1})
    assert result.statuses() == {server.url(path): status for path, (_, status) in cases.items()}
    assert server.paths().count("/200") == 1
    assert f"HTTP 404: {server.url('/404')}" in result.report


def test_bodies_and_headers_are_read_as_a_browser_reads_them(nutch, serve):
    packed = gzip.compress(b"<p>Page")
    unframed = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n"
    pages = {
        "/unknown": Reply("<p>Page", headers={"Content-Encoding": "UTF-8"}),
        "/padded": Reply(packed + b"\r\n", headers={"Content-Encoding": "gzip"}),
        "/members": Reply(
            gzip.compress(b"<p>Pa") + gzip.compress(b"ge"), headers={"Content-Encoding": "gzip"}
        ),
        "/no-checksum": Reply(packed[:-8], headers={"Content-Encoding": "gzip"}),
        "/unframed": raw(unframed + packed),
        "/folded": raw(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html;\r\n\tcharset=utf-16le\r\n\r\n"
            + "<p>Page".encode("utf-16le")
        ),
    }
    faults = {
        "/half": raw(unframed + gzip.compress(b"<p>Page" * 100, 0)[:300]),
        "/long-header": Reply(headers={"Link": "x" * 200_000}),
    }
    server = serve(pages | faults)
    result = fetch_once(nutch, *map(server.url, server.routes))
    assert {path: result.text(server.url(path)) for path in pages} == dict.fromkeys(pages, "Page")
    assert [result.statuses()[server.url(path)] for path in faults] == ["retry", "retry"]
    marked = [path for path in pages if "http.content.truncated = true" in result.records[server.url(path)]]
    assert marked == ["/no-checksum"]
    assert server.visits[0].headers.get_all("Accept-Encoding") == ["deflate, gzip, br, zstd"]


def test_requests_are_spelt_as_servers_expect(nutch, serve):
    server = serve()
    targets = [f"http://127.0.0.1:{server.port}?a=1", "/a%E2%84%A2", "/s&amp;t/r", "  /b  ", "/{c}|", "/100%"]
    server.routes["/start"] = links_to(*targets)
    crawl = Crawl(
        nutch, server.url("/start"), props={"http.agent.name": "Bot", "http.agent.url": "about:bot"}
    )
    crawl.round()
    crawl.round()
    expected = {"/?a=1", "/a%E2%84%A2", "/s&t/r", "/b", "/%7Bc%7D%7C", "/100%25"}
    assert set(server.paths()) == expected | {"/robots.txt", "/start"}
    assert re.fullmatch(r"Bot/Nuthatch-[\d.]+ \(about:bot\)", server.visits[0].headers["User-Agent"])


def test_redirects_are_followed_in_the_round_and_end(nutch, serve):
    server = serve({"/loop": moved("/pool"), "/pool": moved("/loop"), "/self": moved("/self#top")})
    server.routes |= {"/": moved("/gzip", 302), "/caf%E9": "<p>End"}
    server.routes["/gzip"] = Reply("Not gzip", 301, {"Location": "/caf\xe9", "Content-Encoding": "gzip"})
    server.routes |= {f"/{n}": moved(f"/{n + 1}") for n in range(50)}
    result = fetch_once(nutch, *map(server.url, ["/", "/loop", "/self", "/0"]))
    assert result.text(server.url("/caf%E9")) == "End"
    assert "nutch.crawl.score = 1.0" in result.records[server.url("/caf%E9")]
    assert len(server.paths()) == len(set(server.paths()))
    assert server.url("/10") in result.statuses()
    assert server.url("/11") not in result.records
    assert "too many redirects (http.redirect.max)" in result.report


@pytest.mark.parametrize("kind", ["status", "meta"])
def test_only_a_seeds_redirect_widens_the_scope(nutch, serve, kind):
    stranger = serve(address="127.0.0.3")
    home = serve({"/": links_to("/away", "/page"), "/away": moved(stranger.url())}, address="127.0.0.2")
    refresh = f"<meta http-equiv=refresh content=\"0;url='{home.url()}'\">"
    seed = serve({"/": moved(home.url()) if kind == "status" else refresh})
    crawl = Crawl(nutch, seed.url())
    for _ in range(2 if kind == "status" else 3):
        result = crawl.round()
    assert {"/away", "/page"} <= set(home.paths())
    assert stranger.paths() == []
    assert re.search(r"outside the scope: 1\n +1  127\.0\.0\.3\n.*-scope", result.report)


def test_a_domain_scope_follows_a_redirect_to_www(nutch, serve):
    server = serve({"/": links_to("/old"), "/new": "<p>New"})
    target = f"http://www.example.localhost:{server.port}/new"
    server.routes["/old"] = moved(target)
    crawl = Crawl(nutch, f"http://example.localhost:{server.port}/", props={"crawl.scope": "domain"})
    crawl.round()
    assert crawl.round().text(target) == "New"


def test_a_private_host_that_is_no_seed_is_left_alone_until_it_is_named(nutch, serve):
    inside = serve({"/linked": "<p>Linked"}, address="127.0.0.2")
    by_name = f"http://inside.localhost:{serve().port}/"
    seed = serve({"/": links_to(inside.url("/linked"), by_name, "/hop")}, address="127.0.0.3")
    seed.routes["/hop"] = moved(inside.url("/redirected"))
    crawl = Crawl(nutch, seed.url(), props={"crawl.scope": "web"})
    crawl.round()
    report = crawl.round().report
    assert inside.paths() == []
    assert re.search(r"2  127\.0\.0\.2\n +1  inside\.localhost\n.*http\.filter\.ipaddress\.include", report)

    crawl.props["http.filter.ipaddress.include"] = "127.0.0.2/32"
    statuses = crawl.round("-adddays", 2).statuses()
    assert (statuses[inside.url("/linked")], statuses[by_name]) == ("success", "retry")


def test_robots_txt_cannot_redirect_to_a_private_host(nutch, serve):
    inside = serve(address="127.0.0.2")
    seed = serve({"/robots.txt": moved(inside.url())})
    assert fetch_once(nutch, seed.url()).statuses() == {seed.url(): "retry"}
    assert (seed.paths(), inside.paths()) == (["/robots.txt"], [])


def test_an_excluded_address_is_refused_even_for_a_seed(nutch, serve):
    server = serve()
    result = fetch_once(nutch, server.url(), props={"http.filter.ipaddress.exclude": "loopback"})
    assert "http.filter.ipaddress.exclude" in result.report
    assert server.paths() == []


def test_only_the_configured_proxy_is_used(nutch, serve):
    server, proxy = serve({"/": "<p>Direct"}), serve()
    proxy.routes[server.url()] = "<p>Proxied"
    props = {"http.proxy.host": proxy.address, "http.proxy.port": proxy.port}
    assert fetch_once(nutch, server.url(), props=props).text(server.url()) == "Proxied"
    crawl = Crawl(nutch, server.url())
    crawl.generate()
    nutch("fetch", crawl.segment, props=crawl.props, env={"http_proxy": proxy.url()})
    assert server.paths() == ["/robots.txt", "/"]


def test_tls_is_checked_and_brings_http2(nutch, nginx, tmp_path):
    certificate, key = make_certificate(tmp_path)
    paths = write_pages(tmp_path / "site", 3)
    (tmp_path / "site/2.html").write_text("<p>word" * 500_000)
    site = Site(tmp_path / "site", directives="gzip on;", tls=(certificate, key))
    server = nginx(site)
    urls = [f"https://site.localhost:{site.port}{path}" for path in paths]

    assert "the TLS certificate is not trusted" in fetch_once(nutch, *urls).report
    assert server.requests() == []

    misnamed = f"https://other.localhost:{site.port}/0.html"
    result = fetch_once(nutch, *urls, misnamed, props={"http.tls.ca.file": certificate})
    assert result.statuses() == dict.fromkeys(urls, "success") | {misnamed: "retry"}
    assert result.text(urls[2]).count("word") == 500_000
    log = server.requests()
    assert {(request.protocol, request.connection) for request in log} == {("HTTP/2.0", log[0].connection)}
    assert max(request.size for request in log) < 100_000

    extra = fetch_once(nutch, urls[0], props={"http.tls.ca.extra": certificate})
    assert extra.statuses() == {urls[0]: "success"}

    unchecked = fetch_once(nutch, urls[0], props={"http.tls.certificates.check": False})
    assert unchecked.statuses() == {urls[0]: "success"}


@pytest.mark.parametrize("code", [1, 13], ids=["PROTOCOL_ERROR", "HTTP_1_1_REQUIRED"])
def test_a_site_that_offers_http2_and_refuses_it_is_asked_in_http1(nutch, tmp_path, code):
    server = ScriptedServer({"/a": "<p>A", "/b": "<p>B"})
    certificate = server.use_tls(tmp_path, "h2", "http/1.1")
    refused = []

    class Handler(server.RequestHandlerClass):
        def handle(self):
            if self.connection.selected_alpn_protocol() != "h2":
                return super().handle()
            self.rfile.read(24)  # The client's preface, which an empty SETTINGS frame answers.
            self.wfile.write(bytes.fromhex("000000 04 00 00000000"))
            while head := self.rfile.read(9):
                self.rfile.read(int.from_bytes(head[:3]))
                if head[3] == 1:  # HEADERS gets RST_STREAM.
                    refused.append(head[5:])
                    self.wfile.write(bytes.fromhex("000004 03 00") + head[5:] + code.to_bytes(4))
            return None

    server.RequestHandlerClass = Handler
    with server:
        result = fetch_once(nutch, *map(server.url, server.routes), props={"http.tls.ca.file": certificate})
    assert (set(result.statuses().values()), len(refused), len(server.visits)) == ({"success"}, 1, 3)


@pytest.mark.parametrize("directive", ["keepalive_requests 2;", "keepalive_timeout 20ms;"])
def test_an_http2_connection_that_the_server_ends_costs_no_page(nutch, nginx, tmp_path, directive):
    paths = write_pages(tmp_path / "site", 4)
    site = Site(tmp_path / "site", directives=directive, tls=make_certificate(tmp_path))
    server = nginx(site)
    props = {"http.tls.ca.file": site.tls[0], "fetcher.server.delay": 0.05, "fetcher.address.max.rate": 100}
    assert set(fetch_once(nutch, *map(site.url, paths), props=props).statuses().values()) == {"success"}
    assert len(server.requests()) == 5


def test_a_proxys_refusal_is_named(nutch, serve):
    proxy = serve()  # It knows no CONNECT.
    props = {"http.proxy.host": proxy.address, "http.proxy.port": proxy.port}
    url = serve().url().replace("http:", "https:")
    assert "the proxy answered HTTP 501" in fetch_once(nutch, url, props=props).report


def test_slow_and_dead_hosts_cost_only_their_own_pages(nutch, serve):
    silent = serve({"/robots.txt": ""}, address="127.0.0.2")
    silent.default = Reply(delay=60)
    dripping = serve({"/": endless("text/html", b"x", 0.05)}, address="127.0.0.3")
    dead = f"http://127.0.0.4:{free_port('127.0.0.4')}/"
    good = serve()
    good.default = "<p>Page"
    bad_urls = [dead, dead + "more", dripping.url(), *(silent.url(f"/{n}") for n in range(20))]
    good_urls = [good.url(f"/{n}") for n in range(20)]
    props = {"http.timeout": 800, "http.time.limit": 1.5, "fetcher.max.exceptions.per.queue": 2}
    result = fetch_once(nutch, *bad_urls, *good_urls, props=props)

    assert result.statuses() == dict.fromkeys(bad_urls, "retry") | dict.fromkeys(good_urls, "success")
    assert good.visits[-1].end < silent.visits[-1].start
    assert len([visit for visit in silent.visits if visit.path != "/robots.txt"]) == 2
    for cause in ["robots.txt is unreachable: could not connect", "(http.timeout)", "(http.time.limit)"]:
        assert cause in result.report


def test_hundreds_of_hosts_are_asked_at_once(nutch, serve):
    count = 300
    together = threading.Barrier(count, timeout=8)
    server = serve({"/": lambda _: Reply(f"<p>{together.wait()}")})
    urls = [f"http://host{n}.localhost:{server.port}/" for n in range(count)]
    assert fetch_once(nutch, *urls).statuses() == dict.fromkeys(urls, "success")


def test_size_and_type_limits(nutch, serve):
    server = serve(
        {
            "/endless": endless("text/html", b"<p>word" * 1000),
            "/packed": Reply(gzip.compress(b"<p>word" * 3_000_000, 1), headers={"Content-Encoding": "gzip"}),
            "/exact": "x" * 70_000,
            "/film": endless("video/mp4", bytes(1000), 0.01),
            "/icon": Reply(b"\x89PNG", headers={"Content-Type": "image/png"}),
            "/mislabelled": Reply("<html><p>Page", headers={"Content-Type": "application/octet-stream"}),
        }
    )
    result = fetch_once(nutch, *map(server.url, server.routes), props={"http.content.limit": 70_000})
    for url in map(server.url, ["/endless", "/packed"]):
        assert result.text(url).count("word") == 10_000
        assert "http.content.truncated = true" in result.records[url]
    assert "2  at 70,000 bytes (http.content.limit)" in result.report
    assert result.text(server.url("/mislabelled")) == "Page"
    for path, media_type in [("/film", "video/mp4"), ("/icon", "image/png")]:
        assert f"no parser for {media_type}" in result.report
        assert "Content::" not in result.records[server.url(path)]


def test_a_time_limit_leaves_the_other_urls_due(nutch, serve):
    server = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 30"})
    crawl = Crawl(nutch, server.url(), props={"fetcher.timelimit.mins": 0.005})
    assert "1  out of time (fetcher.timelimit.mins)" in crawl.round().report
    crawl.generate()
    assert dumps.statuses(nutch, crawl.db) == {server.url(): "db_unfetched"}
