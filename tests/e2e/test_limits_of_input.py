"""Files, queries and requests past the limits in docs/limits.md are refused by name, at a bounded cost."""

import gzip
import json
import os
import re
import socket
from contextlib import closing
from pathlib import Path

import pytest

from capped import Capped
from records import ids, index_records
from rig import dumps, warcs
from rig import segment_library as library
from rig.cluster import Cluster
from rig.paths import GOLDEN

CRAWL = GOLDEN / "crawl"


@pytest.fixture
def nutch(tmp_path):
    return Capped(tmp_path)


def numbered(template, count):
    return "".join(template.format(number) for number in range(count))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["generate", "db", "segments", "-numFetchers", 1001], "from 1 to 1000"),
        (["index", "-jsonl", "-", "-out", "index", "-shards", 1025], "from 1 to 1024"),
        (["stream", CRAWL, "out", "-mapper", "cat", "-numMapTasks", 1025], "from 1 to 1024"),
        (["readdb", CRAWL / "crawldb", "-dump", "out", "-expr", "(" * 4097], "longer than 4,096 bytes"),
        (["readdb", CRAWL / "crawldb", "-dump", "out", "-expr", "(" * 4096], "at character"),
        (["readhostdb", "hosts", "out", "-expr", "(" * 4097], "longer than 4,096 bytes"),
        (["readhostdb", "hosts", "out", "-expr", "(" * 4096], "at character"),
        (["robotsparser", "/dev/zero", "-"], "/dev/zero gives over 64 MiB"),
    ],
)
def test_arguments(nutch, words, message):
    nutch("updatehostdb", "-hostdb", "hosts", "-crawldb", CRAWL / "crawldb")
    assert message in nutch.fails(*words)


@pytest.mark.parametrize(
    "words",
    [
        ["index", "-jsonl", "/dev/zero", "-out", "index"],
        ["stream", CRAWL, "out", "-mapper", "cat /dev/zero", "-numMapTasks", 1],
    ],
)
def test_a_line_with_no_end(tmp_path, words):
    nutch = Capped(tmp_path, 700)
    assert "256 MiB" in nutch.fails(*words)
    assert not list(tmp_path.glob("[!.]*/[!.]*"))


def test_settings(nutch, tmp_path):
    def outcome(elements):
        if elements:
            (tmp_path / "nutch-site.xml").write_text(f"<c>{elements}</c>")
        return nutch("showproperties", env={"NUTCH_CONF_DIR": "."}, check=False).stderr

    def agent(value):
        return f"<property><name>http.agent.name</name><value>{value}</value></property>"

    for number in range(1, 18):
        (tmp_path / str(number)).write_text(
            f"<xi:include href='{number - 1}'/>" if number > 1 else agent("a")
        )
    assert outcome("<xi:include href='16'/>") == outcome(agent("${user.dir}" * 100)) == ""
    assert outcome(agent("a{2}" * 500_000)) == ""
    assert "over 16 deep" in outcome("<xi:include href='17'/>")
    assert "number over 100" in outcome(agent("${user.dir}" * 101))
    os.truncate(tmp_path / "nutch-site.xml", 1 << 40)
    assert "nutch-site.xml is over 256 MiB" in outcome(None)


def test_cells_of_a_seed(nutch, tmp_path):
    counts = [1000, 1001, 500_000]
    (tmp_path / "seeds").write_text("\n".join(f"http://a.test/{n}" + numbered("\tk{}=v", n) for n in counts))
    assert nutch.fails("inject", "db", "seeds").count("over 1,000 cells follow the URL") == 2
    assert dumps.statuses(nutch, "db").keys() == {"http://a.test/1000"}


def test_a_rule_for_each_of_many_sites(nutch, tmp_path):
    rules = numbered(r"+^https?://([a-z0-9]*\.)*site{}\.test/" + "\n", 10_000)
    (tmp_path / "regex-urlfilter.txt").write_text(f"-/1$\n{rules}-/2$\n>site10001.test\n+.\n<\n")
    (tmp_path / "seeds").write_text(numbered("http://site{0}.test/1\nhttp://www.site{0}.test/\n", 20_000))
    said = nutch("inject", "db", "seeds", env={"NUTCH_CONF_DIR": "."}).stdout
    assert "10,001 new, 0 already known, 29,999 filtered out" in said


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.parametrize(
    ("within", "past", "message"),
    [
        (f'"{"n" * 255}": 1', f'"{"n" * 256}": 1', "name is longer than 255 bytes"),
        (f'"lang": "{"k" * 32_766}"', f'"lang": "{"k" * 32_767}"', "longer than 32,766 bytes"),
        ('"a": [' + "0," * 1000 + "0]", '"a": [' + "0," * 5_000_000 + "0]", "over 1,000,000 values"),
        (f'"a": {nested(199)}', f'"a": {nested(1_000_000)}', "over 200 levels deep"),
    ],
    ids=["name", "keyword", "values", "depth"],
)
def test_a_record_costs_only_itself(tmp_path, within, past, message):
    nutch = Capped(tmp_path, 400)
    (tmp_path / "in").write_text(f'{{"id": "past", {past}}}\n{{"id": "within", {within}}}\n')
    refusal = nutch.fails("index", "-jsonl", "in", "-out", "index")
    assert "in:1: " in refusal and message in refusal
    assert ids(nutch.search("index", "*:*")) == ["within"]


def test_long_lists_of_short_values_fill_a_batch_by_their_number(nutch):
    index = index_records(
        nutch, [{"id": n, "a": [1] * 2000} for n in range(2000)], props={"index.batch.mb": 8}
    )
    assert nutch.search(index, "a:1 id:1999")["total"] == 1


def test_too_many_fields_leave_the_index_as_it_was(nutch, tmp_path):
    index_records(nutch, [{"id": "a"} | {f"f{n}": "x" for n in range(999)}])
    (tmp_path / "in").write_text('{"id": "b", "more": "x"}')
    assert "over 1,000 different fields" in nutch.fails("index", "-jsonl", "in", "-out", "index")
    assert ids(nutch.search("index", "*:*")) == ["a"]


def test_a_capture_costs_only_itself(nutch, tmp_path):
    def capture(name, headers=0, fields=0, size=0, codings=0):
        body = b"text"
        for _ in range(codings):
            body = gzip.compress(body)
        head = {"Content-Encoding": "gzip," * codings} | {f"h{n}": "x" for n in range(headers - 1)}
        more = {"Pad": "x" * size} | {f"f{n}": "x" for n in range(fields)}
        return warcs.record("response", f"http://a.test/{name}", warcs.http(body, 200, head), fields=more)

    def line(name, more):
        return f'{{"url": "http://a.test/{name}", "text": "text", "more": {more}}}\n'.encode()

    past = {
        "no end within 1,000 lines": capture("past", fields=1000),
        "no end within 1 MiB": capture("past", size=1 << 20),
        "more than 1,000 headers": capture("past", headers=1001),
        "more than five codings": capture("past", codings=6),
    }
    past_lines = {
        "over 200 levels deep": line("past", nested(200)),
        "over 1,000,000 values": line("past", "[" + "0," * 9_000_000 + "0]"),
        "over twice as long as http.content.limit": line("past", " " * 22_000_000),
    }
    within = capture("record", headers=1000, fields=990, size=1_000_000, codings=5)
    (tmp_path / "in.warc").write_bytes(b"".join([*past.values(), within]))
    quoted = json.dumps('",' * 1_000_001)
    (tmp_path / "in.jsonl").write_bytes(
        b"".join([*past_lines.values(), line("line", f"[{nested(198)}, {quoted}]")])
    )
    refusals = nutch.fails("import", "c/segments", "in.warc", "in.jsonl", props={"http.content.limit": 10**7})
    assert [message for message in past | past_lines if message not in refusals] == []
    assert library.bodies(tmp_path / "c") == {"http://a.test/record": b"text", "http://a.test/line": b"text"}


def test_records_that_claim_a_gigabyte_cost_what_they_hold(nutch, tmp_path):
    liar = warcs.record("response", "http://a.test/", b" " * 10_000, fields={"Content-Length": str(1 << 30)})
    sound = warcs.response("http://a.test/sound", b"text")
    (tmp_path / "in.warc.gz").write_bytes(gzip.compress(liar) * 10_000 + gzip.compress(sound))
    assert "where its length says" in nutch.fails(
        "import", "c/segments", "in.warc.gz", props={"http.content.limit": 30_000_000}
    )
    assert library.bodies(tmp_path / "c") == {"http://a.test/sound": b"text"}


def test_a_table_whose_record_claims_over_a_gigabyte(nutch, tmp_path):
    def text(name):
        return bytes([len(name)]) + name.encode()

    key, value = text("http://a.test/"), ((1 << 30) + 1).to_bytes(4) + bytes(8)
    header = [
        b"SEQ\x06",
        text("org.apache.hadoop.io.Text"),
        text("org.apache.nutch.crawl.CrawlDatum"),
        b"\1\0",
    ]
    header += [text("org.apache.hadoop.io.compress.SnappyCodec"), bytes(4 + 16)]
    file = tmp_path / "db/current/part-r-00000/data"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"".join([*header, len(key + value).to_bytes(4), len(key).to_bytes(4), key, value]))
    assert re.search("part-r-00000/data.*more than 1 GiB", nutch.fails("readdb", "db", "-stats"))


def test_an_engine_that_never_answers(nutch, cleanup):
    port = cleanup.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
    props = {
        "index.writers.solr": f"http://127.0.0.1:{port}/solr/c",
        "index.writers.timeout": 0.2,
        "index.writers.retries": 0,
    }
    refusal = nutch.fails(
        "index", CRAWL / "crawldb", "-dir", CRAWL / "segments", "-out", "index", props=props
    )
    assert re.search("(?i)timeout|timed out", refusal)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """200 words are near "owl"."""
    records = [{"id": n, "content": f"owl{n // 20}{chr(97 + n % 20)}"} for n in range(200)]
    return index_records(
        Capped(tmp_path_factory.mktemp("limits")), [*records, {"id": "a", "content": "a " * 50_000}]
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a", *["-facet", "site"] * 101], "at most 100 facets"),
        (["owl~2 " * 1000], "over 20,000 terms"),
        ([f'"{"a " * 1000}"~5', "-Dsearch.timeout.ms=300"], "past its time limit"),
    ],
    ids=["facets", "terms", "time"],
)
def test_queries(tmp_path, index, words, message):
    assert message in Capped(tmp_path, 400).fails("search", index, *words)


def test_hits_too_large_for_one_answer(tmp_path):
    nutch = Capped(tmp_path, 500)
    value = "." * 10**7
    with (tmp_path / "in").open("w") as file:
        file.writelines(f'{{"id": {n}, "large": "{value}"}}\n' for n in range(27))
    nutch("index", "-jsonl", "in", "-out", "index", props={"index.batch.mb": 1})
    (tmp_path / "in").unlink()
    assert "over 256 MiB; ask for fewer" in nutch.fails("search", "index", "*:*", "-n", 27)


def test_a_fuzzy_word_takes_the_nearest_terms(nutch, index):
    assert nutch.search(index, "owl~2")["total"] == 50


@pytest.fixture(scope="module")
def server(index):
    with Cluster(index.parent) as cluster:
        yield cluster.serve(index)


@pytest.mark.parametrize(
    ("path", "form", "status", "message"),
    [
        ("/api/search", "q=" + "a" * (256 << 10), 413, "over 256 KiB"),
        ("/api/search", "q=a" + "&_" * 1000, 400, "over 1,000 parameters"),
        ("/api/search", "q=a" + "&_" * 999, 200, '"total":1'),
        ("/api/search", "q=a" + "&filter=a" * 101, 400, "at most 100 filters"),
        ("/api/search", "q=a" + f"&filter={'a+' * 1000}" * 100, 400, "over 20,000 terms"),
        ("/api/search", "q=a&n=10001", 400, "from 0 to 10000"),
        ("/api/complete", "q=owl&n=101", 400, "from 1 to 100"),
        ("/solr/nutch/select", "q=a&defType=edismax&qf=" + "content+" * 101, 400, "at most 100 fields"),
    ],
    ids=["body", "parameters", "within", "filters", "terms", "hits", "completions", "fields"],
)
def test_requests(server, path, form, status, message):
    with closing(server.connect()) as connection:
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": len(form)}
        connection.request("POST", path, form if status != 413 else "", headers)
        reply = connection.getresponse()
        assert (reply.status, message in (text := reply.read().decode())) == (status, True), text
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{server.process.pid}/status").read_text())
    assert int(peak[1]) < 200 << 10


def test_a_list_of_removals_too_long_for_a_cluster(nutch, cluster):
    index = index_records(nutch, [{"id": "a"}])
    (index / "removed.txt").write_text(numbered(f"url http://a.test/{'x' * 100}{{}}\n", 40_000))
    cluster.add_node()
    assert "removed.txt is over 4 MiB" in nutch.fails("deploy", index, "-servers", cluster.servers_file)
