"""What `nutch crawl` does beside its fetching: committing the last round, and indexing."""

import os
import shutil
import signal
import threading
import time
from collections import Counter

import pytest

from crawling import found
from fetching import gaps, links_to
from rig.scripted_server import Reply

PACE = {"fetcher.server.delay": 0.05}
PAGES = 40


@pytest.fixture
def uneven(serve):
    """Seeds on a host that outlasts the others by seconds, so that its round rolls over."""
    pages = {f"/{n}": Reply(status=301, headers={"Location": f"/{n}/"}) for n in range(0, PAGES, 4)}
    large = serve(pages | {"/robots.txt": ""})
    large.default = lambda request: Reply(f"ring {request.path}")
    small = [serve({"/": f"small {n}"}, address=f"127.0.0.{n + 2}") for n in range(4)]
    return large, [large.url(f"/{n}") for n in range(PAGES)] + [server.url() for server in small]


def expected_pages():
    return sorted(f"{n}/" if n % 4 == 0 else str(n) for n in range(PAGES))


def start_with_stalled_update(nutch, seeds):
    """Returns the process, and the pipe on which its first updatedb waits."""
    (nutch.cwd / "seeds").write_text("\n".join(seeds))
    process = nutch.start("crawl", "c", "-s", "seeds", props=PACE)
    while not list(nutch.cwd.glob("c/segments/2*/.fetch-journal")):
        assert process.poll() is None
        time.sleep(0.01)
    # updatedb reads the crawldb's scope, which the fetcher does not.
    scope = nutch.cwd / "c/crawldb/scope"
    scope.rename(nutch.cwd / "scope")
    os.mkfifo(scope)
    return process, scope


def wait_for_pages(server, process):
    deadline = time.monotonic() + 30
    while len({path for path in server.paths() if path[-1].isdigit()}) < PAGES:
        assert process.poll() is None
        assert time.monotonic() < deadline, "nothing was fetched while the update stood still"
        time.sleep(0.02)


def test_fetching_goes_on_while_a_round_is_taken_in_and_a_kill_then_loses_nothing(nutch, uneven):
    large, seeds = uneven
    process, scope = start_with_stalled_update(nutch, seeds)
    with process:
        try:
            wait_for_pages(large, process)
            time.sleep(0.5)
        finally:
            process.send_signal(signal.SIGKILL)
    assert len(list(nutch.cwd.glob("c/segments/2*"))) == 2
    (nutch.cwd / "scope").rename(scope)
    nutch("crawl", "c", 0, props=PACE)
    assert {str(n) for n in range(PAGES) if n % 4} <= set(found(nutch, "ring"))
    assert {count for path, count in Counter(large.paths()).items() if path != "/robots.txt"} == {1}
    nutch("crawl", "c", props={"fetcher.server.delay": 0})
    assert found(nutch, "ring") == expected_pages()


def test_rounds_that_overlap_ask_for_each_page_once_and_keep_the_pace(nutch, uneven):
    large, seeds = uneven
    assert "Round 2" in nutch("crawl", "c", *seeds, props=PACE).stderr
    assert found(nutch, "ring") == expected_pages()
    assert set(Counter(large.paths()).values()) == {1}
    assert min(gaps(large.visits)) >= 0.05


def test_a_long_run_is_searchable_before_it_ends(nutch, serve):
    release = threading.Event()
    server = serve({"/": "ring first " + links_to("/last")})
    server.routes["/last"] = lambda _: release.wait(30) and Reply("ring last")
    props = PACE | {"crawl.index.interval": 0, "http.timeout": 60_000}
    with nutch.start("crawl", "c", server.url(), props=props) as process:
        try:
            deadline = time.monotonic() + 20
            while not (nutch.cwd / "c/.published").exists():
                assert time.monotonic() < deadline
                time.sleep(0.02)
            assert found(nutch, "ring") == [""]
        finally:
            release.set()
        assert process.wait(30) == 0
    assert found(nutch, "ring") == ["", "last"]
    assert not (nutch.cwd / "c/.indexed-crawldb").exists()


def test_a_refresh_that_was_killed_before_its_update_is_taken_in(nutch, serve):
    site = serve({"/": links_to("/a"), "/a": "ring"})
    nutch("crawl", "c", site.url(), props=PACE)
    site.routes |= {"/a": "ring " + links_to("/new"), "/new": "ring new"}
    shutil.copytree(nutch.cwd / "c/crawldb", nutch.cwd / "before")
    nutch("crawl", "c", "-refresh", "-rounds", 1, props=PACE)
    shutil.rmtree(nutch.cwd / "c/crawldb")
    (nutch.cwd / "before").rename(nutch.cwd / "c/crawldb")
    assert "Finishing" in nutch("crawl", "c", props=PACE).stderr
    assert "/new" in site.paths()
    assert "Finishing" not in nutch("crawl", "c", props=PACE).stderr
