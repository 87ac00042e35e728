"""What an index keeps about itself: the manifest's files, the notebook, and the number of shards."""

import json
import shutil

import pytest

from pages import REFRESH, index_crawl, page, paths_found, prose, with_home
from records import assert_manifest_lists_its_files, index_records

PATHS = sorted(f"/p{n}" for n in range(30))


@pytest.fixture
def site(nutch, serve):
    routes = {path: page(path, "ring " + prose(path)) for path in PATHS}
    server = serve(with_home(routes | {"/p1?copy": routes["/p1"]}))
    nutch("crawl", "c", server.url(), "-shards", 2, props=REFRESH)
    return server


def test_the_manifest_lists_every_file_and_an_earlier_one_gains_the_lists(nutch):
    records = [{"id": str(n), "content": prose(n, 20)} for n in range(1200)]
    index = index_records(nutch, records, "-shards", 2)
    index_records(nutch, [{"id": "5", "_delete": True}, {"id": "new", "content": "ring"}])
    assert_manifest_lists_its_files(index)
    listed = json.loads((index / "manifest.json").read_text())

    earlier = json.loads(json.dumps(listed))
    for shard in earlier["shards"]:
        del shard["files"], shard["side_files"]
    (index / "manifest.json").write_text(json.dumps(earlier))
    shutil.rmtree(index / "shard-1.side")
    index_records(nutch, [])
    assert json.loads((index / "manifest.json").read_text()) == listed
    assert_manifest_lists_its_files(index)


@pytest.mark.parametrize("harm", ["none", "no notebook", "an earlier notebook", "a part of another table"])
def test_no_page_is_lost_whatever_became_of_the_notebook(nutch, site, tmp_path, harm):
    notebook = tmp_path / "c/index/pages-1"
    shutil.copytree(notebook, tmp_path / "earlier")
    site.routes["/p2"] = page("Other", "ring changed")
    nutch("crawl", "c", props=REFRESH)
    index_crawl(nutch, "-optimize")
    if harm in ("no notebook", "an earlier notebook"):
        shutil.rmtree(notebook)
    if harm == "an earlier notebook":
        shutil.copytree(tmp_path / "earlier", notebook)
    if harm == "a part of another table":
        shutil.rmtree(notebook / "entries/part-r-00001")
    nutch("clean", "c/crawldb")
    assert (paths_found(nutch, "ring"), paths_found(nutch, "changed")) == (PATHS, ["/p2"])


def test_a_crawl_divided_anew_keeps_its_pages_and_duplicates(nutch, site, tmp_path):
    before = nutch.search("c", "ring", "-n", 100)["hits"]
    for count in 6, 4, 1:
        said = index_crawl(nutch, "-shards", count, props={"index.merge.max.mb": 0.03}).stdout
        assert f"in {count} shard" in said
        assert ("Indexed 0 documents" in said, "hides 1 duplicate" in said) == (True, True)
        assert nutch.search("c", "ring", "-n", 100)["hits"] == before
        assert_manifest_lists_its_files(tmp_path / "c/index")
    assert len(list(tmp_path.glob("c/index/shard-0/*.si"))) > 1


def test_shards_multiply_as_an_index_outgrows_them(nutch):
    def shards_after(numbers):
        records = [{"id": str(n), "content": prose(n)} for n in numbers]
        index_records(nutch, records, props={"index.shard.mb": 0.25})
        return len(nutch("shards", "index").stdout.split())

    assert [shards_after(range(200)), shards_after(range(200, 210))] == [2, 2]
    assert shards_after(range(210, 1000)) in (8, 16)
    assert len(nutch.search("index", "*:*", "-n", 2000)["hits"]) == 1000
