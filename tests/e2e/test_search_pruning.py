"""Pruning and accelerators never change an answer. The index is large enough for every accelerator."""

import json

import pytest

from records import index_records
from rig.nutch import Nutch
from rig.random_text import RandomText
from test_search_like_lucene import assert_answers_like_lucene

DOCUMENTS = 40000


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """One large segment with deletes and a small one, with accelerators and without."""
    nutch = Nutch(tmp_path_factory.mktemp("pruning"))
    text = RandomText(7)
    first = [text.document(n) | {"date": f"20{n % 27:02}-01-01"} for n in range(DOCUMENTS)]
    later = [text.document(n) for n in range(0, DOCUMENTS, 9)]
    for name in "fast", "plain":
        props = {"index.accelerators": name == "fast"}
        index_records(nutch, first, "-optimize", out=name, props=props)
        index_records(nutch, later, out=name, props=props)
        assert any((nutch.cwd / name).rglob("*.accel")) == (name == "fast")
    return nutch, text


def answers(nutch, index, queries, *flags, props=None):
    lines = nutch("search", index, "-batch", "-", *flags, stdin="\n".join(queries), props=props).stdout
    return [[(hit["id"], hit["score"]) for hit in json.loads(line)["hits"]] for line in lines.splitlines()]


@pytest.mark.parametrize(
    ("flags", "props"),
    [(["-raw"], {}), ([], {}), (["-any"], {"search.bm25.k1": 0.4, "search.bm25.b": 1})],
    ids=["raw", "ranked", "other settings"],
)
def test_the_top_ten_are_those_of_an_exhaustive_search(indexes, flags, props):
    nutch, text = indexes
    queries, flags = text.queries(30), [*flags, "-noSnippets"]
    pruned = answers(nutch, "fast", queries, *flags, props=props)
    assert pruned == answers(nutch, "plain", queries, *flags, props=props)
    assert sum(len(hits) == 10 for hits in pruned) > 150
    # Nothing can be pruned while there is room for every document.
    exhaustive = answers(nutch, "plain", queries[::11], *flags, "-n", DOCUMENTS, props=props)
    assert pruned[::11] == [hits[:10] for hits in exhaustive]


def test_accelerated_answers_are_lucenes(indexes, lucene_judge):
    nutch, text = indexes
    assert_answers_like_lucene(nutch, lucene_judge, "fast", nutch.cwd / "fast/shard-0", text.queries(15))
