"""`nutch index`: shards that Lucene accepts, through updates, deletes and merges."""

import itertools
import json
import shutil
import zipfile

import pytest

from records import ids, index_records
from rig.paths import GOLDEN
from rig.random_text import RandomText


def shards_of(nutch, index):
    return [nutch.cwd / line for line in nutch("shards", index).stdout.splitlines()]


def files_of(index):
    return {file: file.read_bytes() for file in index.rglob("*") if file.is_file()}


def every_id(nutch, index):
    return sorted(ids(nutch.search(index, "*:*", "-raw", "-n", 100000)))


def varied_record(text, number):
    """Fields of every kind, some sparse and some with several values."""
    record = text.document(number) | {"url": f"https://h{number % 7}.test/{number}", "price": number / 8 - 50}
    if number % 3 == 0:
        record |= {
            "tags": text.text(3).split(),
            "pubtime": f"20{number % 30:02}-03-01",
            "note": "𠮷野家 \0 ｆｕｌｌ",
        }
    return record


def test_lucene_accepts_every_generation(nutch, lucene_judge, newest_lucene_judge, tmp_path):
    text = RandomText(5)
    live, copies, counts = set(), [], []

    def update(records, *flags):
        props = {"index.merge.factor": 3, "index.batch.mb": 0.5}
        index = index_records(nutch, records, "-keyword", "tags", *flags, props=props)
        for record in records:
            (live.discard if record.get("_delete") else live.add)(record["id"])
        assert every_id(nutch, index) == sorted(live)
        copy = shutil.copytree(index, tmp_path / f"generation-{len(copies)}")
        copies.append(shards_of(nutch, copy))
        counts.append(len(live))

    update([varied_record(text, n) for n in range(12000)] + [{"id": "long", "content": text.text(300000)}])
    for step in range(4):
        changed = [varied_record(text, n) for n in range(step, 13000, 17)]
        update(changed + [{"id": f"d{n}", "_delete": True} for n in range(step, 12000, 11)])
    update([varied_record(text, 1)], "-shards", 3)
    update([{"id": f"d{n}", "_delete": True} for n in range(0, 12000, 2)], "-optimize")
    assert [len(list(shard.glob("*.si"))) for shard in copies[-1]] == [1, 1, 1]

    directories = [shard for shards in copies for shard in shards]
    found = iter(map(int, lucene_judge("CheckShards", *directories).split()))
    assert [sum(next(found) for _ in shards) for shards in copies] == counts
    newest = newest_lucene_judge("CheckShards", *copies[2], *copies[-1])
    assert sum(map(int, newest.split())) == counts[2] + counts[-1]


def test_lucene_accepts_a_crawls_shards_even_empty_ones(nutch, lucene_judge):
    crawl = GOLDEN / "crawl"
    sources = [crawl / "crawldb", "-linkdb", crawl / "linkdb", "-dir", crawl / "segments"]
    nutch("index", *sources, "-out", "index", "-shards", 16)
    counts = [int(count) for count in lucene_judge("CheckShards", *shards_of(nutch, "index")).split()]
    assert (len(counts), min(counts), sum(counts)) == (16, 0, len(every_id(nutch, "index")))


def test_an_update_keeps_the_bytes_of_what_it_does_not_touch(nutch):
    records = [RandomText(6).document(0) | {"id": str(n), "title": f"page{n}"} for n in range(500)]
    index = index_records(nutch, records)
    before = files_of(index)
    assert files_of(index_records(nutch, records)) == before

    records[7]["title"] = "changed"
    after = files_of(index_records(nutch, records))
    rewritten = {file.name for file, data in before.items() if after.get(file) != data}
    assert rewritten == {"manifest.json", "segments_1"}
    assert (ids(nutch.search(index, "changed")), ids(nutch.search(index, "page7"))) == (["7"], [])


def test_news_items(nutch):
    items = [
        {
            "id": 1,
            "title": "Storm",
            "site": "a.test",
            "pubtime": "2024-05-01 08:00:00",
            "content": "Rain at sea",
        },
        {
            "id": 2,
            "title": "Flood",
            "site": "b.test",
            "pubtime": "2024-06-01T09:30:00Z",
            "content": "More rain",
        },
    ]
    index = index_records(nutch, items)
    assert ids(nutch.search(index, "rain", "-sort", "pubtime")) == ["2", "1"]
    assert ids(nutch.search(index, "rain site:a.test date:2024-05")) == ["1"]
    assert len(nutch.search(index, "rain", "-facet", "site")["facets"]["site"]) == 2


def test_good_records_beside_bad_ones_still_load(nutch, tmp_path):
    lines = b'\xef\xbb\xbf{"id": "a"}\r\n\r\n{"id": \r\n{"title": "no id"}\r\n{"ID": "b", "Title": "Two"}'
    (tmp_path / "in.jsonl").write_bytes(lines)
    message = nutch.fails("index", "-jsonl", "in.jsonl", "-out", "index")
    assert "in.jsonl:3:" in message
    assert 'in.jsonl:4: the record has neither "id" nor "url"' in message
    assert every_id(nutch, "index") == ["a", "b"]


@pytest.mark.parametrize("suffix", ["si", "fnm", "tim", "doc", "pos", "fdt", "nvd", "dvd"])
def test_a_cut_file_is_refused_by_name(nutch, suffix):
    [file] = index_records(nutch, [{"id": "a", "content": "word"}]).rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:-5])
    assert file.name in nutch.fails("search", "index", "word")


def test_another_codec_is_refused_by_name(nutch, newest_lucene_judge, tmp_path):
    newest_lucene_judge("LuceneSearch", "write", tmp_path / "new", stdin="a\ttitle\tword\n" * 8)
    assert 'segments_1: unsupported format "segments" version 11' in nutch.fails("search", "new", "word")


def test_old_lucene_indexes(nutch, conformance, lucene_judge, tmp_path):
    sealed = []
    for line in (conformance / "lucene-indexes/expected.jsonl").read_text().splitlines():
        case = json.loads(line)
        old, new = tmp_path / case["file"], tmp_path / f"new-{case['file']}"
        with zipfile.ZipFile(conformance / "lucene-indexes" / case["file"]) as archive:
            archive.extractall(old)
        if float(case["lucene"]) > 2.3:
            assert old.name in nutch.fails("index", "-lucene", old, "-out", new)
            continue
        nutch("index", "-lucene", old, "-out", new)
        sealed += shards_of(nutch, new)
        for hits in (each for each in case["hits"] if each["term"] != "\0"):  # CLucene ends a text there.
            found = ids(nutch.search_batch(new, [f"{hits['field']}:{hits['term']}"], "-raw", "-n", 100)[0])
            assert len(found) == hits["count"]
            assert hits.get("first_id", "0") in found
    assert lucene_judge("CheckShards", *sealed).split() == ["34"] * 8


def test_a_crawl_of_2006(nutch, conformance):
    crawl = conformance / "nutch-data/crawl-2006"
    nutch("index", "-lucene", crawl / "index", "-out", "sealed")
    nutch(
        "index", crawl / "crawldb", "-linkdb", crawl / "linkdb", "-dir", crawl / "segments", "-out", "again"
    )
    for index in "sealed", "again":
        assert "http://www.apache.org/" in [
            hit["url"] for hit in nutch.search(index, "apache", "-n", 100)["hits"]
        ]


def test_the_classic_form_holds_the_same_documents(nutch):
    records = [
        {"id": "a", "title": "𠮷野家", "content": "beef " * 20000 + "last"},
        {"id": "b", "content": "beef"},
    ]
    index_records(nutch, records, "-classic", "classic")
    nutch("index", "-lucene", "classic", "-out", "back")
    assert ids(nutch.search("back", "last", "-raw")) == ["a"]
    assert nutch.search("back", "title:𠮷", "-raw")["hits"][0]["title"] == "𠮷野家"


def test_words_that_clucene_hashes_alike_do_not_stall_it(nutch):
    words = ["".join(parts) for parts in itertools.product(["na", "0c"], repeat=18)]
    prefixes = [words[0][:size] for size in range(4, 12)]
    # Quadratic time would be ten minutes, and so past the cap on any command.
    index_records(nutch, [{"id": "a", "content": " ".join(words + prefixes)}])
    answers = nutch.search_batch("index", [words[0], words[-1], *prefixes, words[0] + "a"], "-raw")
    assert [answer["total"] for answer in answers] == [1] * 10 + [0]
