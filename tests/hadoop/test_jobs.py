"""Each job over a crawl gives the same records through the bridge as on the embedded runner."""

import re
import shutil

import pytest

from rig import dumps
from rig.dumps import without_times
from rig.nutch import FULL_SPEED
from rig.paths import GOLDEN

# Several reducers, and inputs cut into several map tasks.
SPREAD = {"mapreduce.job.reduces": 3, "mapreduce.input.fileinputformat.split.maxsize": 4 << 20}
INTERNAL_LINKS = {
    f"link.ignore.{name}": False for name in ("internal.host", "internal.domain", "limit.domain")
}


class Both:
    """Runs a command here and on HDFS. In its words, @ stands for the place of a copy of the golden crawl."""

    def __init__(self, nutch, hdfs):
        self.nutch = nutch
        self.hdfs = hdfs
        self.places = [
            str(shutil.copytree(GOLDEN / "crawl", nutch.cwd / "crawl")),
            hdfs.put(GOLDEN / "crawl", "crawl"),
        ]

    def __call__(self, *words, props=None, jobs=1):
        here, there = (
            self.nutch(*(str(word).replace("@", place) for word in words), props=SPREAD | (props or {}))
            for place in self.places
        )
        assert len(re.findall(r": job_local\d+", there.stderr)) >= jobs, there.stderr
        assert without_times(here.stdout.replace(self.places[0], "")) == without_times(
            there.stdout.replace(self.places[1], "")
        )
        return there

    def same(self, command, path):
        here, there = (dumps.dump(self.nutch, command, f"{place}/{path}") for place in self.places)
        assert len(here) > 100
        assert without_times(here) == without_times(there)

    def same_text(self, path):
        here = dumps.dump_text(self.nutch.cwd / "crawl" / path)
        assert here
        assert without_times(here) == without_times(
            dumps.dump_text(self.hdfs.get(f"crawl/{path}", self.nutch.cwd / path))
        )


@pytest.fixture
def both(nutch, hdfs):
    return Both(nutch, hdfs)


def test_crawldb_jobs(both, tmp_path):
    (tmp_path / "seeds 12:00.txt").write_text(
        "".join(f"http://host{n % 7}.test/{n}\n" for n in range(500)) + "ftp:x\n"
    )
    (tmp_path / "rules.txt").write_text("-/13$\n+.\n")
    rules = {"urlfilter.regex.file": "rules.txt"}
    results = [
        both.nutch("inject", f"{place}/db", "seeds 12:00.txt", props=SPREAD | rules, check=False)
        for place in both.places
    ]
    assert (
        results[0].stdout
        == results[1].stdout
        == "Seeds: 499 new, 0 already known, 1 filtered out, 1 malformed\n"
    )
    assert "\nseeds 12:00.txt:501: " in results[1].stderr

    both("updatedb", "@/db", "-dir", "@/segments")
    both("dedup", "@/db")
    both("mergedb", "@/merged", "@/db", "@/crawldb")
    both.same("readdb", "merged")
    assert both.hdfs.names("crawl/db/current") == [f"part-r-0000{n}" for n in range(3)]
    assert both.hdfs.names("crawl/db") == sorted(path.name for path in (tmp_path / "crawl/db").iterdir())


def test_a_local_crawldb_keeps_its_limits_in_a_job(nutch, hdfs, serve, tmp_path):
    site = serve({"/": "<a href=/a>a</a> <a href=/b>b</a>", "/a": "a", "/b": "b"})
    nutch("crawl", "local", site.url(), "-max-pages", 2, "-rounds", 1, props=FULL_SPEED)
    assert "Generated: 1 " in nutch("generate", "local/crawldb", hdfs / "segments").stdout
    assert "on HDFS" in nutch.fails("generate", "local/crawldb", hdfs / "segments", "-hostdb", "hosts")


def test_link_jobs(both):
    both("invertlinks", "@/links", "-dir", "@/segments")
    both("mergelinkdb", "@/merged", "@/links", "@/linkdb")
    both.same("readlinkdb", "merged")
    both("webgraph", "-webgraphdb", "@/graph", "-segmentDir", "@/segments", props=INTERNAL_LINKS, jobs=2)
    both(
        "linkrank",
        "-webgraphdb",
        "@/graph",
        props=INTERNAL_LINKS | {"link.analyze.num.iterations": 1},
        jobs=5,
    )
    both("scoreupdater", "-crawldb", "@/crawldb", "-webgraphdb", "@/graph")
    both.same("readdb", "crawldb")
    both("nodedumper", "-webgraphdb", "@/graph", "-inlinks", "-output", "@/nodes")
    both.same_text("nodes")


def test_host_and_segment_jobs(both):
    both("updatehostdb", "-hostdb", "@/hostdb", "-crawldb", "@/crawldb")
    both("readhostdb", "@/hostdb", "@/hosts", jobs=0)
    both.same_text("hosts")
    both("domainstats", "@/crawldb", "@/stats", "host", 2)
    both.same_text("stats")

    both("mergesegs", "@/one", "-dir", "@/segments")
    here = dumps.dump(both.nutch, "readseg", next((both.nutch.cwd / "crawl/one").iterdir()))
    (name,) = both.hdfs.names("crawl/one")
    assert without_times(here) == without_times(
        dumps.dump(both.nutch, "readseg", both.hdfs / f"crawl/one/{name}")
    )


def test_readers_need_no_java(both, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", "/nowhere")
    url = next(iter(dumps.statuses(both.nutch, "crawl/crawldb")))
    both("readdb", "@/crawldb", "-stats", jobs=0)
    assert "Status: " in both("readdb", "@/crawldb", "-url", url, jobs=0).stdout
    both("readseg", "-list", "-dir", "@/segments", jobs=0)
    both("readseg", "-get", "@/segments/20270102170347", url, jobs=0)
    both("why", "@", url, jobs=0)
    assert "no Java here" in both.nutch.fails("dedup", both.hdfs / "crawl/crawldb")


def test_a_failed_task_names_its_cause_and_changes_nothing(both):
    part = "crawl/segments/20270102170413/crawl_parse/part-r-00000"
    both.hdfs.write(part, both.hdfs.read(part)[:-20])
    before = both.hdfs.entries("crawl/crawldb")
    error = both.nutch.fails("updatedb", both.hdfs / "crawl/crawldb", "-dir", both.hdfs / "crawl/segments")
    assert f"updatedb failed: {both.hdfs / part} is damaged at byte" in error
    assert both.hdfs.entries("crawl/crawldb") == before
