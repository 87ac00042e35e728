"""Each HTTP endpoint, one request at a time over one connection."""

import statistics
import time
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlencode

from bench.doors.sample import Sample
from bench.doors.timing import Timing, Timings
from bench.measure import private_bytes
from rig.cluster import Server

MOST_REQUESTS = 300
MOST_SECONDS = 0.7


class Endpoint(NamedTuple):
    path: str
    purpose: str
    sign: str  # Most answers must hold it.
    parameters: Callable[[], dict[str, object]] = dict


def _endpoints(sample: Sample) -> list[Endpoint]:
    def query(**more: object) -> Callable[[], dict[str, object]]:
        return lambda: {"q": sample.query(), **more}

    def common(**more: object) -> Callable[[], dict[str, object]]:
        return lambda: {"q": sample.common_word(), **more}

    def page() -> dict[str, object]:
        return {"url": sample.url()}

    search, solr = "/api/search", "/solr/nutch/select"
    solr_extras = {
        "hl": "true",
        "hl.tag.pre": "**",
        "facet": "true",
        "facet.field": "host",
        "fq": "lang:en",
        "q.op": "AND",
    }
    return [
        Endpoint(search, "", "snippet", query()),
        Endpoint(search, "a misspelt word", "did_you_mean", lambda: {"q": sample.misspelt_word()}),
        Endpoint(search, "a common word, 3 facets", "site1.test", common(facet="site,type,lang")),
        Endpoint(search, "a common word, by date", "2024-", common(sort="date")),
        Endpoint(search, "a common word, 1 hit a site", "snippet", common(perSite=1)),
        Endpoint(search, "a common word, the middle page", "snippet", common(start=sample.pages // 2)),
        Endpoint(search, "a common word, 1,000 hits", "snippet", common(n=1000)),
        Endpoint("/api/complete", "1 letter", '["', lambda: {"q": sample.words(1)[0]}),
        Endpoint(
            "/api/complete",
            "a word and 2 letters",
            '["',
            lambda: {"q": f"{sample.words(1)} {sample.words(1)[:2]}"},
        ),
        Endpoint(solr, "", "title", query()),
        Endpoint(solr, "filter, facet, highlights", "**", query(**solr_extras)),
        Endpoint("/rss", "", "<item>", query()),
        Endpoint("/", "", "nh-hit", query()),
        Endpoint("/cached/body", "", "<main>", page),
        Endpoint("/inlinks", "", "<li>", page),
        Endpoint("/admin/api/status", "", "generation"),
        Endpoint("/admin/api/crawl", "", "site1"),
        Endpoint("/metrics", "", "nuthatch_queries_total"),
        Endpoint("/solr/nutch/admin/ping", "", "OK"),
        Endpoint("/api/openapi.json", "", "paths"),
        Endpoint("/opensearch.xml", "", "OpenSearchDescription"),
        Endpoint("/ready", "", "generation"),
    ]


def _median_seconds(server: Server, endpoint: Endpoint) -> float:
    headers = {"Authorization": "Bearer " + server.admin_link.partition("token=")[2]}
    times: list[float] = []
    signs = 0
    with closing(server.connect()) as connection:
        while len(times) < 5 or (len(times) < MOST_REQUESTS and sum(times) < MOST_SECONDS):
            target = f"{endpoint.path}?{urlencode(endpoint.parameters())}"
            start = time.perf_counter()
            connection.request("GET", target, headers=headers)
            reply = connection.getresponse()
            body = reply.read()
            times.append(time.perf_counter() - start)
            assert reply.status == 200, f"{target} gave {reply.status}: {body[:300]!r}"
            signs += endpoint.sign.encode() in body
    assert signs > len(times) / 2, f"answers such as that to {target} lack {endpoint.sign}: {body[:300]!r}"
    return statistics.median(times)


def time_endpoints(sample: Sample, server: Server) -> Timings:
    for endpoint in _endpoints(sample):
        label = f"`{endpoint.path}`" + (endpoint.purpose and f", {endpoint.purpose}")
        yield Timing(label, _median_seconds(server, endpoint), private_bytes(server.process.pid))
