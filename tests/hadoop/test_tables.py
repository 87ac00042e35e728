"""`export`, `stream`, `warc`, `history` and `import` on HDFS, each beside the same command on local paths."""

import gzip
import json
import random
import re
import shutil

import duckdb
import pytest
from warcio.archiveiterator import ArchiveIterator

from rig import segment_library as library
from rig.cluster import wait_until
from rig.paths import GOLDEN
from rig.warcs import digest, http, record, response

THREE = {"mapreduce.job.reduces": 3}


@pytest.fixture
def golden(nutch, hdfs):
    """The crawl that Nutch made, here as `c` and on HDFS, with a page taken down."""
    local = shutil.copytree(GOLDEN / "crawl", nutch.cwd / "c")
    (local / "removed.txt").write_text(
        f"url {next(page.url for page in library.scan(local) if page.parsed)}\n"
    )
    return hdfs.put(local, "c")


def lines(file):
    return sorted(file.read_bytes().splitlines())


def names(folder):
    return sorted(file.name for file in folder.iterdir())


@pytest.mark.parametrize(("form", "source"), [("jsonl", "hdfs"), ("csv", "local")])
def test_an_export_has_the_same_files_and_rows(nutch, hdfs, golden, tmp_path, form, source):
    flags = ["-format", form, "-markdown"]
    here = nutch("export", "c", "here", *flags)
    there = nutch("export", golden if source == "hdfs" else "c", hdfs / "it's out", *flags, props=THREE)
    nutch("export", golden, "read", *flags)
    assert re.search("Exported .* to ", here.stderr)[0] in there.stderr
    assert "1 taken down" in there.stderr
    for folder in (hdfs.get("it's out", tmp_path / "there"), tmp_path / "read"):
        assert names(folder) == names(tmp_path / "here")
        for file in folder.iterdir():
            assert lines(file) == lines(tmp_path / "here" / file.name) != []
    assert hdfs.read(f"it's out/pages.{form}")[:5] == (tmp_path / f"here/pages.{form}").read_bytes()[:5]
    assert "exists already" in nutch.fails("export", golden, hdfs / "it's out")


def test_hive_tables_are_declared_where_they_lie(nutch, hdfs, golden, tmp_path):
    nutch("export", "c", "here", "-format", "hive")
    nutch("export", golden, hdfs / "out", "-format", "hive", props=THREE)
    assert f"LOCATION '{hdfs / 'out'}/pages'" in hdfs.read("out/hive.sql").decode()
    hdfs.get("out", tmp_path / "there")
    for table in ("pages", "links"):
        query = "SELECT COLUMNS(*)::TEXT FROM read_parquet(?, hive_partitioning = true) ORDER BY ALL"
        here, there = (
            duckdb.execute(query, [f"{tmp_path}/{out}/{table}/*/*"]).fetchall() for out in ("here", "there")
        )
        assert there == here != []


def test_an_increment_has_only_the_changes(nutch, hdfs, golden):
    since = nutch("export", golden, "all").stdout.strip()
    back = hdfs.read("c/removed.txt").decode().split()[1]
    gone = json.loads(lines(nutch.cwd / "all/pages.jsonl")[0])["url"]
    hdfs.write("c/removed.txt", f"url {gone}\n".encode())
    since = nutch("export", golden, hdfs / "more", "-since", since, props={"mapreduce.job.reduces": 5}).stdout
    rows = map(json.loads, hdfs.read("more/pages.jsonl").splitlines())
    assert {row["url"]: row["deleted"] for row in rows} == {back: False, gone: True}
    assert "Exported 0 pages, 0 deletions" in nutch("export", golden, "none", "-since", since.strip()).stderr
    assert hdfs.names("c/exports") == ["current"]


def test_a_stream_runs_the_scripts_that_it_is_given(nutch, hdfs, golden, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/words").write_text("#!/bin/sh\ntr -cs a-z '\\n' | grep -v -x -F -f skipped.txt\n")
    (tmp_path / "bin/words").chmod(0o755)
    files = f"bin/words,{hdfs.write('skipped.txt', b'url')}"
    flags = ["-files", files, "-mapper", "./words", "-reducer", "uniq -c", "-numReduceTasks", 2]
    nutch("stream", "c", "here", *flags, "-numMapTasks", 3)
    nutch("stream", golden, hdfs / "out", *flags, props=THREE)
    assert hdfs.names("out") == ["part-00000", "part-00001"]
    for name in hdfs.names("out"):
        assert hdfs.read(f"out/{name}") == (tmp_path / "here" / name).read_bytes()
    words = (hdfs.read("out/part-00000") + hdfs.read("out/part-00001")).split()
    assert b"host" in words
    assert b"url" not in words


def test_a_failed_command_is_explained_and_leaves_nothing(nutch, hdfs, golden, tmp_path):
    (tmp_path / "count.sh").write_text("wc -l")
    errors = nutch.fails("stream", golden, hdfs / "out", "-mapper", "sh count.sh")
    assert "with -files count.sh" in errors
    assert re.search(r"the mapper `sh count.sh` exited.*\n.*count.sh", errors)
    assert hdfs.names() == ["c"]


def test_a_crawl_that_changes_meanwhile_is_noticed(nutch, hdfs, golden, tmp_path):
    mapper = "touch started; until [ -e changed ]; do sleep 0.05; done; cat"
    with nutch.start("stream", golden, "out", "-mapper", mapper) as process:
        try:
            wait_until((tmp_path / "started").exists, 60)
            hdfs.remove("c/crawldb/current")
            hdfs.put(tmp_path / "c/crawldb/current", "c/crawldb/current")
        finally:
            (tmp_path / "changed").touch()
        assert "changed while it was being read" in process.communicate()[1]
    assert not (tmp_path / "out").exists()


def warc_records(*files):
    found = []
    for file in files:
        with file.open("rb") as stream:
            for each in ArchiveIterator(stream, check_digests="raise"):
                fields = [
                    each.rec_headers[name] for name in ("WARC-Target-URI", "WARC-Date", "WARC-Block-Digest")
                ]
                found.append(["warcinfo"] if each.rec_type == "warcinfo" else [each.rec_type, *fields])
    return sorted(found)


def test_a_warc_has_the_same_records(nutch, hdfs, golden, tmp_path):
    flags = ["-includeParseData", "-includeParseText"]
    here = nutch("warc", "here.warc", "-dir", "c/segments", *flags).stdout
    expected = warc_records(tmp_path / "here.warc")
    assert len(expected) > 20
    command = ["warc", hdfs / "one.warc.gz", "-dir", f"{golden}/segments", *flags]
    with nutch.start(*command, props=THREE) as first:
        wait_until(lambda: any(name.startswith(".job") for name in hdfs.names(".one.warc.gz.new")), 60)
        assert nutch(*command, check=False).returncode != 0
        there = first.communicate()[0]
    assert there == here.replace("here.warc", hdfs / "one.warc.gz")
    nutch("warc", hdfs / "sent.warc", "-dir", "c/segments", *flags)
    nutch("warc", "read.warc", "-dir", f"{golden}/segments", *flags)
    for file in (
        *(hdfs.get(name, tmp_path / name) for name in ("one.warc.gz", "sent.warc")),
        tmp_path / "read.warc",
    ):
        assert warc_records(file) == expected
    nutch("warc", hdfs / "parts", "-dir", f"{golden}/segments", *flags, props=THREE)
    parts = list(hdfs.get("parts", tmp_path / "parts").iterdir())
    assert len(parts) > 1
    assert warc_records(*parts) == expected + [["warcinfo"]] * (len(parts) - 1)


def test_history_and_the_library_read_hdfs(nutch, hdfs, golden, tmp_path):
    flags = ["-prefix", "", "-json", "-text"]
    here = nutch("history", "c", *flags).stdout
    assert nutch("history", golden, *flags).stdout == here.replace('"c/segments', f'"{golden}/segments') != ""
    assert library.scan(golden) == library.scan(tmp_path / "c") != []
    for name in names(tmp_path / "c/segments"):  # One segment knows of its crawl's removals too.
        assert library.scan(f"{golden}/segments/{name}") == library.scan(tmp_path / "c/segments" / name)
    with pytest.raises(library.LibraryError, match="nutch import"):
        library.Writer(f"{golden}/segments")


def random_archive(rng, days):
    """Captures of a few URLs, which change, repeat, move, go, are denied and are revisited."""
    bodies = [f"<title>{i}</title><a href=/{i}>page {i}</a>".encode() for i in range(12)]
    pieces = []
    for day in days:
        for page in rng.sample(range(30), 12):
            url, body = f"http://h{page % 4}.test/{page}", rng.choice(bodies)
            status = rng.choice([200] * 6 + [301, 304, 403, 403, 404, 503])
            headers = {"Content-Type": "text/html", "Location": f"/{rng.randrange(30)}"}
            if rng.random() < 0.2:
                pieces.append(record("revisit", url, http(), day, {"WARC-Payload-Digest": digest(body)}))
            else:
                pieces.append(response(url, body, day, status, headers))
    rng.shuffle(pieces)
    return b"".join(pieces)


def report(result):
    return [line for line in result.stdout.splitlines() if not re.match("Segment|New segments", line)]


def history(path):
    return library.scan(path, flags=library.EVERY_VERSION)


def test_imports_store_and_report_the_same(nutch, hdfs, tmp_path):
    rng = random.Random(7)
    late = b"<title>Late</title>"
    waiting = record("revisit", "http://w.test/", b"", 9, {"WARC-Payload-Digest": digest(late)})
    damaged = response("http://d.test/", b"lost").replace(b"Content-Length: ", b"Content-Length: x")
    files = {
        "a.warc.gz": gzip.compress(random_archive(rng, [3, 4, 5])),
        "b.warc": random_archive(rng, [6]) + damaged + waiting + record("response", "dns:a.test", b""),
        "c.warc": random_archive(rng, [1, 7]) + response("http://late.test/", late),
    }
    (tmp_path / "in").mkdir()
    for name, data in files.items():
        (tmp_path / name if name == "c.warc" else tmp_path / "in" / name).write_bytes(data)
    remote = hdfs.put(tmp_path / "in", "in")
    piped = json.dumps({"url": "http://p.test/", "time": 1e9, "text": "piped"})

    here = nutch("import", "c/segments", "in", check=False)
    there = nutch("import", hdfs / "c/segments", remote, props=THREE, check=False)
    assert (there.returncode, report(there)) == (255, report(here))
    assert "they repeat" in there.stdout
    assert re.search(r"in/b.warc at offset \d+: .*", here.stderr)[0] in there.stderr
    assert history(hdfs / "c") == history(tmp_path / "c")

    again = ["in/a.warc.gz", "c.warc", "-"]
    here = nutch("import", "c", *again, stdin=piped)
    there = nutch("import", hdfs / "c", *again, stdin=piped, props={"mapreduce.job.reduces": 2})
    assert report(there) == report(here)
    assert "Imported before" in there.stdout
    assert history(hdfs / "c") == history(tmp_path / "c")
    assert library.find(hdfs / "c", "http://w.test/").title == "Late"

    # A copy is as good here: its captures are known, and it makes the same crawldb and pages.
    hdfs.get("c", tmp_path / "copy")
    assert "Imported: 0\n" in nutch("import", "copy", f"{remote}/a.warc.gz", "c.warc").stdout
    for crawl in ("c", "copy"):
        nutch("crawl", crawl, "-nofetch")
        nutch("export", crawl, f"{crawl}-out")
    for table in ("pages.jsonl", "links.jsonl"):
        assert lines(tmp_path / "copy-out" / table) == lines(tmp_path / "c-out" / table) != []


def test_merged_imports_are_still_known(nutch, hdfs, tmp_path):
    (tmp_path / "in.warc").write_bytes(
        b"".join(response(f"http://a.test/{i % 9}", b"%d" % i, i) for i in range(1, 15))
    )
    nutch("import", "segments", "in.warc")
    nutch("mergesegs", hdfs / "merged", "-dir", hdfs.put(tmp_path / "segments", "segments"), props=THREE)
    hdfs.get("merged", tmp_path / "merged")
    assert "Imported: 0\nImported before: 14\n" in nutch("import", "merged", "in.warc").stdout


def test_a_killed_import_shows_nothing_and_is_done_again(nutch, hdfs):
    pages = b"".join(response(f"http://a.test/{i}", b"<title>Wren</title>") for i in range(50))
    command = ["import", hdfs / "segments", hdfs.write("in.warc", pages)]
    with nutch.start(*command) as process:
        wait_until(
            lambda: any("job" in hdfs.names(f"segments/{name}") for name in hdfs.names("segments")), 60
        )
        process.kill()
    assert library.scan(hdfs / "segments") == []
    assert "Imported: 50\n" in nutch(*command).stdout
    assert len(library.scan(hdfs / "segments")) == 50
    assert len(hdfs.names("segments")) == 1


def test_an_import_that_was_killed_while_publishing_is_finished(nutch, hdfs, tmp_path):
    (tmp_path / "in.warc").write_bytes(
        b"".join(response("http://a.test/", b"%d" % day, day) for day in (1, 2))
    )
    nutch("import", "segments", "in.warc")
    older, latest = sorted((tmp_path / "segments").iterdir())
    hdfs.put(older, "segments/.import-20240301000000-0/older/000000000")
    hdfs.put(latest, "segments/.import-20240301000000-0/latest")
    (tmp_path / "nothing").mkdir()
    nutch("import", hdfs / "segments", "nothing")
    assert [name.isdigit() for name in hdfs.names("segments")] == [True, True]
    assert history(hdfs / "segments") == history(tmp_path / "segments")
