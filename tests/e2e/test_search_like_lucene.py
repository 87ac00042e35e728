"""`nutch search -raw` against Lucene 10.3's own parser and searcher, on the same files."""

import json
import random

import pytest

from rig.random_text import RandomText

TOLERANCE = 1e-5


def versions(text):
    """3,000 documents, and later versions of some, which leave deleted documents behind."""
    return [text.document(n) for n in range(3000)], [text.document(n) for n in range(0, 3000, 13)]


def assert_same_answer(query, ours, lucene):
    if lucene == "error":
        assert "position" in ours.get("error", ""), query
        return
    assert "error" not in ours, query
    total, *pairs = lucene.split(" ")
    theirs = {name: float(score) for name, score in (pair.split("=") for pair in pairs)}
    found = {hit["id"]: hit["score"] for hit in ours["hits"]}
    assert ours["total"] == int(total) if ours["total_is_exact"] else ours["total"] <= int(total), query
    assert list(found.values()) == pytest.approx(list(theirs.values()), rel=TOLERANCE), query
    if list(found.values()) == list(theirs.values()):
        assert list(found) == list(theirs), query
    # Rounding may decide a near tie for the last place otherwise.
    for name, score in found.items():
        assert score == pytest.approx(theirs.get(name, min(theirs.values())), rel=TOLERANCE), query


def assert_answers_like_lucene(nutch, lucene_judge, index, directory, queries):
    lines = "".join(query + "\n" for query in queries)
    expected = lucene_judge("LuceneSearch", "search", directory, stdin=lines).splitlines()
    for flags in [], ["-count"]:
        output = nutch("search", index, "-batch", "-", "-raw", "-n", 100, *flags, stdin=lines, check=False)
        for query, ours, lucene in zip(queries, output.stdout.splitlines(), expected, strict=True):
            assert_same_answer(query, json.loads(ours), lucene)
    return expected


@pytest.mark.parametrize("seed", [1, 2])
def test_on_our_shard(nutch, lucene_judge, tmp_path, seed):
    text = RandomText(seed)
    first, later = versions(text)
    for documents in first, first + later:
        (tmp_path / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in documents))
        nutch("index", "-jsonl", "in.jsonl", "-out", "index")
    directory = tmp_path / nutch("shards", "index").stdout.strip()
    assert any(directory.glob("*.liv"))
    expected = assert_answers_like_lucene(nutch, lucene_judge, "index", directory, text.queries(40))
    assert sum("=" in answer for answer in expected) > 300


def test_on_an_index_that_lucene_wrote(nutch, lucene_judge, tmp_path):
    text = RandomText(3)
    first, later = versions(text)
    directory = tmp_path / "lucene"
    lucene_judge(
        "LuceneSearch", "write", directory, stdin="".join("\t".join(d.values()) + "\n" for d in first + later)
    )
    expected = assert_answers_like_lucene(nutch, lucene_judge, directory, directory, text.queries(40))
    assert sum("=" in answer for answer in expected) > 300

    # Strings of syntax: both parsers must refuse the same ones, and read the others alike.
    pieces = [
        *text.words[:6],
        *' ()"+-!:^~*?\\[]{}2',
        " ",
        " ",
        " ",
        " TO ",
        " AND ",
        " OR ",
        "NOT ",
        "title:",
    ]
    pick = random.Random(4)
    jumbles = ["".join(pick.choices(pieces, k=pick.randint(1, 7))) for _ in range(1500)]
    expected = assert_answers_like_lucene(
        nutch, lucene_judge, directory, directory, [j for j in jumbles if j.strip()]
    )
    assert 200 < expected.count("error") < 1300
