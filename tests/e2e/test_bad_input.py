"""Bad input gets a failing exit code and a message with the file, place and cause, and loses nothing."""

import re
import resource
import shutil
import subprocess

import pytest

from rig import dumps
from rig.paths import GOLDEN, NUTCH_BIN

SEGMENT = "segments/20270102170413"
CRAWLDB_DATA = "crawldb/current/part-r-00000/data"
LINKDB_DATA = "linkdb/current/part-r-00000/data"

GOOD_COMMANDS = [
    "inject crawldb seeds",
    "generate crawldb segments",
    f"updatedb crawldb {SEGMENT}",
    f"invertlinks linkdb {SEGMENT}",
    "dedup crawldb",
    f"index crawldb -linkdb linkdb {SEGMENT}",
    "readdb crawldb -stats",
    "readlinkdb linkdb -dump out",
    f"readseg -dump {SEGMENT} out",
    f"fetch {SEGMENT}",
    f"parse {SEGMENT}",
    "search index apples",
    "shards index",
    "crawl new http://127.0.0.1:1/",
]


@pytest.fixture(autouse=True)
def golden_crawl(tmp_path):
    """Every test starts in a copy of the crawl that Nutch made."""
    shutil.copytree(GOLDEN / "crawl", tmp_path, dirs_exist_ok=True)
    shutil.copytree(GOLDEN / "seeds", tmp_path / "seeds")


def files_in(folder):
    """Every file's bytes. Locks are hidden and empty, so they do not count."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file: file.read_bytes() for file in files if file.name[0] != "." or file.stat().st_size}


@pytest.fixture
def refusal(nutch, tmp_path):
    """Runs a command that must fail and change no file. Returns its message."""

    def run(command, props=None):
        before = files_in(tmp_path)
        result = nutch(*command.split(), props=props, check=False)
        assert result.returncode > 1, result.stderr  # Scripts take 1 from `generate` for "nothing is due".
        assert files_in(tmp_path) == before
        return result.stderr

    return run


@pytest.mark.parametrize("command", GOOD_COMMANDS)
def test_an_unknown_flag(refusal, command):
    assert "-noSuchFlag" in refusal(command + " -noSuchFlag")


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("serach . apples", "did you mean search?"),
        ("-D a=b dedup crawldb", "the command must come before -D"),
        ("generate crawldb segments --top 5", "did you mean -topN?"),
        ("serve . -port 1", "unknown flag -port\n"),
        ("crawl new seeds", "a file of seeds goes after -s"),
        ("crawl . http.timeout=5", "a property goes after -D"),
        ("crawl segments http://127.0.0.1:1/", "is a part of a crawl; did you mean .?"),
        ("inject . seeds", "is a whole crawl; did you mean ./crawldb?"),
        (f"invertlinks . {SEGMENT}", "is a whole crawl; did you mean ./linkdb?"),
        ("readdb . -stats", "did you mean ./crawldb?"),
        ("why http://127.0.0.1:1/ .", "CRAWL_DIR must come before the URL"),
        ("history . 127.0.0.1:1/a", "is not a whole URL"),
    ],
)
def test_a_newcomers_slip_is_told_what_to_type(refusal, command, advice):
    assert advice in refusal(command)


def test_damage_points_to_the_repair(refusal, tmp_path):
    data = tmp_path / CRAWLDB_DATA
    data.write_bytes(data.read_bytes()[:300])
    assert "nutch check -repair" in refusal("dedup crawldb")


def test_segments_in_the_place_of_a_crawl(refusal, tmp_path):
    shutil.copytree(tmp_path / "segments", tmp_path / "imported")
    assert "move them into imported/segments" in refusal("crawl imported")


def test_flags_in_the_manner_of_other_programs(nutch):
    assert nutch("readdb", "-h").stdout.startswith("Usage: nutch readdb")
    url = "http://127.0.0.1:1/?a=b"
    assert nutch("readdb", "crawldb", f"--url={url}").stdout.startswith(f"URL: {url}\n")


@pytest.mark.parametrize("name", [command.split()[0] for command in GOOD_COMMANDS])
def test_no_arguments(refusal, name):
    assert "Usage:" in refusal(name)


@pytest.mark.parametrize(
    "command",
    [
        "inject crawldb absent",
        "generate absent segments",
        "fetch absent",
        "parse absent",
        "updatedb crawldb absent",
        "updatedb crawldb -dir absent",
        "invertlinks linkdb absent",
        "dedup absent",
        f"index absent {SEGMENT}",
        f"index crawldb -linkdb absent {SEGMENT}",
        "index crawldb absent",
        "index -jsonl absent -out index",
        "readdb absent -stats",
        "readlinkdb absent -dump out",
        "readseg -dump absent out",
        "readseg -list absent",
        "search absent apples",
        "shards absent",
        "crawl -s absent new 1",
    ],
)
def test_a_missing_path(refusal, tmp_path, command):
    assert "absent" in refusal(command)
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize(
    ("command", "flag", "value"),
    [
        ("generate crawldb segments", "-topN", "many"),
        ("generate crawldb segments", "-topN", "-5"),
        ("generate crawldb segments", "-numFetchers", "1.5"),
        ("dedup crawldb", "-group", "planet"),
        ("dedup crawldb", "-compareOrder", "colour"),
        (f"index crawldb {SEGMENT}", "-shards", "0"),
        ("readdb crawldb -dump out", "-format", "yaml"),
        ("readdb crawldb -dump out", "-status", "db_lost"),
        ("readdb crawldb -dump out", "-regex", "(unclosed"),
        ("crawl new http://127.0.0.1:1/", "-scope", "galaxy"),
    ],
)
def test_a_bad_value_for_a_flag(refusal, command, flag, value):
    assert value in refusal(f"{command} {flag} {value}")


@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        ("inject crawldb seeds", "db.fetch.interval.default", "soon"),
        ("generate crawldb segments", "generate.count.mode", "planet"),
        (f"updatedb crawldb {SEGMENT}", "db.update.additions.allowed", "perhaps"),
        ("crawl new http://127.0.0.1:1/", "fetcher.server.delay", "-3"),
        ("crawl new http://127.0.0.1:1/", "http.timeout", "10s!"),
    ],
)
def test_a_bad_value_for_a_property(refusal, command, name, value):
    message = refusal(command, {name: value})
    assert name in message
    assert value in message


def test_a_malformed_configuration_file(nutch, tmp_path):
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/nutch-site.xml").write_text("<configuration>\n<property>\n</configuration>\n")
    result = nutch("inject", "crawldb", "seeds", env={"NUTCH_CONF_DIR": "conf"}, check=False)
    assert result.returncode > 0
    assert "nutch-site.xml:3" in result.stderr


def test_good_seeds_beside_bad_ones_still_load(nutch, tmp_path):
    lines = ["http://a.test/", "", "b.test/no-scheme", "http://c.test/\tnutch.score=high", "http://d.test/"]
    (tmp_path / "mixed.txt").write_text("\n".join(lines))
    message = nutch.fails("inject", "new", "mixed.txt")
    assert re.search(r"mixed\.txt:3: .*b\.test/no-scheme", message)
    assert re.search(r"mixed\.txt:4: .*high", message)
    assert dumps.statuses(nutch, "new").keys() >= {"http://a.test/", "http://d.test/"}


def test_seeds_as_windows_saves_them(nutch, tmp_path):
    (tmp_path / "saved.txt").write_bytes(
        b"\xef\xbb\xbfHTTP://A.test/\r\n\r\n# A comment\r\n http://b.test \r\n"
    )
    nutch("inject", "new", "saved.txt")
    assert dumps.statuses(nutch, "new").keys() == {"http://a.test/", "http://b.test/"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"http://a.test/;nutch.score=2", "several cells"),
        (b"http://a.test/x,,", "several cells"),
        (b"http://a.test/caf\xe9", "not UTF-8"),
    ],
)
def test_seeds_that_would_be_misread(nutch, tmp_path, line, cause):
    (tmp_path / "saved.txt").write_bytes(b"# caf\xe9\nhttp://b.test/1,2;3\n" + line)
    assert re.search(rf"saved\.txt:3: .*{cause}", nutch.fails("inject", "new", "saved.txt"))
    assert dumps.statuses(nutch, "new").keys() == {"http://b.test/1,2;3"}


def test_a_seed_directory_with_a_subfolder(nutch, tmp_path):
    (tmp_path / "lists/more").mkdir(parents=True)
    (tmp_path / "lists/one.txt").write_text("\nhttp://a.test/\n\n")
    (tmp_path / "lists/more/two.txt").write_text("b.test\nhttp://c.test/\n")
    assert "lists/more/two.txt:1: " in nutch.fails("inject", "new", "lists")
    assert dumps.statuses(nutch, "new").keys() == {"http://a.test/", "http://c.test/"}


def truncate(data):
    return data[: len(data) * 2 // 3]


def overwrite(data):
    middle = len(data) // 2
    return data[:middle] + b"\x7f" * 300 + data[middle + 300 :]


@pytest.mark.parametrize(
    "damage", [truncate, overwrite, lambda _: b"", lambda _: b"Not a Hadoop file at all"]
)
@pytest.mark.parametrize(
    ("file", "command"),
    [
        (CRAWLDB_DATA, "readdb crawldb -stats"),
        (CRAWLDB_DATA, "readdb crawldb -dump out"),
        (CRAWLDB_DATA, "inject crawldb seeds"),
        (CRAWLDB_DATA, "generate crawldb segments"),
        (CRAWLDB_DATA, f"updatedb crawldb {SEGMENT}"),
        (CRAWLDB_DATA, "dedup crawldb"),
        (LINKDB_DATA, f"invertlinks linkdb {SEGMENT}"),
        (LINKDB_DATA, f"index crawldb -linkdb linkdb {SEGMENT}"),
        (f"{SEGMENT}/crawl_parse/part-r-00000", f"updatedb crawldb {SEGMENT}"),
        (f"{SEGMENT}/parse_data/part-r-00000/data", f"invertlinks linkdb {SEGMENT}"),
        (f"{SEGMENT}/parse_text/part-r-00000/data", f"index crawldb {SEGMENT}"),
        (f"{SEGMENT}/content/part-r-00000/data", f"readseg -dump {SEGMENT} out"),
    ],
)
def test_a_damaged_file(refusal, tmp_path, file, command, damage):
    (tmp_path / file).write_bytes(damage((tmp_path / file).read_bytes()))
    message = refusal(command)
    assert file in message
    assert re.search(r"(byte|offset) [\d,]+", message)


def test_one_flipped_bit_in_a_crawldb_of_ours(nutch, refusal, tmp_path):
    nutch("inject", "crawldb", "seeds")
    data = bytearray((tmp_path / CRAWLDB_DATA).read_bytes())
    data[-20] ^= 1
    (tmp_path / CRAWLDB_DATA).write_bytes(data)
    assert CRAWLDB_DATA in refusal(f"updatedb crawldb {SEGMENT}")


def test_a_linkdb_where_a_crawldb_belongs(refusal):
    assert "Inlinks" in refusal(f"updatedb linkdb {SEGMENT}")


@pytest.mark.parametrize("command", GOOD_COMMANDS[:6])
def test_a_disk_that_takes_no_more(tmp_path, command):
    if command == "dedup crawldb":
        command += " -compareOrder urlLength"  # Chooses the other copy, so that there is something to write.
    before = files_in(tmp_path)
    result = subprocess.run(
        [NUTCH_BIN, *command.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert result.returncode > 1
    assert "File too large" in result.stderr
    assert files_in(tmp_path) == before
