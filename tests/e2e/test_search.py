"""`nutch search` as its users meet it: what matches, in what order, and how it is shown."""

import json

import pytest

from records import ids, index_records
from rig.nutch import Nutch
from rig.random_text import RandomText


def marked(hit, part="snippet"):
    return [hit[part][begin:end] for begin, end in hit["highlights"][part]]


BIRDS = [
    (
        "nuthatch",
        "https://birds.test/wood/nuthatch",
        "2024-03-09",
        "Nuthatch",
        "It climbs down tree trunks and hides seeds.",
    ),
    (
        "creeper",
        "https://birds.test/wood/creeper",
        "2023-06-01",
        "Treecreeper",
        "It is climbing up a tree, unlike the nuthatch.",
    ),
    (
        "wren",
        "https://www.birds.test/hedge/wren",
        "2022-01-15",
        "Wren",
        "Trunks of a fallen tree shelter it near the café.",
    ),
    (
        "shop",
        "https://shop.test/seeds",
        "2024-11-30",
        "Seeds for sale",
        "Sunflower seeds, sold by std::vector<int> in C++.",
    ),
]


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    records = [dict(zip(["id", "url", "date", "title", "content"], row, strict=True)) for row in BIRDS]
    for price, record in enumerate(records):
        record |= {
            "price": price,
            "lang": "de-AT" if price == 2 else "en",
            "type": "application/pdf" if price == 1 else "text/html",
        }
    return index_records(Nutch(tmp_path_factory.mktemp("birds")), records, "-shards", 2)


MATCHES = {
    "tree trunks": "nuthatch wren",
    '"tree trunks"': "nuthatch",
    '"trunks tree"~3': "nuthatch wren",
    "CLIMBED": "creeper nuthatch",
    '"climbed"': "",
    "cafe": "wren",
    "tree -nuthatch": "wren",
    "tree AND NOT trunks": "creeper",
    "wren OR sunflower": "shop wren",
    "(wren OR nuthatch) trunks": "nuthatch wren",
    "title:nuthatch": "nuthatch",
    "Title:(wren OR seeds)": "shop wren",
    "Sunfl*": "shop",
    "w?en": "wren",
    "nutahtch~": "creeper nuthatch",
    "title:[u TO x]": "wren",
    "site:birds.test": "creeper nuthatch wren",
    "site:WWW.birds.test tree": "wren",
    "site:https://birds.test/wood/": "creeper nuthatch",
    "seeds -site:shop.test": "nuthatch",
    "lang:DE": "wren",
    "type:pdf": "creeper",
    "date:2024": "nuthatch shop",
    "date:[2022-01-15 TO 2024-03-09}": "creeper wren",
    "price:>=2": "shop wren",
    "std::vector<int>": "shop",
    "c++": "shop",
    "https://shop.test/seeds": "shop",
    '"sunflower (seeds?': "shop",
    "*:*": "creeper nuthatch shop wren",
    "": "",
    "?!": "",
}


def test_what_matches(nutch, birds):
    answers = nutch.search_batch(birds, list(MATCHES))
    assert {query: " ".join(sorted(ids(a))) for query, a in zip(MATCHES, answers, strict=True)} == MATCHES
    assert all(a["total"] == len(a["hits"]) and a["total_is_exact"] for a in answers)


def test_any_word_keeps_filters_and_required_words(nutch, birds):
    answers = nutch.search_batch(
        birds, ["wren sunflower", "wren sunflower site:shop.test", "seeds +wren"], "-any"
    )
    assert [sorted(ids(answer)) for answer in answers] == [["shop", "wren"], ["shop"], ["wren"]]


def test_json_and_text(nutch, birds):
    answer = nutch.search(birds, "nuthatch climbing")
    assert answer["partial"] is False and answer["took_us"] > 0
    hit = answer["hits"][0]
    assert (hit["id"], hit["url"], hit["title"], hit["snippet"]) == (*BIRDS[0][:2], *BIRDS[0][3:])
    assert (marked(hit, "title"), marked(hit)) == (["Nuthatch"], ["climbs"])
    assert hit["fields"]["lang"] == "en"
    text = nutch("search", birds, "nuthatch", "climbing").stdout
    assert text.startswith("2 hits") and f" 1. Nuthatch\n    {BIRDS[0][1]}\n    {BIRDS[0][4]}\n" in text
    assert nutch.search(birds, "climbs", "-raw")["hits"][0]["snippet"] == ""


def test_sorting_paging_facets_and_hits_per_site(nutch, birds):
    assert ids(nutch.search(birds, "*:*", "-sort", "date")) == ["shop", "nuthatch", "creeper", "wren"]
    assert ids(nutch.search(birds, "*:*", "-sort", "price:asc", "-start", 1, "-n", 2)) == ["creeper", "wren"]
    assert ids(nutch.search(birds, "*:*", "-sort", "date", "-perSite", 1)) == ["shop", "nuthatch", "wren"]
    facets = nutch.search(birds, "tree", "-n", 1, "-facet", "site,lang", "-facet", "type", "-facetSize", 1)[
        "facets"
    ]
    commonest = {"site": "birds.test", "lang": "en", "type": "text/html"}
    assert facets == {name: [{"value": value, "count": 2}] for name, value in commonest.items()}


def test_ranking_and_its_settings(nutch, birds):
    assert ids(nutch.search(birds, "nuthatch")) == ["nuthatch", "creeper"]
    assert ids(nutch.search(birds, "nuthatch", "-Dsearch.weight.title=0", "-Dsearch.weight.url=0")) == [
        "creeper"
    ]
    assert ids(nutch.search(birds, "climbed", "-Dsearch.stemming=false")) == []
    assert ids(nutch.search(birds, "wren^10 OR sunflower"))[0] == "wren"
    assert ids(nutch.search(birds, "wren OR sunflower^10"))[0] == "shop"
    assert ids(nutch.search(birds, "*:*", "-Dsearch.boost.recency=1")) == [
        "shop",
        "nuthatch",
        "creeper",
        "wren",
    ]
    for hit in nutch.search(birds, "tree trunks", "-explain")["hits"]:
        assert hit["explanation"]["score"] == pytest.approx(hit["score"], rel=1e-5)
        assert "content:" in json.dumps(hit["explanation"])


def test_neighbours_outrank_scattered_words(nutch):
    index = index_records(
        nutch, [{"id": "a", "content": "red old new kite"}, {"id": "b", "content": "old red kite new"}]
    )
    assert ids(nutch.search(index, "red kite")) == ["b", "a"]
    assert ids(nutch.search(index, "red kite", "-Dsearch.boost.proximity=0")) == ["a", "b"]


def test_suggestions(nutch, birds):
    assert nutch.search(birds, "nuthach trukns")["did_you_mean"] == "nuthatch trunks"
    assert "did_you_mean" not in nutch.search(birds, "wren")
    assert nutch("search", birds, "Tr", "-complete").stdout.split() == ["tree", "trunks", "treecreeper"]
    assert nutch.search(birds, "sunflower se", "-complete") == {"completions": ["sunflower seeds"]}


def test_a_replaced_page_gives_nothing_away(nutch):
    others = [{"id": str(n), "content": "filler"} for n in range(20)]
    index_records(nutch, [{"id": "a", "content": "secret"}, *others])
    index = index_records(nutch, [{"id": "a", "content": "public"}, *others])
    assert "did_you_mean" not in nutch.search(index, "secrte")
    assert nutch.search(index, "sec", "-complete") == {"completions": []}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["tree AND (", "-raw"], "position 11"),
        (["tree", "-jsno"], "unknown flag -jsno"),
        ([], "QUERY is missing"),
        (["t*", "-Dsearch.max.terms=2"], "raise search.max.terms"),
        (["(" * 100], "more than 64 deep"),
        (["tree", "-start", 100_000], "paging reaches hits 1 to 100,000"),
        (["tree", "-sort", "title"], 'cannot sort by "title"'),
        (["tree", "-facet", "colour"], 'cannot count by "colour"'),
        (["tree", "-Dsearch.weight.title=-1"], "search.weight.title"),
    ],
)
def test_refusals(nutch, birds, words, message):
    assert message in nutch.fails("search", birds, *words)


def test_a_batch_answers_every_line(nutch, birds, tmp_path):
    (tmp_path / "queries").write_bytes(b"\xef\xbb\xbfseeds\r\n\r\n(oops\r\ntrunks")
    result = nutch("search", birds, "-batch", "queries", "-raw", check=False)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(a["total"], "error" in a) for a in answers] == [(2, False), (0, False), (0, True), (2, False)]
    assert result.returncode != 0 and "queries:3" in result.stderr


def test_a_batch_answers_a_pipe_line_by_line(nutch, birds):
    with nutch.start("search", birds, "-batch", "-") as process:
        for query in "wren", "shop":
            print(query, file=process.stdin, flush=True)
            assert ids(json.loads(process.stdout.readline())) == [query]


def test_text_stays_text(nutch):
    odd = 'bell\x07 \x1b[2J \x9b31m \u202e "quoted" back\\slash </script> \u2028 𠮷 end'
    index = index_records(nutch, [{"id": odd, "title": odd, "content": odd, "lang": "a\x1bb"}])
    for flags in [], ["-json"]:
        output = nutch("search", index, "end", "-facet", "lang", "-explain", *flags).stdout
        assert "quoted" in output and output.replace("\n", "").isprintable()
    hit = json.loads(output)["hits"][0]
    assert "<" not in output and hit["id"] == odd and marked(hit) == ["end"]


def test_a_snippet_comes_from_where_the_words_meet(nutch):
    filler = RandomText(5).text(60_000)
    content = f"A kite. {filler} A red sky. {filler}. The red kite soars. {filler}"
    hit = nutch.search(index_records(nutch, [{"id": "a", "content": content}]), "red kites")["hits"][0]
    assert hit["snippet"].startswith("The red kite soars.") and len(hit["snippet"]) < 300
    assert marked(hit) == ["red", "kite"]


CJK_TEXTS = {
    "japanese": "日本語のテスト",
    "korean": "번역을",
    "railway": "铁路12306",
    "install": "如何在服务器上安装新的软件",
    "exact": "安装软件之前请先备份服务器",
    "jumbled": "平安的服装和软的文件",
    "mixed": "使用ＡＰＴ管理Debian软件包",
    "narrow": "ﾃﾞｰﾀﾍﾞｰｽを設定する",
    "compound": "데이터베이스 서버를 설치합니다",
    "rare": "𠮷野家で食べる",
}
CJK_HITS = {
    "テスト": ["japanese"],
    "번역": ["korean"],
    "12306": ["railway"],
    "１２３０６": ["railway"],
    "铁": ["railway"],
    "安装软件": ["exact", "install"],
    '"安装软件"': ["exact"],
    "服务器软件安装": ["exact", "install"],
    "软件　备份": ["exact"],
    "apt软件包": ["mixed"],
    "データベースの設定": ["narrow"],
    "서버 설치": ["compound"],
    "데이터베이스가": ["compound"],
    "𠮷野家": ["rare"],
}


def test_chinese_japanese_and_korean(nutch):
    index = index_records(nutch, [{"id": name, "content": text} for name, text in CJK_TEXTS.items()])
    answers = dict(zip(CJK_HITS, nutch.search_batch(index, list(CJK_HITS)), strict=True))
    assert {query: ids(answer) for query, answer in answers.items()} == CJK_HITS
    assert marked(answers["apt软件包"]["hits"][0]) == ["ＡＰＴ", "软件包"]


def test_shards_and_deletes_do_not_change_the_ranking(nutch):
    text = RandomText(6)
    final = [text.document(n) for n in range(2000)]
    drafts = [text.document(n) if n % 9 == 0 else final[n] for n in range(2000)]
    index_records(nutch, final, out="one")
    index_records(nutch, final[::-1], "-shards", 5, out="five")
    for records in drafts, final:
        index_records(nutch, records, "-shards", 2, out="updated")
    assert any((nutch.cwd / "updated").glob("*/*.liv"))
    queries = text.queries(15)

    def rankings(index, *flags):
        answers = nutch.search_batch(index, queries, "-n", 30, *flags)
        return [
            (a["total"], [(hit["id"], hit["score"], hit["snippet"]) for hit in a["hits"]]) for a in answers
        ]

    for flags in [], ["-any"]:
        expected = rankings("one", *flags)
        assert sum(total > 0 for total, _ in expected) > 100
        for index in "five", "updated":
            for query, found, wanted in zip(queries, rankings(index, *flags), expected, strict=True):
                assert found == wanted, (index, query)


def test_public_queries_are_answered(nutch, birds, conformance):
    with (conformance / "queries/queries.txt").open() as lines:
        queries = [json.loads(line)["query"] for line in lines]
    for flags in [], ["-raw"]:
        answers = nutch.search_batch(birds, queries, *flags)
        assert len(answers) == len(queries) == 730 and any(answer["hits"] for answer in answers)
