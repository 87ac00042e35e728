"""`nutch check` finds damage and names it, and `-repair` loses nothing that is still there."""

import json
import random
import re
import shutil

import pytest

from rig import dumps, sequence_file, stored
from rig.nutch import FULL_SPEED, Nutch
from rig.paths import GOLDEN
from rig.scripted_server import Reply, ScriptedServer

PAGES = 150


@pytest.fixture(scope="module")
def site():
    def page(number):
        words = " ".join(random.Random(number).randbytes(60).hex(" ", 4).split())
        body = f"<title>Page {number}</title>common only{number} {words}"
        headers = {"ETag": f'"{number}"'}
        return lambda request: Reply(
            *(("", 304) if request.headers["If-None-Match"] else (body, 200)), headers
        )

    links = "".join(f"<a href=/p{n}>anchor{n}</a> " for n in range(PAGES))
    with ScriptedServer({"/": links} | {f"/p{n}": page(n) for n in range(PAGES)}) as server:
        yield server


@pytest.fixture(scope="module")
def sound(tmp_path_factory, site):
    folder = tmp_path_factory.mktemp("sound")
    Nutch(folder)("crawl", "c", site.url(), "-shards", 2, props=FULL_SPEED)
    return folder / "c"


@pytest.fixture
def crawl(sound, tmp_path):
    return shutil.copytree(sound, tmp_path / "c")


def largest(folder, pattern):
    return max(folder.glob(pattern), key=lambda file: file.stat().st_size)


def flip(file, at=None):
    """Returns the damaged bytes."""
    data = bytearray(file.read_bytes())
    data[len(data) // 2 if at is None else at] ^= 0x10
    file.write_bytes(data)
    return bytes(data)


def records(file):
    return sequence_file.read(file)[1]


def damage_in(nutch, *args):
    result = nutch("check", *args, check=False)
    assert result.returncode == 1, result.stdout + result.stderr
    return result.stdout


def total(nutch, query, index="c"):
    return len(nutch.search(index, query, "-n", 500)["hits"])


def test_sound_data_passes(nutch, sound, tmp_path):
    stored.unpack(stored.STORED / "0.1.0.tar.xz", tmp_path)
    assert nutch("check", "crawl").stdout == "Checked 10 directories: all sound\n"
    for path in (sound, sound / "index", sound / "crawldb", "interrupted", "records", *GOLDEN.glob("crawl*")):
        assert "all sound" in nutch("check", path).stdout
    assert "no crawl, segment, database or index at" in nutch.fails("check", GOLDEN / "site")


def test_a_change_to_any_checksummed_file_is_found(nutch, crawl):
    pattern = re.compile(r"/(data|index|part-r-\d+|shard-[^/]*/[^/]*)$")
    files = [f for f in crawl.rglob("*") if f.is_file() and pattern.search(str(f)) and "/old/" not in str(f)]
    for file in random.Random(1).sample(sorted(files), 40):
        whole = file.read_bytes()
        flip(file, random.Random(file.name).randrange(len(whole)))
        assert f"{file.relative_to(crawl.parent)}" in damage_in(nutch, "c")
        file.write_bytes(whole)


def test_the_offset_is_named_and_nothing_is_changed(nutch, crawl):
    file = largest(crawl, "segments/*/content/*/data")
    damaged = flip(file, 3 * 4096 + 7)
    assert re.search(rf"{file.relative_to(crawl.parent)}\b.* {3 * 4096}\b", damage_in(nutch, "c"))
    assert file.read_bytes() == damaged


def test_one_damaged_body_costs_that_body_until_the_next_crawl(nutch, crawl, site):
    file = largest(crawl, "segments/*/content/*/data")
    before = records(file)
    damaged = flip(file)
    report = nutch("check", "c", "-repair").stdout

    [(lost, _)] = set(before) - set(records(file))
    assert records(file) == [record for record in before if record[0] != lost]
    assert f"Lost, and due to be fetched again: {lost}\n" in report
    assert [kept.read_bytes() for kept in crawl.glob("segments/.damaged/*/content/*/data")] == [damaged]

    site.visits.clear()
    nutch("crawl", "c", props=FULL_SPEED)
    assert [site.url(path) for path in site.paths() if path.startswith("/p")] == [lost]
    assert "common" in nutch("history", "c", lost, "-body").stdout
    assert total(nutch, "common") == PAGES


@pytest.mark.parametrize("seed", range(12))
def test_salvage_invents_nothing_and_keeps_all_that_is_untouched(nutch, crawl, seed):
    file = largest(crawl, "segments/*/content/*/data")
    before, data, chance = records(file), bytearray(file.read_bytes()), random.Random(seed)
    size = chance.choice([1, 30, 4096])
    at = (
        0
        if seed < 3
        else data.index(before[seed][0].encode()) + 20
        if seed < 6
        else chance.randrange(len(data))
    )
    data[at : at + size] = chance.choice([bytes(size), chance.randbytes(size), b""])
    file.write_bytes(data)
    nutch("check", file.parents[2], "-repair")
    assert set(records(file)) <= set(before)
    assert len(records(file)) >= len(before) - 2 - size * len(before) // len(data)


def test_a_cut_file_keeps_its_start(nutch, crawl):
    file = largest(crawl, "segments/*/content/*/data")
    before = records(file)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    nutch("check", "c", "-repair")
    assert PAGES // 2 - 3 <= len(records(file)) < PAGES
    assert records(file) == before[: len(records(file))]


@pytest.mark.parametrize("harm", [flip, lambda file: shutil.rmtree(file.parent)], ids=["changed", "missing"])
@pytest.mark.parametrize("table", ["parse_text", "parse_data", "crawl_fetch"])
def test_what_the_bodies_give_is_made_again(nutch, crawl, table, harm):
    file = largest(crawl, f"segments/*/{table}/*/data")
    before = records(file)
    harm(file)
    assert "Lost" not in nutch("check", "c", "-repair").stdout
    assert [url for url, _ in records(file)] == [url for url, _ in before]
    assert table != "parse_text" or records(file) == before
    nutch("index", "c/crawldb", "-dir", "c/segments", "-out", "fresh")
    assert total(nutch, "common", "fresh") == PAGES


def test_a_damaged_map_index_costs_nothing(nutch, crawl):
    file = largest(crawl, "segments/*/content/*/data")
    before = records(file)
    flip(file.with_name("index"))
    nutch("check", "c", "-repair")
    assert records(file) == before


@pytest.mark.parametrize("crawl_name", ["crawl", "crawl-block"])
def test_nutchs_own_segments_are_salvaged(nutch, tmp_path, crawl_name):
    shutil.copytree(GOLDEN / crawl_name, tmp_path / "c")
    file = largest(tmp_path, "c/segments/*/parse_text/*/data")
    urls = [url for url, _ in records(file)]
    flip(file)
    nutch("check", "c", "-repair")
    assert [url for url, _ in records(file)] == urls


def test_a_crawldb_takes_what_it_lost_from_before_its_last_update(nutch, crawl):
    before = dumps.statuses(nutch, "c/crawldb")
    flip(crawl / "crawldb/current/part-r-00000/data")
    assert re.search(r"kept 1\d\d records, and took [1-9]", nutch("check", "c", "-repair").stdout)
    assert dumps.statuses(nutch, "c/crawldb").keys() == before.keys()


@pytest.mark.parametrize(
    "pattern",
    ["linkdb/current/*/data", "index/shard-1/*.tim", "index/manifest.json", "index/pages-1/entries/*/data"],
)
def test_the_linkdb_and_the_index_are_rebuilt(nutch, crawl, site, pattern):
    nutch("remove", "c", site.url("/p3"))
    links = dumps.dump(nutch, "readlinkdb", "c/linkdb")
    flip(largest(crawl, pattern), 0)
    assert "1 repaired, all sound" in nutch("check", "c", "-repair").stdout
    assert dumps.dump(nutch, "readlinkdb", "c/linkdb") == links
    assert (total(nutch, "common"), total(nutch, "anchor:anchor7"), total(nutch, "only3")) == (
        PAGES - 1,
        1,
        0,
    )
    assert len(nutch("shards", "c").stdout.split()) == 2
    nutch("crawl", "c", "-nofetch")


@pytest.mark.parametrize(
    ("name", "at"), [("_sources", 3), ("_sources", 4), ("_segments", -1), ("_segments", 5)]
)
def test_the_linkdbs_lists_are_checked_and_made_again(nutch, crawl, name, at):
    file = crawl / "linkdb/current" / name
    whole = file.read_bytes()
    damaged = bytearray(whole)
    damaged[at] = 0xFF if name == "_sources" else 1
    file.write_bytes(damaged)
    assert f"linkdb/current/{name}" in damage_in(nutch, "c")
    assert "1 repaired, all sound" in nutch("check", "c", "-repair").stdout
    assert file.read_bytes() == whole


def test_a_damaged_catalog_is_found_and_imports_go_on_after_its_repair(nutch, tmp_path):
    pages = "".join(
        json.dumps({"url": f"http://a.test/{n}", "text": "owl", "time": 9}) + "\n" for n in range(3)
    )
    nutch("import", "c/segments", "-", stdin=pages)
    [file] = tmp_path.glob("c/segments/*/imported")
    whole = file.read_bytes()
    for at in [*range(0, len(whole) - 8, 23), 0]:
        file.write_bytes(whole)
        flip(file, at)
        assert f"{file.relative_to(tmp_path)}" in damage_in(nutch, "c")
    assert "1 repaired, all sound" in nutch("check", "c", "-repair").stdout
    assert "Imported: 3" in nutch("import", "c/segments", "-", stdin=pages).stdout


def test_an_index_of_records_gets_back_its_accelerators_and_is_never_replaced(nutch, crawl):
    lines = "".join(json.dumps({"id": f"r{n}", "content": "common ground"}) + "\n" for n in range(600))
    nutch("index", "-jsonl", "-", "-out", "c/records", stdin=lines)
    accelerators = largest(crawl, "records/*.side/*.accel")
    whole = accelerators.read_bytes()
    flip(accelerators)
    nutch("check", "c/records", "-repair")
    assert accelerators.read_bytes() == whole

    damaged = flip(file := largest(crawl, "records/shard-0/*.fdt"))
    assert "run `nutch index` again" in damage_in(nutch, "c", "-repair")
    assert file.read_bytes() == damaged


def test_a_file_that_is_only_strange_is_left_alone(nutch, crawl):
    table = largest(crawl, "segments/*/content/*/data").parents[1]
    shutil.rmtree(table)
    shutil.copytree(table.with_name("parse_text"), table)
    assert re.search("Not repaired: .* holds .*ParseText", damage_in(nutch, "c", "-repair"))
    assert records(table / "part-r-00000/data")
