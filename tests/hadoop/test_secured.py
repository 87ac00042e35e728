"""The WebHDFS client against a pair of real NameNodes that want Kerberos and speak only TLS."""

import json

import pytest

from rig.cluster import Cluster
from rig.nutch import Nutch
from rig.secured_hdfs import SecuredHdfs

CRAWLDB = "hdfs://pair/reader/crawldb"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    with SecuredHdfs(tmp_path_factory.mktemp("secured")) as hdfs:
        nutch = Nutch(hdfs.folder)
        (nutch.cwd / "seeds").write_text("https://a.test/\n")
        nutch("inject", "crawldb", "seeds")
        (nutch.cwd / "in.jsonl").write_text(json.dumps({"url": "https://a.test/", "content": "nuthatch"}))
        nutch("index", "-jsonl", "in.jsonl", "-out", "index")
        for name in "crawldb", "index":
            hdfs.order(f"put {nutch.cwd / name} /reader/{name}")
        yield hdfs


def look_up(nutch, env, crawldb=CRAWLDB):
    return nutch("readdb", crawldb, "-url", "https://a.test/", env=env, check=False, timeout=60)


def assert_reads(nutch, secured, env, crawldb=CRAWLDB):
    result = look_up(nutch, env, crawldb)
    assert result.stdout == look_up(nutch, {}, secured.folder / "crawldb").stdout, result.stderr
    assert "db_unfetched" in result.stdout


def with_token(secured, token):
    return secured.env(None) | {"NUTHATCH_HDFS_TOKEN": token}


def test_a_ticket_or_a_token_opens_every_spelling_of_a_path(nutch, secured):
    for root in "hdfs://", "hdfs://pair", "swebhdfs://pair", f"swebhdfs://{secured.web_addresses[0]}":
        assert_reads(nutch, secured, secured.env(), f"{root}/reader/crawldb")
    assert_reads(nutch, secured, with_token(secured, secured.order("token")))


def test_each_refusal_names_its_cause(nutch, secured):
    def refusal(env):
        result = look_up(nutch, env)
        assert result.returncode > 0
        return result.stderr

    assert "kinit" in refusal(secured.env(None))
    assert "kinit" in refusal(secured.env(None) | {"HADOOP_USER_NAME": "reader"})
    assert "Permission denied: user=stranger" in refusal(secured.env("stranger"))
    assert "CURL_CA_BUNDLE" in refusal(
        secured.env() | {"CURL_CA_BUNDLE": "/etc/ssl/certs/ca-certificates.crt"}
    )
    token = secured.order("token")
    secured.order("forget")
    message = refusal(with_token(secured, token))
    assert "token" in message
    assert token not in message


def test_a_ticket_or_a_token_may_write(nutch, secured):
    secured.order(f"put {secured.folder / 'index'} /reader/edited")
    for url, env in (
        ("https://b.test/", secured.env()),
        ("https://c.test/", with_token(secured, secured.order("token"))),
    ):
        nutch("remove", "hdfs:///reader/edited", url, env=env)
    listed = nutch("remove", "hdfs:///reader/edited", "-list", env=secured.env()).stdout
    assert "https://b.test/" in listed
    assert "https://c.test/" in listed


def test_a_node_pulls_with_its_own_ticket_and_one_token(secured, tmp_path):
    with Cluster(tmp_path, secured.env()) as cluster:
        cluster.add_node()
        for step in "first", "once its token has lapsed":
            before = int(secured.order("tokens"))
            cluster.deploy("hdfs:///reader/index")
            # The NameNode makes one for each read that brings none, and keeps it for a day.
            assert int(secured.order("tokens")) - before == 2, f"{step}: the deployer's and the node's"
            assert cluster.serve().search("nuthatch")["total"] == 1
            secured.order("forget")
            for file in (cluster.nodes[0].data / "files").iterdir():
                file.unlink()


def test_commands_follow_a_failover_and_outlast_a_name_node(nutch, secured):
    token = with_token(secured, secured.order("token"))
    for order in "activate 1", "stop 0":
        secured.order(order)
        assert_reads(nutch, secured, secured.env())
        assert_reads(nutch, secured, token)
