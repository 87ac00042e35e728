"""`nutch warc`, judged by warcio and jwarc."""

import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

from rig import java
from rig import segment_library as library
from rig.nginx import Site
from rig.nutch import FULL_SPEED
from rig.paths import GOLDEN, ROOT

JWARC = java.Jars("jwarc", range(25, 100))


def validate(*files):
    jwarc = [JWARC.jdk / "bin/java", *java.QUICK_START, "-cp", JWARC.class_path]
    warcio = [Path(sys.executable).with_name("warcio"), "check", "-v"]
    for command in [[*jwarc, "org.netpreserve.jwarc.tools.WarcTool", "validate"], warcio]:
        result = subprocess.run([*command, *files], capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
    assert "digest pass" in result.stdout and "no digest" not in result.stdout


def records(file, kind):
    with file.open("rb") as stream:
        return [
            (each.rec_headers["WARC-Target-URI"], each.content_stream().read())
            for each in ArchiveIterator(stream)
            if each.rec_type == kind
        ]


def stored(crawl):
    pages = library.scan(crawl, flags=library.EVERY_VERSION)
    return [(each.url, each.status, each.time, each.body) for each in pages if each.body is not None]


def test_segment_to_warc_to_segment_keeps_every_body_byte(nutch, nginx, tmp_path):
    site = Site(ROOT / "examples/site", directives="gzip on; gzip_min_length 1;")
    nginx(site)
    nutch("crawl", "ours", site.url("/"), props=FULL_SPEED)
    shutil.copytree(GOLDEN / "crawl", tmp_path / "nutch")
    writer = library.Writer(tmp_path / "odd/segments")
    odd = [
        b"",
        b"\r\n\r\nWARC/1.0\r\n",
        b"\x1f\x8b\x08",
        b"2\r\nab\r\n0\r\n\r\n",
        random.Random(1).randbytes(3 << 20),
    ]
    lying = {
        "Content-Encoding": "gzip",
        "Transfer-Encoding": "chunked",
        "Content-Length": "1",
        "A": "\r\n\r\nb",
    }
    for n, body in enumerate(odd):
        writer.add(f"http://a.test/{n}", body, headers=lying)
        writer.add(f"http://a.test/{n}", body + b"!", 1000, 404)
    writer.close()

    files = []
    for crawl, output in [("ours", "ours.warc.gz"), ("nutch", "out"), ("odd", "odd.warc")]:
        nutch("warc", output, "-dir", f"{crawl}/segments", "-includeParseData", "-includeParseText")
        files.append(tmp_path / (output if "." in output else "out/part-r-00000.warc"))
        nutch("import", f"{crawl}-again/segments", files[-1])
        before = stored(tmp_path / crawl)
        assert len(before) >= 9
        assert stored(tmp_path / f"{crawl}-again") == before
        assert sorted(records(files[-1], "response")) == sorted((each[0], each[3]) for each in before)
    validate(*files)
    wren = site.url("/birds/wren.html")
    assert b"wren" in dict(records(files[0], "conversion"))[wren].lower()
    assert "Wren" in json.loads(dict(records(files[0], "metadata"))[wren])["title"]


def test_pages_can_be_left_out_and_nothing_is_overwritten(nutch, tmp_path):
    writer = library.Writer(tmp_path / "crawl/segments")
    for path, status in [("kept", 200), ("lost", 404), ("private", 200)]:
        writer.add(f"http://a.test/{path}", f"<p>{path}".encode(), status=status)
    writer.close()
    nutch("crawl", "crawl", "-nofetch")
    nutch("remove", "crawl", "http://a.test/private")
    result = nutch("warc", "out.warc", "-dir", "crawl/segments", "-onlySuccessfulResponses")
    assert "taken down: 1" in result.stdout
    assert records(tmp_path / "out.warc", "response") == [("http://a.test/kept", b"<p>kept")]
    assert library.find(tmp_path / "crawl", "http://a.test/private") is None
    assert "exists already" in nutch.fails("warc", "out.warc", "-dir", "crawl/segments")
    piped = nutch("warc", "-", *(tmp_path / "crawl/segments").glob("2*")).stdout
    assert (piped.count("WARC-Type: response"), piped.endswith("\n\n")) == (2, True)
