"""Nodes, deploys and brokers as separate processes, with faults under steady load."""

import json
import random
import re
import shutil
import time

import pytest

from records import index_records
from rig.cluster import Cluster, Load, wait_until
from rig.namespaces import own_host
from rig.nutch import Nutch
from rig.random_text import RandomText

QUERIES = RandomText(1).queries(3)


def pages(version, count=3000):
    text = RandomText(1)
    return [
        text.document(n)
        | {"url": f"https://h{n % 9}.test/{n}", "date": f"20{n % 25:02}-01-01", "version": version}
        for n in range(count)
    ]


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """Folders 1, 2 and 3: generations of one index of 8 shards, each of which changes every page."""
    nutch = Nutch(tmp_path_factory.mktemp("indexes"))
    for version in 1, 2, 3:
        shutil.copytree(index_records(nutch, pages(version), "-shards", 8), nutch.cwd / str(version))
    return nutch.cwd


@pytest.fixture
def broker(cluster, indexes):
    """Serves generation 1 from three nodes, with two replicas."""
    for _ in range(3):
        cluster.add_node()
    cluster.deploy(indexes / "1")
    return cluster.serve()


def copied_bytes(result):
    return int(re.search(r"Copied ([\d,]+) bytes", result.stdout)[1].replace(",", ""))


def placement(broker):
    return [set(member["shards"]) for member in broker.admin("status")["deployment"]["members"]]


def holds_its_share(broker, number, generation):
    status = broker.admin("status")
    node = status["nodes"][number]["status"]
    share = status["deployment"]["members"][number]["shards"]
    held = [each["shards"] for each in node["holdings"] if each["generation"] == generation] if node else []
    return held == [share] and node["deployment"] == status["deployment"]


def versions_in(answer):
    return {hit["fields"]["version"] for hit in answer["hits"]}


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["-any", "-start", 7, "-n", 30],
        ["-sort", "date:asc", "-count"],
        ["-perSite", 2, "-facet", "site"],
        ["-explain", "-n", 2],
    ],
    ids=str,
)
def test_eight_shards_on_three_nodes_answer_as_one_shard_on_one_node(
    nutch, cluster, broker, tmp_path, cleanup, flags
):
    (tmp_path / "single").mkdir()
    single = cleanup.enter_context(Cluster(tmp_path / "single"))
    single.add_node()
    single.deploy(index_records(nutch, pages(1)))

    queries = RandomText(1).queries(15)

    def comparable(query, answer):
        if set(query) & set("*?[{"):  # What is said of a pattern depends on the terms that its shard has.
            answer["hits"] = [(hit["id"], hit["score"]) for hit in answer["hits"]]
        return answer | {"took_us": 0, "did_you_mean": ""}

    def answers(*target):
        lines = nutch("search", *target, "-batch", "-", *flags, stdin="\n".join(queries)).stdout.splitlines()
        return list(map(comparable, queries, map(json.loads, lines), strict=True))

    expected = answers("index")
    assert sum(len(answer["hits"]) > 1 for answer in expected) > 80
    assert answers("-broker", single.serve().address) == expected
    unprepared = cluster.serve(props={"broker.common.words": 0})
    broker.wait_until_learned()
    for each in broker, unprepared, unprepared:  # The second time it has met the words.
        assert answers("-broker", each.address) == expected


def test_common_words_are_known_before_any_query_has_used_them(nutch, cluster):
    pick = random.Random(1).choice
    verbs, trees = ["climb", "climbs", "climbing"], [f"tree{n}" for n in range(50)]
    records = [{"id": str(n), "content": f"{pick(verbs)} {pick(trees)} " * (1 + n % 7)} for n in range(900)]
    for _ in range(3):
        cluster.add_node()
    index_records(nutch, [*records, {"id": "rare", "title": "climbed"}], "-shards", 6)
    alone, broker = cluster.serve("index"), cluster.serve()
    unprepared = cluster.serve(props={"broker.common.words": 0})

    def rounds_for(server, query):
        before = server.metric("broker_rounds_total")
        assert server.search(query, suggest=False)["hits"] == alone.search(query)["hits"] != []
        return server.metric("broker_rounds_total") - before

    for generation in 1, 2:  # The second has deleted documents.
        cluster.deploy("index", "-replicas", 1)
        for server in alone, broker, unprepared:
            wait_until(lambda server=server, wanted=generation: server.generation() == wanted)
        broker.wait_until_learned()
        queries = [f"climbing {tree}" for tree in trees]
        rounds = [rounds_for(broker, query) for query in queries]
        assert set(rounds) == {1, 2}, "a second round is for winners that were not likely"
        assert [rounds_for(unprepared, query) - 1 for query in queries] == rounds
        index_records(nutch, [record | {"content": "climbs"} for record in records[:70]])


def test_a_lone_node_is_searched_as_soon_as_it_is_back(cluster, indexes):
    cluster.add_node()
    cluster.deploy(indexes / "1")
    broker = cluster.serve(props={"broker.hedge.ms": 2000})
    for _ in range(5):
        cluster.nodes[0].kill()
        wait_until(lambda: broker.metric("nodes_up") == 0)
        assert broker.search(QUERIES[0])["partial"]
        cluster.restart(0)
        assert not broker.search(QUERIES[0])["partial"]


def test_suggestions_and_refusals_cross_the_nodes(nutch, cluster):
    records = [{"id": str(n), "content": "nuthatch climbs" if n % 2 else "nutmeg"} for n in range(40)]
    for _ in range(2):
        cluster.add_node()
    cluster.deploy(index_records(nutch, records, "-shards", 4), "-replicas", 1)
    broker = cluster.serve(props={"search.max.terms": 1})
    assert broker.search("nuthach climbs")["did_you_mean"] == "nuthatch climbs"
    assert sorted(broker.get("/api/complete", q="nut").json()["completions"]) == ["nuthatch", "nutmeg"]
    assert "search.max.terms" in broker.search("nut*")["error"]


@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_losing_a_node_loses_no_query(cluster, broker, fault):
    with Load(broker, QUERIES) as load:
        for number in range(2):
            getattr(cluster.nodes[number], fault)()
            wait_until(lambda: "nuthatch_nodes_up 2" in broker.get("/metrics").text)
            load.let_pass(50)
            cluster.restart(number) if fault == "kill" else cluster.nodes[number].thaw()
            wait_until(lambda: "nuthatch_nodes_up 3" in broker.get("/metrics").text)
            load.let_pass(50)
    assert load.faults == []


def test_a_cut_link_loses_no_query(tmp_path, indexes):
    with own_host() as host, Cluster(tmp_path, {"NUTCH_NODE_TOKEN": "secret"}) as cluster:
        cluster.add_node(host.address, host.launcher)
        cluster.add_node()
        cluster.add_node()
        cluster.deploy(indexes / "1")
        broker = cluster.serve()
        with Load(broker, QUERIES) as load:
            for state, up in ("down", 2), ("up", 3):
                host.set_link(state)
                wait_until(lambda up=up: f"nuthatch_nodes_up {up}" in broker.get("/metrics").text)
                load.let_pass(100)
    assert load.faults == []


def test_deploys_and_rollbacks_lose_no_query_and_mix_no_generations(cluster, broker, indexes):
    with Load(broker, QUERIES) as load:
        for args, generation in (
            ([indexes / "2"], 2),
            (["-rollback"], 1),
            ([indexes / "3"], 3),
            ([indexes / "2"], 2),
        ):
            cluster.deploy(*args)
            wait_until(lambda generation=generation: broker.generation() == generation)
            assert versions_in(broker.search("*:*")) == {str(generation)}
            load.let_pass(50)
    assert load.faults == []
    assert max(len(versions_in(answer)) for answer in load.answers) == 1
    assert [len(list((node.data / "releases").iterdir())) for node in cluster.nodes] == [2, 2, 2]


def test_a_result_that_lacks_a_shard_names_it(nutch, cluster, broker):
    lost = sorted(placement(broker)[0] & placement(broker)[1])
    cluster.nodes[0].kill()
    cluster.nodes[1].freeze()
    answer = broker.search("*:*", count=True)
    assert (answer["partial"], answer["missing_shards"]) == (True, [f"shard-{n}" for n in lost])
    assert 0 < answer["total"] < 3000
    assert f"shard-{lost[0]}" in nutch("search", "-broker", broker.address, "*:*").stdout
    assert (broker.get("/health").status, broker.get("/ready").status) == (200, 503)


def test_a_node_that_missed_a_deploy_or_lost_its_disk_catches_up(cluster, broker, indexes):
    cluster.nodes[0].kill()
    assert "catches up" in cluster.deploy(indexes / "2").stdout
    wait_until(lambda: broker.generation() == 2)
    cluster.restart(0)
    wait_until(lambda: holds_its_share(broker, 0, 2))

    cluster.nodes[1].kill()
    shutil.rmtree(cluster.nodes[1].data)
    wait_until(lambda: not holds_its_share(broker, 1, 2))
    cluster.restart(1)
    wait_until(lambda: holds_its_share(broker, 1, 2))


def test_a_node_that_restarts_with_a_damaged_file_gets_it_again(cluster, broker):
    cluster.nodes[0].kill()
    wait_until(lambda: not holds_its_share(broker, 0, 1))
    file = next(cluster.nodes[0].data.rglob("*.nvd"))
    sound = file.read_bytes()
    file.write_bytes(sound[:100] + bytes(50) + sound[150:])
    cluster.restart(0)
    wait_until(lambda: holds_its_share(broker, 0, 1))
    assert file.read_bytes() == sound


def test_a_broker_with_an_old_servers_file_finds_new_nodes(cluster, indexes):
    old = cluster.add_node()
    cluster.deploy(indexes / "1")
    broker = cluster.serve("-servers", shutil.copy(cluster.servers_file, cluster.folder / "old.txt"))
    cluster.add_node()
    with Load(broker, QUERIES) as load:
        cluster.deploy(indexes / "2", "-drain", old.address)
        wait_until(lambda: broker.generation() == 2)
    assert load.faults == []


def start_slow_deploy(nutch, cluster, broker, index):
    process = nutch.start("deploy", index, "-servers", cluster.servers_file, "-rate", "300K")
    wait_until(
        lambda: all(node["status"]["copied_bytes"] > 30000 for node in broker.admin("status")["nodes"])
    )
    return process


def test_a_killed_deploy_changes_nothing_and_is_resumed(nutch, cluster, broker, indexes):
    size = sum(file.stat().st_size for file in (indexes / "2").rglob("shard-*/*"))
    with Load(broker, QUERIES) as load:
        with start_slow_deploy(nutch, cluster, broker, indexes / "2") as process:
            assert "another deploy is under way" in cluster.deploy(indexes / "3", check=False).stderr
            process.kill()
        load.let_pass(50)
        assert broker.generation() == 1
        assert 0 < copied_bytes(cluster.deploy(indexes / "2")) < 2 * size - 90000
        wait_until(lambda: broker.generation() == 2)
    assert load.faults == []


def test_a_corrupt_copy_is_never_served(nutch, cluster, broker, indexes):
    with start_slow_deploy(nutch, cluster, broker, indexes / "2") as process:
        process.kill()
    victim = max((cluster.nodes[0].data / "partial").iterdir(), key=lambda file: file.stat().st_size)
    victim.write_bytes(bytes(victim.stat().st_size))
    assert "checksum" in cluster.deploy(indexes / "2").stderr
    wait_until(lambda: broker.generation() == 2)
    assert broker.search("*:*", n=3000)["hits"] == nutch.search(indexes / "2", "*:*", "-n", 3000)["hits"]


def test_a_damaged_index_is_not_deployed(cluster, broker, indexes, tmp_path):
    file = next(shutil.copytree(indexes / "2", tmp_path / "bad").rglob("*.pos"))
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    assert file.name in cluster.deploy("bad", check=False).stderr
    assert broker.generation() == 1


def test_a_disk_that_takes_no_more_leaves_the_old_generation(cluster, broker, indexes):
    cluster.restart(2, ["prlimit", "--fsize=20000"])
    wait_until(lambda: "nuthatch_nodes_up 3" in broker.get("/metrics").text)
    with Load(broker, QUERIES) as load:
        failed = cluster.deploy(indexes / "2", check=False)
        assert failed.returncode > 0
        assert re.search(f"{cluster.nodes[2].address}: .*File too large", failed.stderr)
        time.sleep(0.3)
        assert versions_in(broker.search("*:*")) == {"1"}
        cluster.restart(2)
        cluster.deploy(indexes / "2")
        wait_until(lambda: broker.generation() == 2)
    assert load.faults == []


def test_a_small_change_copies_little(nutch, cluster):
    records = pages(1, 20000)
    for _ in range(2):
        cluster.add_node()
    whole = copied_bytes(cluster.deploy(index_records(nutch, records, "-shards", 2)))
    assert copied_bytes(cluster.deploy("index")) == 0
    changed = index_records(nutch, [record | {"version": 2} for record in records[::100]])
    assert 0 < copied_bytes(cluster.deploy(changed)) < whole * 0.05


def test_joining_and_draining_move_only_what_they_must(cluster, broker):
    before = placement(broker)
    new = cluster.add_node()
    assert new.address in cluster.deploy("-rebalance", "-plan").stdout
    assert list((new.data / "files").iterdir()) == []
    with Load(broker, QUERIES) as load:
        cluster.deploy("-rebalance")
        wait_until(lambda: len(placement(broker)) == 4)
        joined = placement(broker)
        assert all(now <= then for now, then in zip(joined, before, strict=False))
        assert sorted(map(len, joined)) == [4, 4, 4, 4]

        cluster.deploy("-drain", cluster.nodes[0].address)
        wait_until(lambda: placement(broker)[0] == set())
        assert all(now >= then for now, then in zip(placement(broker)[1:], joined[1:], strict=True))
        assert list((cluster.nodes[0].data / "files").iterdir()) == []
        load.let_pass(50)
    assert load.faults == []
    assert "POST" in broker.admin("rollback")["error"]


def test_a_servers_file_as_people_save_it(cluster, indexes):
    port = cluster.add_node().address.split(":")[1]
    cluster.servers_file.write_bytes(
        f"\ufeff# Ours\r\n\r\n 127.0.0.1\t{port} # first\r\n127.0.0.1:{port}\r\n".encode()
    )
    assert "replicas 1" in cluster.deploy(indexes / "1", "-plan").stdout
    assert "2 replicas" in cluster.deploy(indexes / "1", "-replicas", 2, check=False).stderr
    cluster.servers_file.write_text("127.0.0.1 1\nlocalhost\n")
    assert "servers.txt:2:" in cluster.deploy(indexes / "1", check=False).stderr
