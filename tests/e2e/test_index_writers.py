"""The writers for Solr and OpenSearch, set up as a Nutch user has them."""

import base64
import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from fetching import links_to
from pages import REFRESH, index_crawl, page, with_home
from rig import engines
from rig.engines import Engine, ScriptedEngine
from rig.nutch import clean_environment
from rig.paths import GOLDEN, NUTCH_BIN, ROOT
from rig.scripted_server import Reply, ScriptedServer

WRITERS = """<writers xmlns="http://lucene.apache.org/nutch">
<writer id="solr" class="org.apache.nutch.indexwriter.solr.SolrIndexWriter">
  <parameters><param name="url" value="{url}"/><param name="commitSize" value="10"/>{more}</parameters>
  {mapping}
</writer>
<writer id="bulk" class="org.apache.nutch.indexwriter.elastic.ElasticIndexWriter">
  <parameters><param name="host" value="127.0.0.1"/><param name="port" value="{port}"/>
    <param name="max.bulk.docs" value="10"/>{more}</parameters>{mapping}
</writer></writers>"""
MAPPING = """<mapping><copy><field source="title" dest="title,search"/></copy><rename/>
<remove><field source="segment"/></remove></mapping>"""
GOLDEN_CRAWL = [
    GOLDEN / "crawl/crawldb",
    "-linkdb",
    GOLDEN / "crawl/linkdb",
    "-dir",
    GOLDEN / "crawl/segments",
]


def settings_for(nutch, engine, **parameters):
    more = "".join(f'<param name="{name}" value="{value}"/>' for name, value in parameters.items())
    (nutch.cwd / "writers.xml").write_text(
        WRITERS.format(url=engine.url, port=engine.port, more=more, mapping=MAPPING)
    )
    return {
        "indexer.indexwriters.file": "writers.xml",
        "plugin.includes": f"index-(basic|anchor)|indexer-{'solr' if engine.is_solr else 'elastic'}",
        "index.writers.backoff.ms": 1,
    }


@pytest.fixture(scope="module")
def real_engine(tmp_path_factory):
    started = {}

    def start(is_solr):
        engines.require_real_engines()
        if is_solr and is_solr not in started:
            started[True] = stack.enter_context(engines.real_solr(tmp_path_factory.mktemp("solr")))
        elif is_solr not in started:
            sys.path.append(str(ROOT))
            from bench.serve.opensearch import OpenSearch

            node = OpenSearch(tmp_path_factory.mktemp("opensearch"))
            stack.enter_context(node.running("/_cluster/health"))
            started[False] = Engine(False, int(node.address.split(":")[1]))
        return started[is_solr]

    with ExitStack() as stack:
        yield start


@pytest.fixture(params=["solr", "bulk"])
def scripted(request, serve):
    return ScriptedEngine(request.param == "solr", serve())


@pytest.fixture(params=["scripted-solr", "scripted-bulk", "real-solr", "real-opensearch"])
def engine(request, serve, real_engine):
    is_solr = request.param.endswith("solr")
    chosen = real_engine(is_solr) if request.param.startswith("real") else ScriptedEngine(is_solr, serve())
    chosen.reset({})
    return chosen


@pytest.fixture
def site(serve):
    return serve(with_home({f"/{name}": page(f"Page {name}", f'"ring" 环 {name}') for name in "abc"}))


def test_an_engine_that_nutch_filled_keeps_its_ids_and_loses_what_nutch_would_delete(nutch, engine):
    lines = (GOLDEN / "dumps/index-dummy.txt").read_text().splitlines()
    added = {line.split("\t")[1] for line in lines if line.startswith("add")}
    stale = {"http://127.0.1.1:18180/missing.html"}
    engine.reset({url: {"id": url, "title": "Old"} for url in added | stale | {"http://other.test/"}})
    props = settings_for(nutch, engine)
    assert engine.url in nutch("index", *GOLDEN_CRAWL, "-out", "index", props=props).stdout
    noindex = {"http://127.0.1.1:18180/noindex.html"}
    assert set(engine.documents()) == (added - noindex) | stale | {"http://other.test/"}
    nutch("clean", GOLDEN / "crawl/crawldb", "-out", "index", props=props)
    assert set(engine.documents()) == (added - noindex) | {"http://other.test/"}

    doc = engine.documents()["http://127.0.1.1:18180/fruit/apples.html"]
    assert set(doc) == {
        "id",
        "url",
        "host",
        "title",
        "search",
        "content",
        "anchor",
        "tstamp",
        "digest",
        "boost",
    }
    assert (doc["search"], doc["tstamp"][:10], len(doc["digest"])) == (doc["title"], "2027-01-02", 32)


def test_a_crawl_sends_what_changed_and_remove_deletes(nutch, engine, site):
    props = REFRESH | settings_for(nutch, engine)
    assert "4 sent, 0 deleted" in nutch("crawl", "c", site.url(), props=props).stdout
    assert '"ring" 环 a' in engine.documents()[site.url("/a")]["content"]
    site.routes |= {"/a": page("Changed", "new"), "/b": Reply("", 410)}
    assert "1 sent, 1 deleted" in nutch("crawl", "c", props=props).stdout
    assert "0 sent, 0 deleted" in nutch("crawl", "c", props=props).stdout
    assert "still has the pages" in nutch.fails("remove", "c", site.url("/c"))
    nutch("remove", "c", site.url("/c"), props=props)
    assert {url: doc.get("title") for url, doc in engine.documents().items()} == {
        site.url(): None,
        site.url("/a"): "Changed",
    }


def test_one_refused_document_is_named_and_the_others_arrive(nutch, engine, site):
    nutch("crawl", "c", site.url(), props=REFRESH)
    command = """sed '/Page b/s/}$/,"price":"dear"}/'"""
    result = index_crawl(nutch, props=settings_for(nutch, engine) | {"index.command": command}, check=False)
    assert (result.returncode, f"refused {site.url('/b')}: " in result.stderr) == (255, True), result.stderr
    assert "price" in result.stderr
    assert sorted(engine.documents()) == [site.url(path) for path in ("/", "/a", "/c")]


def test_long_urls_old_dates_and_whole_boosts_arrive(nutch, engine, serve):
    paths = ["/" + "long-" * 110 + end for end in "ab"]
    site = serve(with_home({path: page("Long", path[-1]) for path in paths}))
    (nutch.cwd / "seeds.txt").write_text(f"{site.url()}\tnutch.score=0\n")
    command = """sed 's/}$/,"founded":"0800-12-25"}/'"""
    props = (
        REFRESH
        | settings_for(nutch, engine)
        | {"index.command": command, "index.command.fields": "founded:date"}
    )
    nutch("crawl", "c", "-s", "seeds.txt", props=props)
    held = {doc["id"]: (doc["founded"], repr(doc["boost"])) for doc in engine.documents().values()}
    assert held == dict.fromkeys(map(site.url, ["/", *paths]), ("0800-12-25T00:00:00Z", "0.0"))
    nutch("remove", "c", site.url(paths[0]), props=props)
    assert sorted(doc["id"] for doc in engine.documents().values()) == [site.url(), site.url(paths[1])]


def test_a_new_index_is_not_typed_by_its_first_document(nutch, serve, real_engine):
    engine = real_engine(False)
    engine.call("DELETE", "")
    site = serve({"/": page("2024-03-01", links_to("/a")), "/a": page("Words", "text")})
    command = """sed '/"Words"/s/}$/,"price":1.5}/; /"Words"/!s/}$/,"price":3}/'"""
    props = REFRESH | {"index.writers.opensearch": engine.url, "index.command": command}
    nutch("crawl", "c", site.url(), props=props)
    assert len(engine.documents()) == 2
    assert engine.call("GET", "/_count?q=price:%5B1.25+TO+1.75%5D")["count"] == 1
    assert engine.call("GET", "/_mapping")["nutch"]["mappings"]["properties"]["tstamp"]["type"] == "date"


def test_a_busy_engine_is_tried_again_and_one_that_was_down_catches_up(nutch, scripted, site):
    props = REFRESH | settings_for(nutch, scripted) | {"index.writers.retries": 3}
    scripted.replies = [Reply("", 503)] * 4
    down = nutch("crawl", "c", site.url(), props=props, check=False)
    assert (down.returncode, "HTTP 503, at each of 4 tries" in down.stderr) == (255, True), down.stderr
    assert (scripted.documents(), len(nutch.search("c", "ring")["hits"])) == ({}, 3)
    scripted.replies = [Reply("", 429), Reply("", 503)]
    scripted.busy_for = set() if scripted.is_solr else {site.url("/b")}
    nutch("crawl", "c", props=props)
    assert sorted(scripted.changes) == [site.url(path) for path in ("/", "/a", "/b", "/c")]


def test_credentials_go_to_the_engine_and_nowhere_else(nutch, scripted, serve, tmp_path):
    secret = "hunter2-secret"
    props = settings_for(nutch, scripted, auth="true", username="ann", password=secret)
    other = serve()
    for reply in (
        Reply(secret, 401),
        Reply(f'{{"error":"{secret}"}}', 500),
        Reply("", 307, {"Location": other.url()}),
    ):
        scripted.replies = [reply]
        message = nutch.fails("index", *GOLDEN_CRAWL, "-out", "index", props=props)
        assert (f"HTTP {reply.status}" in message, secret in message) == (True, False)
    nutch("index", *GOLDEN_CRAWL, "-out", "index", props=props)
    header = "Basic " + base64.b64encode(f"ann:{secret}".encode()).decode()
    assert ({visit.headers["Authorization"] for visit in scripted.server.visits}, other.visits) == (
        {header},
        [],
    )
    assert not any(
        secret.encode() in file.read_bytes() for file in (tmp_path / "index").rglob("*") if file.is_file()
    )
    in_url = {"index.writers.solr": scripted.url.replace("//", f"//ann:{secret}@")}
    assert secret not in nutch.fails("clean", GOLDEN / "crawl/crawldb", "-out", "index", props=in_url)


def test_one_property_names_an_engine_which_then_gets_all_our_fields(nutch, scripted, site):
    name = "index.writers." + ("solr" if scripted.is_solr else "opensearch")
    nutch("crawl", "c", site.url(), props=REFRESH | {name: scripted.url + "/"})
    assert scripted.documents()[site.url("/a")]["type"] == ["text/html", "text", "html"]
    assert ('"match": "title"' in json.dumps(scripted.mappings)) != scripted.is_solr


def test_a_certificate_must_be_vouched_for(nutch, tmp_path):
    server = ScriptedServer()
    certificate = server.use_tls(tmp_path)
    engine = ScriptedEngine(False, server)
    props = {"index.writers.opensearch": engine.url.replace("http:", "https:")}
    with server:
        assert "index.writers.ca.file" in nutch.fails("index", *GOLDEN_CRAWL, "-out", "index", props=props)
        nutch("index", *GOLDEN_CRAWL, "-out", "index", props=props | {"index.writers.ca.file": certificate})
    assert len(engine.documents()) > 20


def test_nutchs_default_writer_with_no_solr_there_is_only_a_warning(tmp_path):
    alone = ["unshare", "--net", "--map-root-user"]
    if subprocess.run([*alone, "true"], check=False).returncode != 0:
        pytest.skip("no network namespace can be made, and port 8983 is not the tests' own")
    (tmp_path / "index-writers.xml").write_text(
        WRITERS.format(url="http://localhost:8983/solr/nutch", port=9200, more="", mapping="")
    )

    def index(*flags):
        command = [
            *alone,
            NUTCH_BIN,
            "index",
            *flags,
            *GOLDEN_CRAWL,
            "-deleteGone",
            "-out",
            tmp_path / "index",
        ]
        environment = clean_environment() | {"NUTCH_CONF_DIR": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    unasked = index()
    assert (unasked.returncode, "index.writers=none" in unasked.stderr) == (0, True)
    asked = index("-Dplugin.includes=indexer-solr", "-Dindex.writers.retries=0")
    assert (asked.returncode, "cannot write to Solr at http://localhost:8983" in asked.stderr) == (255, True)
