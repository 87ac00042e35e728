"""Indexes that jobs build on HDFS, beside those that the same commands build on a local disk."""

import json
import shutil
import sys

import pytest

from pages import REFRESH, page, paths_found, prose, with_home
from records import assert_manifest_lists_its_files
from rig.cluster import wait_until
from rig.engines import ScriptedEngine
from rig.scripted_server import Reply

QUERIES = ["ring", "w7 OR w8 OR w9", "changed", "title:p3", "*:*"]


def index(nutch, crawl, *flags, **options):
    sources = [f"{crawl}/crawldb", "-linkdb", f"{crawl}/linkdb", "-dir", f"{crawl}/segments"]
    return nutch("index", *sources, *flags, **options)


def answers(nutch, directory):
    found = nutch.search_batch(directory, QUERIES, "-n", 2000)
    assert found[0]["total"] > 0
    return [(answer["total"], answer["hits"]) for answer in found]


def fetched(nutch, hdfs, path):
    """A local copy of an index, checked against its own manifest and checksums."""
    copy = nutch.cwd / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    assert_manifest_lists_its_files(hdfs.get(path, copy))
    nutch("shards", copy, "-verify")
    return copy


def upload_crawl(nutch, hdfs):
    for name in "crawldb", "linkdb", "segments":
        hdfs.remove(f"c/{name}")
        hdfs.put(nutch.cwd / "c" / name, f"c/{name}")


@pytest.fixture
def site(nutch, serve, hdfs):
    """Crawled into c, here and on HDFS. Only the local crawl has an index."""
    routes = {f"/p{n}": page(f"p{n}", "ring " + prose(n)) for n in range(24)}
    routes["/p1?copy"] = routes["/p1"]
    routes["/print"] = page("Print", f"ring {prose(2)} printed", '<link rel="canonical" href="/p2">')
    server = serve(with_home(routes))
    nutch("crawl", "c", server.url(), props=REFRESH)
    upload_crawl(nutch, hdfs)
    return server


def test_a_crawl_is_indexed_updated_and_divided_as_on_a_local_disk(nutch, hdfs, site, tmp_path):
    def both(*flags):
        props = {"index.batch.mb": 0.004, "index.merge.max.mb": 0.025}  # Several segments of several batches.
        said = index(nutch, hdfs / "c", *flags, props=props).stdout
        assert said == index(nutch, "c", "-out", "local", *flags, props=props).stdout
        assert answers(nutch, fetched(nutch, hdfs, "c/index")) == answers(nutch, "local")
        return said

    assert "25 documents in 2 shards, and hides 2 duplicates" in both("-shards", 2)
    before = hdfs.entries("c/index/shard-0")
    site.routes |= {"/p1": Reply("", 410), "/p3": page("p3", "ring changed")}
    nutch("crawl", "c", props=REFRESH)
    upload_crawl(nutch, hdfs)
    assert "Indexed 1 document; 25 unchanged, 1 removed" in both()
    assert "/p1?copy" in paths_found(nutch, "ring", "copy")
    after = hdfs.entries("c/index/shard-0")
    assert "_1.si" in before
    kept = [name for name in before if name.endswith(".fdt") and name in after]
    assert kept
    assert [before[name]["fileId"] for name in kept] == [after[name]["fileId"] for name in kept]

    both("-shards", 3)
    assert nutch("shards", hdfs / "c", "-verify").stdout.split() == [
        hdfs / f"c/index/shard-{n}" for n in range(3)
    ]
    assert ".work" not in hdfs.names("c/index")
    # The copy is an ordinary index.
    assert "Indexed 0 documents" in index(nutch, "c", "-out", "copy").stdout


def test_a_local_index_of_an_earlier_release_goes_on_there_with_removals_and_a_writer(
    nutch, hdfs, site, serve
):
    manifest = json.loads((nutch.cwd / "c/index/manifest.json").read_text())
    for shard in manifest["shards"]:
        del shard["files"], shard["side_files"]
    (nutch.cwd / "c/index/manifest.json").write_text(json.dumps(manifest))
    hdfs.put(nutch.cwd / "c/index", "c/index")
    hdfs.remove("c/index/pages-1/cover")

    here, there = ScriptedEngine(True, serve()), ScriptedEngine(True, serve())
    for crawl, engine in ("c", here), (hdfs / "c", there):
        props = {"index.writers.solr": engine.url}
        assert "Indexed 0 documents" in index(nutch, crawl, props=props).stdout
        assert "\t1 document\n" in nutch("remove", crawl, site.url("/p5"), props=props).stdout
    assert there.documents() == here.documents()
    assert (site.url("/p4") in there.documents(), site.url("/p5") in there.documents()) == (True, False)
    assert sorted(there.changes) == sorted(here.changes)
    assert answers(nutch, fetched(nutch, hdfs, "c/index")) == answers(nutch, "c")


def test_records_from_hdfs_a_local_file_and_a_pipe(nutch, hdfs, tmp_path):
    def lines(records):
        return "".join(json.dumps(record) + "\n" for record in records)

    first = [{"id": str(n), "content": "ring " + prose(n, 60)} for n in range(1200)]
    first[700]["price"] = 3
    (tmp_path / "a.jsonl").write_text(lines(first) + "not a record\n")
    (tmp_path / "b.jsonl").write_text(
        lines([{"id": "7", "content": "changed"}, {"id": "8", "_delete": True}])
    )
    remote = hdfs.put(tmp_path / "a.jsonl", "a.jsonl")
    there = nutch("index", "-jsonl", remote, "b.jsonl", "-out", hdfs / "i", "-shards", 2, check=False)
    here = nutch("index", "-jsonl", "a.jsonl", "b.jsonl", "-out", "local", "-shards", 2, check=False)
    assert (there.returncode, there.stdout) == (255, here.stdout)
    assert f"{remote}:1201: " in there.stderr
    assert "price (number)" in there.stdout
    assert answers(nutch, fetched(nutch, hdfs, "i")) == answers(nutch, "local")
    assert "_0.accel" in hdfs.names("i/shard-1.side")

    more = lines([*first[:3], {"id": "9", "_delete": True}, {"id": "new", "content": "ring changed"}])
    said = [
        nutch("index", "-jsonl", "-", "-out", out, "-shards", 4, stdin=more).stdout
        for out in (hdfs / "i", "local")
    ]
    assert said[0] == said[1]
    assert answers(nutch, fetched(nutch, hdfs, "i")) == answers(nutch, "local")


def test_a_killed_task_or_driver_leaves_the_old_generation_and_a_rerun_finishes(nutch, hdfs, site, tmp_path):
    hdfs.put(tmp_path / "c/index", "c/index")
    manifest = hdfs.read("c/index/manifest.json")
    fate = tmp_path / "fate"
    (tmp_path / "edit.py").write_text(
        "import sys\nfor line in sys.stdin: print(line.replace('ring', 'changed'), end='')"
    )
    props = {"index.command": f". {fate}; {sys.executable} edit.py", "index.command.files": "edit.py"}

    fate.write_text("kill -9 $PPID; exit")
    assert index(nutch, hdfs / "c", props=props, check=False).returncode == 255
    assert hdfs.read("c/index/manifest.json") == manifest

    fate.write_text(f"touch {tmp_path}/begun")
    crawl = hdfs / "c"
    with nutch.start("index", f"{crawl}/crawldb", "-dir", f"{crawl}/segments", props=props) as driver:
        wait_until((tmp_path / "begun").exists, 90)
        driver.kill()
    assert hdfs.read("c/index/manifest.json") == manifest

    index(nutch, crawl, props=props)
    assert paths_found(nutch, "changed", fetched(nutch, hdfs, "c/index")) == paths_found(nutch, "ring")


def test_what_cannot_work_there_is_refused_before_any_work(nutch, hdfs):
    for command, message in (
        (["c/crawldb", "c/segments/1"], "copy the crawl to HDFS"),
        (["-jsonl", "-", "-classic", hdfs / "old"], "only to a local disk"),
        (["-lucene", hdfs / "old"], "only local disks"),
        (["-jsonl", hdfs / "missing"], "No such file"),
    ):
        assert message in nutch.fails("index", *command, "-out", hdfs / "i")
    assert hdfs.names() == []
