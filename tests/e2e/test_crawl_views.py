"""What `serve` shows of a crawl that has sitemaps, imports, held pages and copies on other sites."""

import json
import os
from concurrent.futures import ThreadPoolExecutor, as_completed

from pages import REFRESH, page, prose, with_home
from rig.scripted_server import Reply


def test_the_dashboard_and_cached_copies_follow_holds_sitemaps_and_imports(nutch, serve, cluster, tmp_path):
    pages = {f"/{n}": page(f"Page {n}", "ring " + prose(n, 40)) for n in range(110)}
    site = serve(with_home(pages))
    site.routes["/robots.txt"] = f"Sitemap: {site.url('/map.txt')}"
    site.routes["/map.txt"] = Reply(site.url("/1"), headers={"Content-Type": "text/plain"})
    nutch("crawl", "c", site.url(), props=REFRESH)
    site.routes |= dict.fromkeys(pages, page("Maintenance", "Back soon"))
    record = {"url": "http://old.test/", "body": '<html><a href="/next">on</a>'}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    nutch("import", "c/segments", "in.jsonl")
    nutch("crawl", "c", props=REFRESH)

    server = cluster.serve("c")
    view = server.admin("crawl")
    counts = {row["name"]: row["urls"] for row in view["statuses"]}
    names = ["held back as suspect", "sitemaps and feeds", "only linked from imports"]
    assert [counts.get(name) for name in names] == [110, 1, 1]
    assert "Page 7" in server.get("/cached/body", url=site.url("/7")).text


def test_a_copy_on_another_site_has_a_cached_page_too(nutch, serve, cluster):
    sites = [serve({"/": page("Same", "ring " + prose(1))}, address=f"127.0.7.{n}") for n in (1, 2)]
    nutch("crawl", "c", *(site.url() for site in sites), props=REFRESH)
    server = cluster.serve("c")
    assert server.search("ring")["total"] == 1
    assert [server.get("/cached/body", url=site.url()).status for site in sites] == [200, 200]


def import_ring(nutch, numbers):
    """Each page links to the first, and has its number for a title."""
    body = '<title>Page {}.</title><a href="/p0">first</a> <a href="/p{}">next</a>'
    records = [{"url": f"http://ring.test/p{n}", "body": body.format(n, n + 1)} for n in numbers]
    nutch("import", "c/segments", "-", stdin="\n".join(map(json.dumps, records)))
    nutch("crawl", "c", "-nofetch")


def test_views_follow_tables_that_are_replaced(nutch, cluster):
    import_ring(nutch, range(500, 1000))
    server = cluster.serve("c")
    for more in range(100, 500), None:
        assert "Page 990." in server.get("/cached/body", url="http://ring.test/p990").text
        assert "http://ring.test/p989" in server.get("/inlinks", url="http://ring.test/p990").text
        if more:
            import_ring(nutch, more)


def test_a_long_count_of_the_crawldb_holds_up_nothing_else(nutch, cluster, tmp_path):
    import_ring(nutch, range(3))
    server = cluster.serve("c")
    data = tmp_path / "c/crawldb/current/part-r-00000/data"
    data.unlink()
    os.mkfifo(data)  # Opening it waits for a writer.
    with ThreadPoolExecutor(6) as pool:
        answers = as_completed([pool.submit(server.admin, "crawl") for _ in range(6)], timeout=20)
        try:
            assert all("not been counted" in next(answers).result()["note"] for _ in range(5))
            assert server.get("/health").status == 200
        finally:
            server.kill()
