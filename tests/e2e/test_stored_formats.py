"""What earlier releases stored opens whole, and can be searched and updated."""

import json

import pytest

from rig import dumps, stored, warcs
from rig.cluster import wait_until
from rig.nutch import FULL_SPEED
from rig.stored import SITE


@pytest.fixture(autouse=True, params=sorted(stored.STORED.glob("*.tar.xz")), ids=lambda path: path.name)
def facts(request, tmp_path):
    stored.unpack(request.param, tmp_path)
    return json.loads((tmp_path / "facts.json").read_text())


@pytest.fixture
def site(cleanup):
    return cleanup.enter_context(stored.StoredSite(stored.routes()))


def found(nutch, index, query):
    return {hit["id"].removeprefix(SITE) for hit in nutch.search(index, query, "-n", 700)["hits"]}


def test_everything_reads_as_it_did(nutch, facts):
    assert stored.readings(nutch) == facts["readings"]


def test_a_recrawl_goes_on_from_it_and_the_next_export_has_only_the_changes(nutch, site, facts, tmp_path):
    site.routes["/owl"] = stored.page("owl", "It hunts voles. ")
    del site.routes["/jay"]
    nutch("crawl", "crawl", "-refresh", props=FULL_SPEED)

    assert [visit.headers["If-None-Match"] for visit in site.visits if visit.path == "/rook"] == ['"rook-0"']
    assert found(nutch, "crawl", "voles") == {"/owl"}
    assert found(nutch, "crawl", "bird") == {"/", "/copy", "/owl", "http://archive.test/heron"}

    nutch("export", "crawl", "changes", "-since", facts["since"])
    rows = map(json.loads, (tmp_path / "changes/pages.jsonl").read_text().splitlines())
    assert {row["url"]: row["deleted"] for row in rows} == {f"{SITE}/owl": False, f"{SITE}/jay": True}


def test_an_interrupted_fetch_keeps_its_pages(nutch, site):
    nutch("crawl", "interrupted", "-rounds", 0, props=FULL_SPEED)
    assert set(site.paths()) & {"/wren", "/jay", "/owl"} == {"/owl"}
    assert found(nutch, "interrupted", "bird") == {"/wren", "/jay", "/owl"}


def test_an_import_knows_its_captures_and_its_waiting_revisit(nutch, tmp_path):
    before = sorted(tmp_path.glob("crawl/segments/2*"))
    nutch("import", "crawl/segments", "captures.warc")
    assert sorted(tmp_path.glob("crawl/segments/2*")) == before

    (tmp_path / "captures.warc").unlink()
    (tmp_path / "more.warc").write_bytes(
        warcs.response("http://archive.test/egret", b"<title>The egret</title>")
    )
    nutch("import", "crawl/segments", "more.warc")
    assert "The egret" in nutch("history", "crawl", "http://archive.test/egret-again", "-text").stdout


def test_the_hostdb_the_linkdb_and_the_graph_take_updates(nutch, tmp_path):
    page = {"url": "http://new.test/", "html": f"<a href={SITE}/owl>Night bird</a>"}
    nutch("import", "new", "-", stdin=json.dumps(page))
    nutch("updatedb", "crawl/crawldb", "-dir", "new")
    nutch("updatehostdb", "-hostdb", "crawl/hostdb", "-crawldb", "crawl/crawldb")
    nutch("readhostdb", "crawl/hostdb", "hosts", "-dumpHostnames")
    assert set(dumps.dump_text(tmp_path / "hosts").split()) == {stored.ADDRESS, "archive.test", "new.test"}

    nutch("invertlinks", "crawl/linkdb", "-dir", "new")
    inlinks = nutch("readlinkdb", "crawl/linkdb", "-url", f"{SITE}/owl").stdout
    assert "Night bird" in inlinks and "About the owl" in inlinks

    nutch("webgraph", "-webgraphdb", "crawl/graph", "-segmentDir", "new", props=stored.INTERNAL_LINKS)
    nutch("nodedumper", "-webgraphdb", "crawl/graph", "-outlinks", "-output", "nodes")
    nodes = dumps.dump_text(tmp_path / "nodes").splitlines()
    assert "http://new.test/\t1.0" in nodes and any(line.startswith(f"{SITE}/jay\t") for line in nodes)


def test_an_index_of_records_takes_updates_and_merges(nutch):
    lines = '{"id": "r9", "_delete": true}\n{"id": "new", "content": "common", "weight": 12}\n'
    nutch("index", "-jsonl", "-", "-out", "records", "-optimize", stdin=lines)
    assert found(nutch, "records", "common") == {f"r{n}" for n in range(600) if n not in (7, 8, 9)} | {"new"}
    assert found(nutch, "records", "weight:[7 TO 12]") == {"r10", "r11", "r12", "new"}


def test_a_node_serves_its_folder_takes_a_deploy_and_rolls_back(nutch, cluster, facts):
    def served(query):
        return sorted(hit["id"] for hit in broker.search(query, n=20)["hits"])

    stored.start_node(cluster)
    broker = cluster.serve()
    wait_until(broker.generation)
    assert [served(query) for query in stored.QUERIES] == facts["readings"]["pages"]

    nutch("import", "crawl/segments", "-", stdin='{"url": "http://new.test/", "text": "A plover"}')
    nutch("crawl", "crawl", "-nofetch")
    cluster.deploy("crawl")
    wait_until(lambda: served("plover") == ["http://new.test/"])
    cluster.deploy("-rollback")
    wait_until(lambda: served("plover") == [])
    assert served("bird") == facts["readings"]["pages"][0]
