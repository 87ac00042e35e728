"""`nutch crawl`: the whole cycle, run once, run again, and killed."""

import time

import pytest

from crawling import crawl, found
from fetching import links_to
from rig import dumps
from rig.nutch import FULL_SPEED
from rig.scripted_server import Reply


def chain(length):
    return {f"/{n}": f"<title>Page {n}</title>ring {links_to(f'/{n + 1}')}" for n in range(length)}


def test_from_a_url_to_ranked_pages(nutch, serve):
    server = serve(
        {
            "/": '<title>Home</title><a href="/vacuum">tidying up</a>'
            + links_to("/gone", "/no", "http://else.test/"),
            "/vacuum": "<title>VACUUM</title><p>It can <b>free</b>ze old rows.",
            "/robots.txt": "User-agent: *\nDisallow: /no",
        }
    )
    report = crawl(nutch, "c", server.url())
    for words in "Fetched: 2", "HTTP 404", "robots.txt", "else.test", "-scope":
        assert words in report
    [hit] = nutch.search("c", "vacuum freeze")["hits"]
    assert (hit["url"], hit["title"]) == (server.url("/vacuum"), "VACUUM")
    assert "It can freeze old rows." in hit["snippet"]
    assert found(nutch, "anchor:tidying") == ["vacuum"]
    assert sorted(server.paths()) == ["/", "/gone", "/robots.txt", "/vacuum"]


def test_a_second_run_looks_at_the_seeds_and_fetches_only_what_is_new(nutch, serve):
    server = serve({"/": links_to("/old"), "/old": "ring one", "/new": "ring two"})
    crawl(nutch, "c", server.url())
    server.visits.clear()
    server.routes["/"] = links_to("/old", "/new")
    assert "Indexed 2 documents; 1 unchanged" in crawl(nutch, "c")
    assert server.paths() == ["/robots.txt", "/", "/new"]
    assert found(nutch, "ring") == ["new", "old"]


def test_a_refresh_follows_changes_and_keeps_pages_through_an_outage(nutch, serve):
    pages = {
        "/changed": "ring before",
        "/gone": "ring a",
        "/down": "ring b",
        "/hidden": "ring c",
        "/moved": "ring d",
    }
    copies = {"/copy": "ring twin", "/copy-too": "ring twin"}
    server = serve({"/": links_to(*pages, *copies)} | pages | copies)
    always_due = {"db.fetch.interval.default": 0, "db.fetch.schedule.adaptive.min_interval": 0}
    crawl(nutch, "c", server.url(), props=always_due)
    [kept] = found(nutch, "twin")
    server.routes |= {
        "/changed": "ring after",
        "/gone": Reply(status=410),
        "/down": Reply(status=500),
        "/hidden": '<meta name=robots content="noindex">ring c',
        "/moved": Reply(status=301, headers={"Location": "/changed"}),
        f"/{kept}": Reply(status=404),
    }
    crawl(nutch, "c", props=always_due)
    [other] = {"copy", "copy-too"} - {kept}
    assert found(nutch, "ring") == ["changed", other, "down"]
    assert (found(nutch, "before"), found(nutch, "after")) == ([], ["changed"])
    nutch("index", "c/crawldb", *sorted((nutch.cwd / "c/segments").iterdir())[:2])
    assert found(nutch, "ring") == ["changed", other, "down"]


@pytest.mark.parametrize("requests", [3, 4, 7])
def test_a_killed_crawl_resumes(nutch, serve, requests):
    server = serve(chain(8))
    with nutch.start("crawl", "c", server.url("/0"), props=FULL_SPEED) as process:
        while len(server.visits) < requests and process.poll() is None:
            time.sleep(0.001)
        process.kill()
    crawl(nutch, "c")
    assert found(nutch, "ring") == [str(n) for n in range(8)]
    assert len([path for path in server.paths() if path not in ("/0", "/robots.txt")]) <= 9


def test_it_finishes_what_single_steps_began(nutch, serve, tmp_path):
    server = serve(chain(3))
    (tmp_path / "seeds").write_text(server.url("/0"))
    nutch("inject", "c/crawldb", "seeds")
    nutch("generate", "c/crawldb", "c/segments")
    nutch("fetch", max((tmp_path / "c/segments").iterdir()), props=FULL_SPEED)
    crawl(nutch, "c", 0)
    assert dumps.statuses(nutch, "c/crawldb") == {
        server.url("/0"): "db_fetched",
        server.url("/1"): "db_unfetched",
    }
    assert server.paths() == ["/robots.txt", "/0"]


def test_the_form_of_bin_crawl(nutch, serve, tmp_path):
    server = serve(chain(6))
    (tmp_path / "urls").mkdir()
    (tmp_path / "urls/seed.txt").write_text(server.url("/0"))
    crawl(nutch, "-i", "-s", "urls", "--num-threads", 4, "--num-tasks", 2, "--size-fetchlist", 10, "c", 2)
    assert found(nutch, "ring") == ["0", "1"]
    (tmp_path / ".STOP").touch()
    assert "Crawled 0 rounds" in crawl(nutch, "c", -1)
    (tmp_path / ".STOP").unlink()
    crawl(nutch, "c", -1)
    assert len(found(nutch, "ring")) == 6


def test_with_wait_it_indexes_and_goes_on_until_stopped(nutch, serve, tmp_path):
    server = serve({"/": "ring"})
    with nutch.start("crawl", "c", server.url(), "--wait", "0.2s", props=FULL_SPEED) as process:
        while server.paths().count("/") < 2 and process.poll() is None:
            time.sleep(0.01)
        try:
            assert found(nutch, "ring") == [""]
            assert "c" in nutch.fails("crawl", "c")
        finally:
            (tmp_path / ".STOP").touch()
            process.communicate()
    assert process.returncode == 0


def test_globs_and_scope_narrow_a_crawl_and_are_remembered(nutch, serve):
    server = serve({"/docs/": links_to("a.html", "old/b.html", "c.txt", "/blog/d.html")})
    server.default = lambda request: Reply(f"ring {request.path}")
    crawl(nutch, "c", server.url("/docs/"), "-scope", "prefix", "-include", "*.html", "-exclude", "*/old/*")
    crawl(nutch, "c")
    assert found(nutch, "ring") == ["docs/a.html"]
    crawl(nutch, "c", "-exclude", "*/a.html", "-exclude", "*/old/*")
    crawl(nutch, "c")
    assert found(nutch, "ring") == []


def test_an_unreachable_host_costs_only_its_own_pages(nutch, serve):
    server = serve({"/": "ring"})
    with serve(address="127.0.0.2") as closed:
        dead = closed.url()
    assert dead in crawl(nutch, "c", server.url(), dead)
    assert found(nutch, "ring") == [""]
    assert dumps.datums(dumps.dump(nutch, "readdb", "c/crawldb"))[dead].retries == 1


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["c", "docs.example.test"], "http://"),
        (["http://a.test/"], "CRAWL_DIR"),
        (["c"], "no crawl at c; to begin one"),
    ],
)
def test_a_mistake_leaves_nothing_behind(nutch, tmp_path, args, message):
    assert message in nutch.fails("crawl", *args)
    assert list(tmp_path.iterdir()) == []


def test_links_inherit_the_seed_metadata_that_urlmeta_names(nutch, serve, tmp_path):
    server = serve(chain(3))
    (tmp_path / "seeds").write_text(server.url("/0") + "\tshelf=birds\tnote=mine")
    crawl(nutch, "c", "-s", "seeds", props={"urlmeta.tags": "shelf"})
    assert found(nutch, "shelf:birds") == ["0", "1", "2"]
    assert "mine" not in nutch("readdb", "c/crawldb", "-url", server.url("/1")).stdout
