"""Who may reach the service, by which client, and what it refuses."""

import asyncio
import json
import os
import socket
import ssl
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import capnp
import pytest

from records import index_records
from rig.cluster import Cluster
from rig.namespaces import own_host
from rig.paths import BUILD, ROOT
from rig.random_text import RandomText

BIRDS = [
    {"id": "wren", "title": "Wren", "content": "A small brown bird"},
    {"id": "jay", "title": "Jay", "content": "Larger than a wren"},
]


@pytest.fixture
def server(nutch, cluster):
    return cluster.serve(index_records(nutch, BIRDS))


def run(*command, **env):
    return subprocess.run(list(map(str, command)), env=os.environ | env, capture_output=True, text=True)


def test_the_installed_library_builds_the_example(server, tmp_path):
    assert run("cmake", "--install", BUILD, "--prefix", tmp_path / "usr").returncode == 0
    flags = run(
        "pkg-config",
        "--cflags",
        "--libs",
        "nuthatch-client",
        PKG_CONFIG_PATH=str(tmp_path / "usr/lib/pkgconfig"),
    )
    built = run(
        "g++",
        "-std=c++20",
        ROOT / "examples/clients/search.cc",
        *flags.stdout.split(),
        "-o",
        tmp_path / "search",
    )
    assert built.returncode == 0, built.stderr
    *hits, titles = run(tmp_path / "search", server.address, "wren").stdout.splitlines()
    assert ([hit.split("\t")[1] for hit in hits], titles) == (["wren", "jay"], "In titles: 1")
    server.kill()
    assert server.address in run(tmp_path / "search", server.address, "wren").stderr


def test_the_python_example(server):
    result = run(sys.executable, ROOT / "examples/clients/search.py", server.address, "wren")
    assert [line.split("\t")[1:] for line in result.stdout.splitlines()] == [
        ["wren", "Wren"],
        ["jay", "Jay"],
    ], result.stderr


def test_a_client_connects_again_after_a_restart(nutch, cluster, server):
    with nutch.start("search", "-broker", server.address, "-batch", "-") as client:
        for _ in range(2):
            print("wren", file=client.stdin, flush=True)
            assert json.loads(client.stdout.readline())["total"] == 2
            server.kill()
            server = cluster.serve("index", listen=server.address)


def test_off_loopback_rpc_needs_a_token(nutch, tmp_path):
    index_records(nutch, BIRDS)
    with own_host() as host, Cluster(tmp_path) as cluster:
        here = host.address[:-1] + "1"
        assert "NUTCH_NODE_TOKEN" in nutch.fails("node", "-data", "data", "-listen", f"{here}:0")
        server = cluster.serve("index", listen=f"{here}:0")
        assert server.search("wren")["total"] == 2
        assert "needs a token" in nutch.fails("search", "-broker", server.address, "wren")


def test_tokens_and_tls(nutch, tmp_path):
    for name in "ours", "other":
        files = ["-keyout", tmp_path / f"{name}.key", "-out", tmp_path / f"{name}.pem"]
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        assert (
            run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files).returncode == 0
        )
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbffor searching\r\n")
    client = {"tls.ca.file": "ours.pem", "search.token.file": "token"}
    props = client | {"tls.cert.file": "ours.pem", "tls.key.file": "ours.key"}
    with Cluster(tmp_path, {"NUTCH_NODE_TOKEN": "for nodes"}, props) as cluster:
        cluster.add_node("localhost")
        index_records(nutch, BIRDS)
        assert "token is wrong" in nutch.fails(
            "deploy", "index", "-servers", cluster.servers_file, props=client
        )
        cluster.deploy("index")
        server = cluster.serve(listen="localhost:0")

        search = ["search", "-broker", server.address, "wren"]
        assert "2 hits" in nutch(*search, props=client).stdout
        assert "token is wrong" in nutch.fails(*search, props={"tls.ca.file": "ours.pem"})
        assert "certificate" in nutch.fails(*search, props=client | {"tls.ca.file": "other.pem"})
        assert server.address in nutch.fails(*search, props={"search.token.file": "token"})
        trust = ssl.create_default_context(cafile=tmp_path / "ours.pem")
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)
        )
        with opener.open(server.url + "/api/search?q=wren") as reply:
            assert json.load(reply)["total"] == 2


def test_admin_needs_its_token_in_a_header(server):
    token = server.admin_link.partition("token=")[2]
    assert [server.get("/admin").status, server.get("/admin", token=token).status] == [401, 200]
    for headers in (
        {},
        {"Authorization": "Bearer "},
        {"Authorization": "Bearer " + token[:-1]},
        {"Cookie": f"token={token}"},
    ):
        for method, name in ("GET", "status"), ("GET", "crawl"), ("POST", "rollback"):
            assert server.get(f"/admin/api/{name}", headers, method, token=token).status == 401
    assert server.admin("status")["documents"] == 2
    assert "no nodes" in server.admin("rollback", "POST")["error"]


def test_other_sites_get_only_what_cors_and_origin_allow(cluster, server):
    friend = {"Origin": "https://friend.test"}
    assert "Access-Control-Allow-Origin" not in server.get("/api/search", friend).headers
    assert server.get("/api/search", {"Host": "rebound.test:80"}).status == 403

    shared = cluster.serve("index", "-cors", "https://Friend.test/", "-origin", "https://search.test")
    assert shared.get("/api/search", friend).headers["Access-Control-Allow-Origin"] == "https://friend.test"
    assert (
        "Access-Control-Allow-Origin"
        not in shared.get("/api/search", {"Origin": "https://else.test"}).headers
    )
    assert "Access-Control-Allow-Origin" not in shared.get("/admin/api/status", friend, "OPTIONS").headers
    assert shared.get("/api/search", {"Host": "search.test"}).status == 200


@pytest.mark.parametrize("name", ["../../../../escaped", "/tmp/escaped", "..", "a/b", ""])
def test_a_file_name_cannot_leave_the_data_folder(nutch, cluster, name):
    node = cluster.add_node()
    manifest = (index_records(nutch, BIRDS) / "manifest.json").read_text()
    schema = capnp.load(
        str(ROOT / "rpc/schema/node_v1.capnp"), imports=[str(Path(capnp.__file__).parents[1])]
    )

    async def stage(**file):
        host, port = node.address.split(":")
        stream = await capnp.AsyncIoStream.create_connection(host=host, port=int(port))
        client = capnp.TwoPartyClient(stream)
        service = (await client.bootstrap().cast_as(schema.NodeGate).open("")).node
        held = await service.lease(False)
        file = {"name": "_0.si", "is_side": False, "bytes": 1, "hash": "0" * 32} | file
        try:
            await service.stage(held.lease, json.dumps({"manifest": manifest, "shards": [[file]]}), [0])
        except capnp.KjException as error:
            return error.description
        finally:
            stream.close()

    assert "is not the name" in asyncio.run(capnp.run(stage(name=name)))
    assert "is not a hash" in asyncio.run(capnp.run(stage(hash=name)))


def test_a_node_leaves_other_peoples_folders_alone(nutch, tmp_path):
    (tmp_path / "mine/files").mkdir(parents=True)
    assert "empty directory" in nutch.fails("node", "-data", "mine", "-listen", "0")


def connect(address):
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=15)


@pytest.mark.parametrize(
    "sent",
    [
        b"NONSENSE\r\n\r\n",
        b"GET /" + b"a" * 200_000,
        b"POST /api/search HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n",
        b"\0\0\0\0\xff\xff\xff\x7f",
        b"\xff" * 64,
    ],
    ids=["method", "long line", "long body", "long message", "segments"],
)
def test_an_oversized_or_malformed_request_is_refused_at_once(server, sent):
    start = time.monotonic()
    with connect(server.address) as client:
        try:
            client.sendall(sent)
            assert b" 200 " not in client.recv(20)
        except ConnectionError:
            pass  # It hung up before we had finished.
    assert time.monotonic() - start < 3
    assert server.search("wren")["total"] == 2


def test_slow_clients_block_no_one_and_are_dropped(cluster, server):
    openings = [b"", b"GET / HTTP/1.1\r\nHost:", b"\0\0"] * 50
    with ExitStack() as stack:
        clients = [stack.enter_context(connect(server.address)) for _ in openings]
        for client, opening in zip(clients, openings, strict=True):
            client.sendall(opening)
        clients.append(stack.enter_context(connect(cluster.add_node().address)))
        assert server.search("wren")["total"] == 2
        for client in clients:
            while data := client.recv(4096):
                assert b" 200 " not in data


@pytest.mark.parametrize("where", ["serve", "node"])
def test_a_full_queue_sheds_load_with_a_clear_answer(nutch, cluster, where):
    text = RandomText(2)
    index_records(nutch, [text.document(n) for n in range(5000)])
    props = {f"{where}.threads": 1, f"{where}.queue": 1}
    cluster.add_node(props=props)
    cluster.deploy("index")
    server = cluster.serve(props=props)
    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(lambda _: server.get("/api/search", q=text.words[0], n=3000), range(24)))
    assert {reply.status for reply in replies} == {200, 503}
    shed = [reply for reply in replies if reply.status == 503]
    assert all("try again" in reply.json()["error"] and reply.headers["Retry-After"] for reply in shed)
    assert f'nuthatch_queries_total{{outcome="overloaded"}} {len(shed)}\n' in server.get("/metrics").text
