"""The JSON API, Solr's /select, the feeds and the metrics."""

import json
import signal
import time
import xml.etree.ElementTree as ElementTree

import pysolr
import pytest
from openapi_schema_validator import OAS30Validator
from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from records import ids, index_records
from rig import java
from rig.cluster import Cluster, wait_until
from rig.nutch import Nutch

RECORDS = [
    {
        "id": "a",
        "url": "https://a.test/1",
        "title": "Rain <b>&</b> wind",
        "content": "A storm at sea",
        "price": 3,
        "date": "2024-03-01T00:00:00Z",
    },
    {"id": "b", "url": "https://a.test/2", "title": "Sun", "content": "No rain <script> today", "price": 1.5},
    {
        "id": "c",
        "url": "javascript:alert(1)",
        "title": "Wind",
        "content": "Gales \x1b\ufffe inland",
        "price": 2,
    },
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    nutch = Nutch(tmp_path_factory.mktemp("api"))
    with Cluster(nutch.cwd) as cluster:
        yield cluster.serve(index_records(nutch, RECORDS, "-shards", 2), "-prefix", "/find/")


@pytest.fixture
def solr(server):
    client = pysolr.Solr(server.url + "/solr/nutch")
    with client.get_session() as session:
        session.trust_env = False
        yield client


def found(results):
    return [document["id"] for document in results]


def test_answers_fit_the_openapi_description(server):
    description = server.get("/api/openapi.json").json()
    validate(description)
    assert description["servers"] == [{"url": "/find"}]
    values = {"q": "rain", "filter": "price:[1 TO 3]", "sort": "price:asc", "facet": "site", "start": 0}
    for parameter in description["paths"]["/api/search"]["get"]["parameters"]:
        values.setdefault(
            parameter["name"], 5 if parameter["schema"]["type"] == "integer" else parameter["name"] != "raw"
        )
    answer = server.get("/api/search", **values).json()
    assert ids(answer) == ["b", "a"]
    assert answer["hits"][0]["fields"]["content"] == RECORDS[1]["content"]
    for name, body in (
        ("Results", answer),
        ("Results", server.search("", n=-1)),
        ("Completions", server.get("/api/complete", q="ra").json()),
    ):
        OAS30Validator(
            {"$ref": f"#/components/schemas/{name}", "components": description["components"]}
        ).validate(body)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n": "many"}, "many"),
        ({"rows": 5}, "rows"),
        ({"sort": "title"}, "title"),
        ({"raw": 1, "q": "(("}, "position"),
        ({"filter": "colour:red"}, "colour"),
    ],
)
def test_a_bad_request_names_its_fault(server, parameters, message):
    reply = server.get("/api/search", **({"q": "rain"} | parameters))
    assert reply.status == 400
    assert message in reply.json()["error"]


def test_solr_queries(solr):
    assert json.loads(solr.ping())["status"] == "OK"
    assert sorted(found(solr.search("rain wind"))) == ["a", "b", "c"]
    assert found(solr.search("rain wind", **{"q.op": "AND"})) == ["a"]
    assert found(solr.search("rain", df="content")) == ["b"]
    assert found(solr.search("rain", defType="edismax", qf="title^0.01 content^9")) == ["b", "a"]
    assert found(solr.search("*:*", fq=["price:[2 TO *]", "-host:a.test"])) == ["c"]
    assert found(solr.search("-rain", fq="price:*")) == ["c"]
    assert found(solr.search("*", fq="rain wind", **{"q.op": "AND"})) == ["a"]
    assert found(solr.search("storm" + " OR nothing" * 200)) == ["a"]  # pysolr posts a long query.
    page = solr.search("*:*", sort="price desc", start=1, rows=1, fl="id,price")
    assert (page.hits, page.docs) == (3, [{"id": "c", "price": 2}])
    [document] = solr.search("storm", fl="*,score").docs
    assert document == RECORDS[0] | {"host": "a.test", "score": pytest.approx(1, abs=0.99)}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("id:a id:c", "ac"),
        ("id:(a c)", "ac"),
        ("id:c storm", "ac"),
        ("price:[3 TO *] price:{* TO 1.5] -nothing", "ab"),
        ("+host:a.test storm", "ab"),
        ("+rain id:c", "ab"),
        ('id:c^2 title:"rain b wind"~1 -id:c', "a"),
        ("id:b stor* gails~2", "abc"),
        ("host:a.test AND wind", "a"),
        (r"host:(a\.test OR other)", "ab"),
        ("title: rain", "a"),
    ],
)
def test_solr_takes_a_keyword_or_a_range_for_a_clause_like_any_other(solr, query, expected):
    assert sorted(found(solr.search(query))) == list(expected)


def test_solr_gives_the_best_score_on_any_page(solr):
    best = solr.search("rain wind", fl="score", sort="score desc,id asc").docs[0]["score"]
    assert solr.search("rain wind", fl="score", start=1).raw_response["response"]["maxScore"] == best


def test_solrj_reads_our_answers(server):
    assert java.SOLRJ.judge("SolrjClient", server.url + "/solr/nutch").splitlines() == [
        "ping 0",
        "found 2, best score true",
        "a 3.0 1709251200000 {title=[<em>Rain</em> &lt;b&gt;&amp;&lt;/b&gt; wind]}",
        "facets [host:[a.test (2)]]",
        "posted " + RECORDS[2]["content"],
        "refused 400 true",
    ]


def test_solr_highlights_and_facets(solr):
    results = solr.search(
        "rain",
        hl="true",
        facet="on",
        **{"facet.field": "host", "hl.simple.pre": "<i>", "hl.simple.post": "</i>"},
    )
    assert results.highlighting == {
        "a": {"title": ["<i>Rain</i> &lt;b&gt;&amp;&lt;/b&gt; wind"]},
        "b": {"content": ["No <i>rain</i> &lt;script&gt; today"]},
    }
    assert results.facets["facet_fields"] == {"host": ["a.test", 2]}


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("wt", "xml", "wt=xml"),
        ("group", "true", "group"),
        ("sort", "price asc, id asc", "one field"),
        ("fq", "date:[NOW-1DAY TO NOW]", "date:"),
        ("fq", "{!tag=a}host:a.test", "local parameters"),
        ("q", "colour:red", "colour"),
        ("fl", "sum(price,1)", "fl takes"),
        ("qf", "price", "not a text field"),
    ],
)
def test_solr_refuses_what_it_cannot_honour(server, name, value, message):
    reply = server.get("/solr/nutch/select", **({"q": "rain"} | {name: value}))
    assert (reply.status, reply.json()["error"]["code"]) == (400, 400)
    assert message in reply.json()["error"]["msg"]


def test_feeds_keep_text_as_text(server):
    query = "]]></title> OR wind OR \x01"
    channel = ElementTree.fromstring(server.get("/rss", q=query).body)[0]
    assert channel.findtext("title") == "Search: ]]></title> OR wind OR  "
    channel = ElementTree.fromstring(server.get("/rss", q="wind OR rain").body)[0]
    items = {item.findtext("guid"): item for item in channel.iter("item")}
    assert items["a"].findtext("title") == RECORDS[0]["title"]
    assert items["b"].findtext("description") == "No <b>rain</b> &lt;script&gt; today"
    assert items["c"].find("link") is None

    urls = [
        each.get("template")
        for each in ElementTree.fromstring(server.get("/opensearch.xml").body)
        if each.get("template")
    ]
    assert [url.split("?")[0] for url in urls] == [server.url + "/", server.url + "/rss"]


def test_prometheus_reads_the_metrics(server):
    def samples():
        families = text_string_to_metric_families(server.get("/metrics").text)
        return {
            (each.name, *each.labels.values()): each.value for family in families for each in family.samples
        }

    before = samples()
    server.search("rain")
    after = samples()
    for key in ("nuthatch_queries_total", "ok"), ("nuthatch_query_seconds_bucket", "+Inf"):
        assert after[key] == before[key] + 1
    assert after["nuthatch_documents",] == 3


def test_serve_tries_again_to_open_a_generation(nutch, cluster, tmp_path):
    server = cluster.serve(index_records(nutch, RECORDS[:1]))
    server.process.send_signal(signal.SIGSTOP)
    index_records(nutch, RECORDS, "-optimize")
    files = list(tmp_path.glob("index/**/*.tim"))
    for file in files:
        file.rename(file.with_suffix(".away"))
    server.process.send_signal(signal.SIGCONT)
    time.sleep(1)
    assert server.generation() == 1
    for file in files:
        file.with_suffix(".away").rename(file)
    wait_until(lambda: server.generation() == 2)


def test_serve_follows_new_generations(nutch, cluster):
    server = cluster.serve(index_records(nutch, RECORDS[:1]))
    index_records(nutch, RECORDS, "-optimize")
    wait_until(lambda: server.generation() == 2)
    assert server.search("rain")["total"] == 2
