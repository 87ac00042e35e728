"""How connections to the service carry large answers, and how they end."""

import asyncio
import json
import os
import socket
import ssl
import subprocess
from pathlib import Path

import capnp
import pytest

from records import ids, index_records
from rig.cluster import Cluster
from rig.namespaces import own_host
from rig.paths import NUTCH_BIN, ROOT
from rig.random_text import RandomText

WREN = [{"id": "wren", "content": "A small brown bird"}]


def connect(server):
    host, port = server.address.split(":")
    return socket.create_connection((host, int(port)), timeout=20)


def read_to_end(client):
    with client.makefile("rb") as stream:
        head, _, body = stream.read().partition(b"\r\n\r\n")
    return head.decode(), body


def test_an_answer_may_be_larger_than_a_call(nutch, cluster):
    records = [{"id": str(n), "title": "bird", "note": "." * 1_000_000} for n in range(20)]
    cluster.add_node()
    cluster.deploy(index_records(nutch, records))
    patient = {"search.timeout.ms": 60_000}
    result = nutch("search", "-broker", cluster.serve(props=patient).address, "bird", "-n", 20, "-json")
    answer = json.loads(result.stdout)
    assert not answer["partial"]
    assert [len(hit["fields"]["note"]) for hit in answer["hits"]] == [1_000_000] * 20


def test_searches_whose_caller_has_gone_are_not_made(nutch, cluster):
    text = RandomText(2)
    index = index_records(nutch, [text.document(n) for n in range(3000)])
    server = cluster.serve(index, props={"serve.threads": 1})
    schema = capnp.load(
        str(ROOT / "rpc/schema/search_v1.capnp"), imports=[str(Path(capnp.__file__).parents[1])]
    )

    async def ask_and_leave():
        host, port = server.address.split(":")
        stream = await capnp.AsyncIoStream.create_connection(host=host, port=int(port))
        client = capnp.TwoPartyClient(stream)
        service = (await client.bootstrap().cast_as(schema.SearchGate).open("")).service
        calls = [service.search({"query": text.words[0], "count": 3000}) for _ in range(500)]
        await calls[0]
        client.close()
        stream.close()

    asyncio.run(capnp.run(ask_and_leave()))
    assert server.search(text.words[0])["hits"]  # It waits behind whatever is still queued.
    assert 2 <= server.metric('queries_total{outcome="ok"}') < 250


@pytest.mark.parametrize("method", ["GET", "HEAD"])
@pytest.mark.parametrize("ending", ["HTTP/1.0", "HTTP/1.1\r\nConnection: TE, Close"])
def test_a_client_that_reads_to_the_end_gets_there(nutch, cluster, method, ending):
    with connect(cluster.serve(index_records(nutch, WREN))) as client:
        client.sendall(f"{method} /api/search?q=bird {ending}\r\n\r\n".encode())
        head, body = read_to_end(client)
    assert head.startswith("HTTP/1.1 200") and "Connection: close" in head
    assert ids(json.loads(body)) == ["wren"] if method == "GET" else not body


def test_closing_cuts_no_answer_short_under_tls(nutch, cluster, tmp_path):
    certificate = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(["openssl", *certificate.split()], cwd=tmp_path, check=True, capture_output=True)
    index = index_records(nutch, [WREN[0] | {"note": "." * 8_000_000}])
    server = cluster.serve(index, props={"tls.cert.file": "cert", "tls.key.file": "key"})
    trust = ssl.create_default_context(cafile=tmp_path / "cert")
    with trust.wrap_socket(
        connect(server), server_hostname="localhost", suppress_ragged_eofs=False
    ) as client:
        client.sendall(b"GET /api/search?q=bird HTTP/1.0\r\n\r\n")
        _, body = read_to_end(client)
    assert len(json.loads(body)["hits"][0]["fields"]["note"]) == 8_000_000


def test_a_form_is_asked_for_and_read_whole(nutch, cluster):
    form = b"q=brown\0bird&n=x"
    with connect(cluster.serve(index_records(nutch, WREN))) as client:
        client.sendall(
            b"POST /api/search HTTP/1.1\r\nConnection: close\r\nExpect: 100-continue\r\n"
            b"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: %d\r\n\r\n" % len(form)
        )
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(form)
        assert "n takes a whole number" in json.loads(read_to_end(client)[1])["error"]


@pytest.mark.parametrize("header", ["Content-Length: many", "Transfer-Encoding: gzip"])
def test_a_body_of_unknown_length_is_the_clients_mistake(nutch, cluster, header):
    with connect(cluster.serve(index_records(nutch, WREN))) as client:
        client.sendall(f"POST /api/search HTTP/1.1\r\n{header}\r\n\r\n".encode())
        head, body = read_to_end(client)
    assert head.startswith("HTTP/1.1 400")
    assert body == b"Content-Length or Transfer-Encoding is not valid\n"


def test_a_node_and_a_broker_are_not_mistaken_for_each_other(nutch, cluster, tmp_path):
    (tmp_path / "wrong.txt").write_text(cluster.serve(index_records(nutch, WREN)).address)
    assert "not a node" in nutch.fails("deploy", "index", "-servers", "wrong.txt")
    assert "not a nutch serve" in nutch.fails("search", "-broker", cluster.add_node().address, "bird")


@pytest.mark.parametrize("address", ["240.0.0.1", "[2001::1]"])
def test_a_node_may_be_on_a_reserved_range(nutch, tmp_path, address):
    index_records(nutch, WREN)
    token = {"NUTCH_NODE_TOKEN": "secret"}
    with own_host() as host, Cluster(tmp_path, token) as cluster:
        subprocess.run([*host.launcher, "ip", "address", "add", address.strip("[]"), "dev", "lo"], check=True)
        (tmp_path / "nodes").write_text(cluster.add_node(address, host.launcher).address)
        deploy = [*host.launcher, NUTCH_BIN, "deploy", "index", "-servers", "nodes"]
        result = subprocess.run(deploy, cwd=tmp_path, env=os.environ | token, capture_output=True, text=True)
    assert "Copied" in result.stdout, result.stderr


def test_a_port_that_is_taken_or_closed_is_named(nutch, cluster):
    node = cluster.add_node()
    taken = nutch.fails("node", "-data", "other", "-listen", node.address)
    assert f"cannot listen on {node.address}: Address already in use; -listen" in taken
    node.kill()
    assert f"{node.address}: Connection refused" in nutch.fails("search", "-broker", node.address, "bird")
