"""From seeds to search nodes by way of Hadoop, beside the same crawl on this machine."""

import json
import re

import pytest

from rig import dumps
from rig.doc_sites import POSTGRESQL, PYTHON
from rig.nginx import Site
from rig.nutch import FULL_SPEED

QUERIES = ["vacuum freeze", '"create table"', "tutorial", "list comprehension", "title:index", "replica*"]


def segment_records(nutch, segments, names):
    """Whatever their order, and whichever segment they are in."""
    text = "".join(dumps.dump(nutch, "readseg", f"{segments}/{name}") for name in names)
    return dumps.without_times(re.sub(r"Recno:: \d+|Date ?= ?[^=]* GMT|_rs_=\d+", "", text))


@pytest.mark.parametrize("runner", ["hdfs", "yarn"])
def test_a_crawl_equals_the_embedded_runners(request, runner, nutch, nginx, cluster):
    if runner == "yarn":
        request.getfixturevalue("unhurried")
    hdfs = request.getfixturevalue(runner)
    sites = [Site(doc.root, f"127.0.7.{n}") for n, doc in enumerate([POSTGRESQL, PYTHON], 1)]
    nginx(*sites)
    words = [*(site.url("/index.html") for site in sites), "-shards", 2, "--num-fetchers", 2]
    words += ["-rounds", 3 if runner == "yarn" else 2]
    props = dict(FULL_SPEED) | {"mapreduce.job.reduces": 3}
    nutch("crawl", "crawl", *words, props=props)
    log = nutch("crawl", hdfs / "crawl", *words, props=props, timeout=1800).stderr
    print(log)
    assert ("application_" in log) == (runner == "yarn")
    assert len(hdfs.names("crawl/crawldb/current")) == 3

    for command, table in (("readdb", "crawldb"), ("readlinkdb", "linkdb")):
        here, there = (dumps.dump(nutch, command, f"{crawl}/{table}") for crawl in ("crawl", hdfs / "crawl"))
        assert len(here) > 100_000
        assert dumps.without_times(re.sub(r"_rs_=\d+", "", here)) == dumps.without_times(
            re.sub(r"_rs_=\d+", "", there)
        )
    names = [path.name for path in (nutch.cwd / "crawl/segments").glob("2*")]
    assert segment_records(nutch, "crawl/segments", names) == segment_records(
        nutch, hdfs / "crawl/segments", [name for name in hdfs.names("crawl/segments") if name[0] == "2"]
    )

    for _ in range(2):
        cluster.add_node()
    cluster.deploy(hdfs / "crawl/index")
    server = cluster.serve()
    for query in QUERIES:
        expected = nutch.search("crawl", query)
        found = server.search(query)
        assert expected["total"] > 0
        assert (found["total"], json.dumps(found["hits"])) == (
            expected["total"],
            json.dumps(expected["hits"]),
        )
