"""The flags of inject, generate, readdb, readseg and readlinkdb. Nothing is fetched."""

import csv
import json
import re
import socket

import pytest

from rig import dumps
from rig.paths import GOLDEN

CRAWLDB = GOLDEN / "crawl/crawldb"
GOLDEN_DATUMS = dumps.datums((GOLDEN / "dumps/readdb-dump.txt").read_text())


def inject(nutch, lines, *flags, props=None):
    (nutch.cwd / "seeds").write_text("\n".join(lines))
    nutch("inject", "db", "seeds", *flags, props=props)
    return dumps.datums(dumps.dump(nutch, "readdb", "db"))


def listed(nutch):
    """The URLs of each segment."""
    texts = (dumps.dump(nutch, "readseg", segment) for segment in sorted((nutch.cwd / "segments").iterdir()))
    return [set(re.findall(r"URL:: (\S+)", text)) for text in texts]


def dumped(nutch, *flags):
    nutch("readdb", CRAWLDB, "-dump", "out", *flags)
    return dumps.dump_text(nutch.cwd / "out")


def test_a_known_seed_changes_only_on_request(nutch):
    url = "http://a.test/"
    inject(nutch, [f"{url}\tnutch.score=2\tnutch.fetchInterval=600"])
    assert inject(nutch, [f"{url}\tnutch.score=5"])[url].score == 2
    assert inject(nutch, [f"{url}\tnutch.score=5"], "-update")[url].score == 5
    datum = inject(nutch, [url], "-overwrite")[url]
    assert (datum.score, datum.interval) == (1, 86400)


def test_generate_takes_the_best_within_its_limits(nutch):
    urls = [f"http://{host}.test/{n}" for host in "ab" for n in range(4)]
    inject(
        nutch,
        [f"{url}\tnutch.score={9 - n}" for n, url in enumerate(urls)],
        props={"mapreduce.job.reduces": 3},
    )
    nutch("generate", "db", "segments", "-topN", 3, "-maxNumSegments", 2, "-numFetchers", 2)
    nutch("generate", "db", "segments", props={"generate.max.count": 1})
    nutch("generate", "db", "segments", "-expr", "score < 4")
    assert listed(nutch) == [set(urls[:3]), set(urls[3:6]), {urls[0], urls[4]}, set(urls[6:])]


def test_generate_exits_with_1_when_nothing_is_due(nutch):
    inject(nutch, ["http://a.test/"])
    codes = [
        nutch("generate", "db", "segments", props={"generate.update.crawldb": True}, check=False).returncode
        for _ in range(2)
    ]
    assert (codes, listed(nutch)) == ([0, 1], [{"http://a.test/"}])


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        (["-status", "db_gone"], lambda _, datum: datum.status == "db_gone"),
        (["-retry", 1], lambda _, datum: datum.retries > 0),
        (["-regex", ".*/fruit/[a-z]+.html"], lambda url, _: re.fullmatch(".*/fruit/[a-z]+.html", url)),
        (["-expr", "score > 0.3"], lambda _, datum: datum.score > 0.3),
    ],
)
def test_a_dump_can_be_narrowed(nutch, flags, wanted):
    expected = {url: datum for url, datum in GOLDEN_DATUMS.items() if wanted(url, datum)}
    assert dumps.datums(dumped(nutch, *flags)) == expected != {}


def test_csv(nutch):
    rows = csv.DictReader(dumped(nutch, "-format", "csv").splitlines())
    assert {row["Url"]: float(row["Score"]) for row in rows} == {u: d.score for u, d in GOLDEN_DATUMS.items()}


def test_json(nutch):
    rows = map(json.loads, dumped(nutch, "-format", "json").splitlines())
    assert {row["url"]: row["statusName"] for row in rows} == {u: d.status for u, d in GOLDEN_DATUMS.items()}


def test_a_dump_in_crawldb_format_is_a_crawldbs_table(nutch):
    nutch("readdb", CRAWLDB, "-dump", "copy/current", "-format", "crawldb")
    assert dumps.datums(dumps.dump(nutch, "readdb", "copy")) == GOLDEN_DATUMS


def test_a_dump_overwrites_nothing(nutch):
    before = dumped(nutch)
    assert "out exists" in nutch.fails("readdb", CRAWLDB, "-dump", "out", "-format", "csv")
    assert dumps.dump_text(nutch.cwd / "out") == before


def test_top_n_and_stats_by_host(nutch):
    nutch("readdb", GOLDEN / "crawl-3parts/crawldb", "-topN", 3, "top")
    scores = [float(line.split("\t")[0]) for line in dumps.dump_text(nutch.cwd / "top").splitlines()]
    assert scores == sorted((datum.score for datum in GOLDEN_DATUMS.values()), reverse=True)[:3]
    assert (
        "status 7 (db_duplicate):\t1\n   127.0.1.1 :\t1\n"
        in nutch("readdb", CRAWLDB, "-stats", "-sort").stdout
    )


def test_recode_shows_a_page_in_its_own_charset(nutch):
    command = ["readseg", "-get", GOLDEN / "crawl/segments/20270102170413", "http://127.0.1.2:18180/gbk.html"]
    only_content = ["-noparsedata", "-noparsetext"]
    assert "苹果园" not in nutch(*command, *only_content).stdout
    assert "苹果园" in nutch(*command, *only_content, "-recode").stdout


def test_listen_follows_the_crawldb(nutch, tmp_path):
    def inject(*names):
        (tmp_path / "seeds").write_text("".join(f"http://a.test/{name}\n" for name in names))
        nutch("inject", "db", "seeds")

    def knows(name):
        with socket.create_connection(("127.0.0.1", port)) as client, client.makefile() as reply:
            client.sendall(f"http://a.test/{name}\n".encode())
            return "db_unfetched" in reply.read()

    inject(*range(500, 1000))
    with nutch.start("readdb", "db", "-listen", 0) as process:
        try:
            port = int(process.stderr.readline().split(":")[-1])
            inject(*range(500))
            assert (knows(999), knows(1), knows("late")) == (True, True, False)
            inject("late")
            assert knows("late")
        finally:
            process.kill()


def test_listen_answers_each_line(nutch):
    with nutch.start("readlinkdb", GOLDEN / "crawl/linkdb", "-listen", 0, "-keepClientCnxOpen") as process:
        try:
            port = int(process.stderr.readline().split(":")[-1])
            with socket.create_connection(("127.0.0.1", port)) as client, client.makefile() as reply:
                client.sendall(b"http://127.0.1.1:18180/broken.html\r\nhttp://none.test/\n")
                client.shutdown(socket.SHUT_WR)
                assert re.fullmatch(
                    r"fromUrl: .* anchor: A broken page.*\n\n - no link information.\n\n", reply.read()
                )
        finally:
            process.kill()
