"""With Nutch's settings, we crawl the golden site as Nutch 1.22 did, and can take over from it."""

import fcntl
import shutil

import pytest

from rig import dumps
from rig.nginx import Nginx, Site
from rig.paths import CACHE, GOLDEN

ORCHARD = "http://127.0.1.1:18180"
ODD_REPLIES = """
location = /old.html { return 301 /prices.html; }
location = /today.html { absolute_redirect off; return 302 /offer.html; }
location = /broken.html { return 500; }
"""
NUTCH_SETTINGS = {
    "http.agent.name": "testbot",
    "fetcher.server.delay": 0,
    "http.redirect.max": 0,
    "db.fetch.interval.default": 2592000,
    "db.fetch.schedule.class": "org.apache.nutch.crawl.DefaultFetchSchedule",
    "linkdb.ignore.internal.links": "false",
}
URL_FILTER = r"""
-(?i)\.(gif|jpg|png|ico|css|js)$
-[?*!@=]
+^http://127\.0\.1\.\d:18180/
"""

NUTCH_DATUMS = dumps.datums((GOLDEN / "dumps/readdb-dump.txt").read_text())
NUTCH_LINKS = dumps.links((GOLDEN / "dumps/readlinkdb-dump.txt").read_text())


@pytest.fixture
def site(tmp_path):
    """The pages and Nutch's files name the port, so two runs of these tests take turns at it."""
    orchard = Site(GOLDEN / "site/a", "127.0.1.1", ODD_REPLIES, port=18180)
    mill = Site(GOLDEN / "site/b", "127.0.1.2", port=18180)
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "golden-site.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with Nginx(tmp_path / "nginx", [orchard, mill]) as server:
            yield server


@pytest.fixture
def step(nutch, tmp_path):
    """Runs a command under a Nutch configuration directory."""
    conf = tmp_path / "conf"
    conf.mkdir()
    properties = (
        f"<property><name>{k}</name><value>{v}</value></property>" for k, v in NUTCH_SETTINGS.items()
    )
    (conf / "nutch-site.xml").write_text(f"<configuration>{''.join(properties)}</configuration>")
    (conf / "regex-urlfilter.txt").write_text(URL_FILTER)
    return lambda *args: nutch(*args, env={"NUTCH_CONF_DIR": str(conf)})


def run_rounds(step, crawl, count):
    for _ in range(count):
        step("generate", crawl / "crawldb", crawl / "segments")
        segment = max((crawl / "segments").iterdir())
        step("fetch", segment)
        step("parse", segment)
        step("updatedb", crawl / "crawldb", segment)


def assert_ends_as_nutch_did(nutch, step, crawl):
    step("invertlinks", crawl / "linkdb", "-dir", crawl / "segments")
    step("dedup", crawl / "crawldb")
    ours = dumps.datums(dumps.dump(nutch, "readdb", crawl / "crawldb"))
    # Two copies tie on score, so the one that happened to be fetched last is kept.
    one, two = f"{ORCHARD}/copy-one.html", f"{ORCHARD}/fruit/copy-two.html"
    if ours[two].status == "db_duplicate":
        ours[one], ours[two] = ours[two], ours[one]
    for field in ["status", "retries", "interval", "signature"]:
        assert column(ours, field) == column(NUTCH_DATUMS, field)
    assert column(ours, "score") == pytest.approx(column(NUTCH_DATUMS, "score"), rel=1e-6)
    assert dumps.links(dumps.dump(nutch, "readlinkdb", crawl / "linkdb")) == NUTCH_LINKS


def column(datums, field):
    return {url: getattr(datum, field) for url, datum in datums.items()}


def test_the_same_commands_give_the_same_crawl(nutch, step, site, tmp_path):
    crawl = tmp_path / "crawl"
    step("inject", crawl / "crawldb", GOLDEN / "seeds")
    run_rounds(step, crawl, 4)
    assert_ends_as_nutch_did(nutch, step, crawl)
    assert {request.agent.split("/")[0] for request in site.requests()} == {"testbot"}
    assert "/private/ledger.html" not in {request.path for request in site.requests()}


def test_nutchs_segments_give_nutchs_crawldb_and_linkdb(nutch, step, tmp_path):
    crawl = tmp_path / "crawl"
    shutil.copytree(GOLDEN / "crawl/segments", crawl / "segments")
    step("inject", crawl / "crawldb", GOLDEN / "seeds")
    for segment in sorted((crawl / "segments").iterdir()):
        step("updatedb", crawl / "crawldb", segment)
    assert_ends_as_nutch_did(nutch, step, crawl)


def test_the_index_holds_what_nutchs_did_less_the_noindex_page(nutch, tmp_path):
    crawl = GOLDEN / "crawl"
    nutch(
        "index", crawl / "crawldb", "-linkdb", crawl / "linkdb", "-dir", crawl / "segments", "-out", "index"
    )
    added = {line[4:] for line in (GOLDEN / "dumps/index-dummy.txt").read_text().splitlines() if "\t" in line}
    hits = nutch.search("index", "url:127.0.1.1 OR url:127.0.1.2", "-n", 100)["hits"]
    assert {hit["url"] for hit in hits} == added - {f"{ORCHARD}/noindex.html"}


@pytest.mark.parametrize("crawldb", ["crawl", "crawl-block", "crawl-3parts"])
def test_we_continue_the_crawl_that_nutch_began(nutch, step, site, tmp_path, crawldb):
    crawl = shutil.copytree(GOLDEN / "crawl", tmp_path / "crawl", ignore=shutil.ignore_patterns("crawldb"))
    shutil.copytree(GOLDEN / crawldb / "crawldb", crawl / "crawldb")
    cellar = f"{ORCHARD}/fruit/cider/cellar.html"
    assert NUTCH_DATUMS[cellar].status == "db_unfetched"

    step("crawl", crawl, f"{ORCHARD}/")

    after = dumps.statuses(nutch, crawl / "crawldb")
    assert after[cellar] == "db_fetched"
    assert after.keys() >= NUTCH_DATUMS.keys()
    assert nutch.search(crawl, "cellar")["hits"][0]["url"] == cellar
    assert nutch.search(crawl, "barrels")["hits"][0]["url"] == f"{ORCHARD}/fruit/cider/barrels.html"
