"""Deploying an index that is on HDFS, and serving the pages of a crawl that is there."""

import json
import random
import re
import shutil
import signal
import time
from contextlib import ExitStack, closing
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import HTTPErrorProcessor, ProxyHandler, build_opener

import pytest

from rig.cluster import Load, wait_until
from rig.hadoop_cluster import write_site_file
from rig.nutch import FULL_SPEED, Nutch
from rig.random_text import RandomText
from rig.scripted_server import Reply

QUERIES = RandomText(1).queries(3)


class TakeAnyStatus(HTTPErrorProcessor):
    def http_response(self, request, response):
        return response


class Relay:
    """Stands before the NameNode for the processes that have its `env`, and sees what they ask for."""

    def __init__(self, hdfs, server, conf):
        self.server = server
        self.name_node = hdfs.setting("dfs.namenode.http-address")
        self.env = {"HADOOP_CONF_DIR": str(conf)}
        server.default = self.pass_on
        conf.mkdir()
        address = f"{server.address}:{server.port}"
        settings = {"fs.defaultFS": hdfs.setting("fs.defaultFS"), "dfs.namenode.http-address": address}
        write_site_file(conf / "core-site.xml", settings)

    def pass_on(self, request):
        with build_opener(ProxyHandler({}), TakeAnyStatus).open(
            f"http://{self.name_node}{request.path}"
        ) as reply:
            headers = {name: reply.headers[name] for name in ["Location"] if name in reply.headers}
            return Reply(reply.read(), reply.status, headers)

    def bytes_read(self):
        queries = [parse_qs(urlsplit(path).query) for path in self.server.paths()]
        return sum(int(query["length"][0]) for query in queries if query["op"] == ["OPEN"])


@pytest.fixture
def relay(hdfs, serve, tmp_path):
    return lambda name: Relay(hdfs, serve(), tmp_path / name)


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """Folders 1 and 2: generations of one index of 2 shards, the second of which changes every page."""
    nutch = Nutch(tmp_path_factory.mktemp("indexes"))
    for version in 1, 2:
        text = RandomText(1)
        records = [text.document(n) | {"id": f"https://h.test/{n}", "version": version} for n in range(3000)]
        (nutch.cwd / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        nutch("index", "-jsonl", "in.jsonl", "-out", "index", "-shards", 2)
        shutil.copytree(nutch.cwd / "index", nutch.cwd / str(version))
    return nutch.cwd


def copied_bytes(output):
    return int(re.search(r"Copied ([\d,]+) bytes", output)[1].replace(",", ""))


def size_of(folder, pattern="shard-*/*"):
    return sum(file.stat().st_size for file in folder.glob(pattern))


def assert_answers_alike(nutch, broker, index):
    def hits(*target):
        lines = nutch("search", *target, "-batch", "-", stdin="\n".join(QUERIES)).stdout.splitlines()
        return [
            (hit["id"], hit["score"], hit["fields"]) for line in lines for hit in json.loads(line)["hits"]
        ]

    assert hits("-broker", broker.address) == hits(index) != []


def start_slow_deploy(nutch, cluster, url, rate="200K"):
    process = nutch.start("deploy", url, "-servers", cluster.servers_file, "-rate", rate)
    wait_until(lambda: size_of(cluster.nodes[0].data, "partial/*") > 50000)
    return process


def test_nodes_pull_their_shards_and_the_deployer_reads_only_the_manifest(
    nutch, cluster, hdfs, relay, indexes
):
    url = hdfs.put(indexes / "1", "crawl/index").removesuffix("/index")
    hdfs.write("crawl/segments/.keep", b"")
    removals = b"url https://h.test/7\n"
    hdfs.write("crawl/removed.txt", removals)
    nodes, deployer = relay("nodes"), relay("deployer")
    cluster.env = nodes.env
    for _ in range(2):
        cluster.add_node()
    cluster.env = deployer.env
    copied = copied_bytes(cluster.deploy(url).stdout)
    assert deployer.bytes_read() == size_of(indexes / "1", "manifest.json") + len(removals)
    assert nodes.bytes_read() == copied == sum(size_of(node.data, "files/*") for node in cluster.nodes)

    hdfs.remove("crawl/index/shard-0")  # Neither a second deploy nor a restart needs what has been pulled.
    assert copied_bytes(cluster.deploy(url).stdout) == 0
    cluster.restart(0)
    cluster.nodes[1].kill()
    shutil.copytree(indexes / "1", nutch.cwd / "index")
    (nutch.cwd / "index/removed.txt").write_bytes(removals)
    broker = cluster.serve()
    assert len(broker.search("*:*", n=3000)["hits"]) == 2999
    assert_answers_alike(nutch, broker, "index")


def test_an_index_that_jobs_built_is_deployed(nutch, cluster, hdfs, indexes):
    nutch("index", "-jsonl", indexes / "in.jsonl", "-out", hdfs / "index", "-shards", 2)
    cluster.add_node()
    cluster.deploy(hdfs / "index")
    assert_answers_alike(nutch, cluster.serve(), indexes / "2")


def test_a_killed_deploy_keeps_to_its_rate_changes_nothing_and_is_resumed(nutch, cluster, hdfs, indexes):
    cluster.add_node()
    cluster.deploy(indexes / "1")
    broker = cluster.serve()
    url = hdfs.put(indexes / "2", "index")
    with Load(broker, QUERIES) as load:
        start = time.monotonic()
        with start_slow_deploy(nutch, cluster, url) as process:
            wait_until(lambda: broker.admin("status")["nodes"][0]["status"]["copied_bytes"] > 200_000)
            process.kill()
        wait_until(lambda: not broker.admin("status")["nodes"][0]["status"]["arriving"])
        arrived = size_of(cluster.nodes[0].data, "partial/*")
        assert arrived <= (time.monotonic() - start) * 200_000 + (64 << 10)
        assert broker.generation() == 1
        assert 0 < copied_bytes(cluster.deploy(url).stdout) <= size_of(indexes / "2") - arrived
        wait_until(lambda: broker.generation() == 2)
    assert load.faults == []
    assert_answers_alike(nutch, broker, indexes / "2")


def test_a_deploy_turns_to_the_generation_that_replaces_its_own(nutch, cluster, hdfs, indexes):
    cluster.add_node()
    url = hdfs.put(indexes / "1", "index")
    hdfs.put(indexes / "2", "next")
    with start_slow_deploy(nutch, cluster, url, "400K") as process:
        process.send_signal(signal.SIGSTOP)
        hdfs.remove("index")
        hdfs.ask("PUT", "next", "RENAME", destination=f"{hdfs.root}/index")
        process.send_signal(signal.SIGCONT)
        output, messages = process.communicate()
    assert "newer generation" in messages
    assert output.startswith("Generation 2")
    assert_answers_alike(nutch, cluster.serve(), indexes / "2")


def test_a_damaged_index_is_not_deployed(cluster, hdfs, indexes):
    cluster.add_node()
    cluster.deploy(indexes / "1")
    url = hdfs.put(indexes / "2", "index")
    victim = max((indexes / "2/shard-1").iterdir(), key=lambda file: file.stat().st_size)
    path, size = f"index/shard-1/{victim.name}", victim.stat().st_size

    def refusal():
        result = cluster.deploy(url, check=False)
        assert result.returncode > 0
        return result.stderr

    hdfs.write(path, bytes(size))
    assert f"{victim.name} keeps failing its checksum" in refusal()
    hdfs.write(path, bytes(size - 1))
    assert f"{path} has {size - 1} bytes" in refusal()
    hdfs.remove(path)
    assert f"{path}: No such file" in refusal()
    assert cluster.serve().generation() == 1


def test_a_node_reads_only_the_file_systems_that_it_was_told_of(cluster, hdfs, relay, indexes):
    url = hdfs.put(indexes / "1", "index")
    elsewhere = relay("elsewhere")
    node = cluster.add_node()
    by_another_way = f"webhdfs://{elsewhere.server.address}:{elsewhere.server.port}{hdfs.root}/index"
    refusal = cluster.deploy(by_another_way, check=False).stderr
    assert f"{node.address}: this node reads only from {hdfs.setting('fs.defaultFS')}" in refusal
    assert not any("shard-" in path for path in elsewhere.server.paths())

    cluster.env = {"HADOOP_CONF_DIR": ""}
    cluster.restart(0)
    cluster.env = {}
    assert f"{node.address}: this node knows no NameNode" in cluster.deploy(url, check=False).stderr


def test_what_cannot_be_done_is_explained(nutch, cluster, hdfs):
    for command in ["search", hdfs / "index", "word"], ["serve", hdfs / "index", "-listen", "127.0.0.1:0"]:
        assert f"nutch deploy {hdfs / 'index'} -servers FILE" in nutch.fails(*command)
    cluster.add_node()
    assert f"no index at {hdfs / 'index'}" in cluster.deploy(hdfs / "index", check=False).stderr
    (nutch.cwd / "in.jsonl").write_text('{"id": "1", "content": "word"}')
    nutch("index", "-jsonl", "in.jsonl", "-out", "old")
    manifest = json.loads((nutch.cwd / "old/manifest.json").read_text())
    del manifest["shards"][0]["files"], manifest["shards"][0]["side_files"]
    hdfs.write("index/manifest.json", json.dumps(manifest).encode())
    assert "run nutch index on it once more" in cluster.deploy(hdfs / "index", check=False).stderr


@pytest.fixture
def crawl(nutch, serve, cluster):
    """The site of the crawl in `c`, whose index a node serves. Its pages come to 9 MB compressed."""
    noise = random.Random(1).randbytes
    pages = {f"/{n}": f"<title>Page {n}</title><p>ring {n}<!-- {noise(60000).hex()} -->" for n in range(130)}
    site = serve(pages | {"/": "".join(f'<a href="{path}">to {path}</a>' for path in pages)})
    nutch("crawl", "c", site.url(), props=FULL_SPEED)
    cluster.add_node()
    cluster.deploy("c")
    return site


def test_cached_pages_inlinks_and_the_crawls_status_come_from_hdfs(nutch, cluster, hdfs, relay, crawl):
    url = hdfs.put(nutch.cwd / "c", "c")
    local, watched = cluster.serve("c"), relay("serve")
    cluster.env = watched.env
    remote = cluster.serve("-servers", cluster.servers_file, "-crawl", url)
    assert remote.get("/cached/body", url=crawl.url("/77")).text == crawl.routes["/77"]
    largest_part = max(file.stat().st_size for file in nutch.cwd.glob("c/segments/*/content/*/data"))
    assert watched.bytes_read() < largest_part / 3
    assert "to /77" in remote.get("/inlinks", url=crawl.url("/77")).text
    for path in "/cached", "/inlinks":
        assert remote.get(path, url=crawl.url("/99")).text == local.get(path, url=crawl.url("/99")).text
    assert remote.admin("crawl") == local.admin("crawl")

    thrifty = cluster.serve(
        "-servers", cluster.servers_file, "-crawl", url, props={"serve.hdfs.crawldb.mb": 0}
    )
    status = thrifty.admin("crawl")
    assert f"nutch readdb {url}/crawldb -stats" in status["note"]
    assert (status["hosts"], status["rounds"]) == ([], local.admin("crawl")["rounds"])

    # While HDFS gives no answer, more requests wait for it than the broker has threads, and searches go on.
    watched.server.default = Reply(delay=60)
    with ExitStack() as stack:
        for _ in range(40):
            connection = stack.enter_context(closing(remote.connect()))
            connection.request("GET", "/cached?" + urlencode({"url": crawl.url("/7")}))
        wait_until(lambda: sum(visit.end is None for visit in watched.server.visits) >= 8)
        assert (remote.search("ring")["total"], remote.generation()) == (130, local.generation())
