"""`nutch import`, and what `nutch crawl` then makes of it. No host named here is ever contacted."""

import base64
import gzip
import json
import random
import subprocess
import time
import zlib

import pytest

from rig import segment_library as library
from rig.nginx import Site
from rig.nutch import FULL_SPEED, clean_environment
from rig.paths import NUTCH_BIN, ROOT
from rig.warcs import HTML, digest, http, record, response

PAGE = b"<title>Wren</title><p>" + b"A small brown bird. " * 500


def page(word):
    return f"<title>{word}</title><p>All about the {word}.".encode()


@pytest.fixture
def crawl(tmp_path):
    return tmp_path / "crawl"


@pytest.fixture
def bring(nutch, tmp_path):
    """Imports a file made of those pieces."""

    def run(*pieces, name="in.warc", **options):
        (tmp_path / name).write_bytes(b"".join(pieces))
        return nutch("import", "crawl/segments", name, **options)

    return run


def found(nutch, query):
    return sorted(hit["url"] for hit in nutch.search("crawl", query)["hits"])


def snapshot(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_what_wget_wrote_is_searchable_and_never_fetched_unasked(nutch, nginx, tmp_path):
    site = Site(ROOT / "examples/site", directives="gzip on; gzip_min_length 1;")
    server = nginx(site)
    wget = ["wget", "--no-config", "-q", "-r", "-l1", "--header=Accept-Encoding: gzip", "--compression=auto"]
    run = [*wget, "--warc-file=site", site.url("/")]
    subprocess.run(run, cwd=tmp_path, env=clean_environment(), check=True)
    assert b"Transfer-Encoding: chunked" in gzip.decompress((tmp_path / "site.warc.gz").read_bytes())
    server.clear_log()

    nutch("import", "crawl/segments", "site.warc.gz")
    nutch("crawl", "crawl", props=FULL_SPEED)
    assert site.url("/birds/wren.html") in found(nutch, "wren")
    assert found(nutch, "disallow") == []
    stored = library.find(tmp_path / "crawl", site.url("/birds/wren.html"))
    assert stored.body == (site.root / "birds/wren.html").read_bytes()
    assert server.requests() == []


def test_each_conformance_archive_is_searchable(nutch, conformance, tmp_path):
    for line in (conformance / "archives/expected.jsonl").read_text().splitlines():
        expected = json.loads(line)
        crawl = tmp_path / expected["file"]
        nutch("import", crawl / "segments", conformance / "archives" / expected["file"])
        captures = sorted(
            (each["url"], each.get("status", 200))
            for each in expected["records"]
            if each["type"] in ("response", "resource", "revisit") and (each["url"] or "").startswith("http")
        )
        stored = library.scan(crawl, flags=library.EVERY_VERSION)
        assert {(each.url, each.status) for each in stored} == set(captures), expected["file"]
        if not captures:
            continue
        nutch("crawl", crawl, "-nofetch")
        titled = [each for each in library.scan(crawl) if each.title and each.url.endswith(("/", "l", "p"))]
        assert titled, expected["file"]
        for each in titled:
            words = "".join(c if c.isalnum() else " " for c in each.title)
            assert each.url in [hit["url"] for hit in nutch.search(crawl, words)["hits"]]


def chunked(body):
    return b"".join(b"%x;a=b\r\n%s\r\n" % (len(part), part) for part in [body[:9], body[9:], b""])


def test_codings_are_undone(bring, crawl):
    # Python has no writer for these two; each is one stored block.
    brotli = (len(PAGE) - 1 << 4 | 1 << 20).to_bytes(3, "little") + PAGE + b"\x03"
    zstd = b"\x28\xb5\x2f\xfd\x00\x58" + (len(PAGE) << 3 | 1).to_bytes(3, "little") + PAGE
    cases = {
        "chunked": (chunked(PAGE), {"Transfer-Encoding": "chunked"}),
        "both": (chunked(gzip.compress(PAGE)), {"transfer-encoding": "Chunked", "content-encoding": "GZIP"}),
        "members": (gzip.compress(PAGE[:50]) + gzip.compress(PAGE[50:]), {"Content-Encoding": "x-gzip"}),
        "zlib": (zlib.compress(PAGE), {"Content-Encoding": "deflate"}),
        "raw": (zlib.compress(PAGE, wbits=-15), {"Content-Encoding": "deflate"}),
        "br": (brotli, {"Content-Encoding": "br"}),
        "zstd": (zstd, {"Content-Encoding": "zstd"}),
        "stored-decoded": (PAGE, {"Transfer-Encoding": "chunked", "Content-Encoding": "gzip, br"}),
    }
    bring(
        *(
            response(f"http://a.test/{name}", body, headers=HTML | more)
            for name, (body, more) in cases.items()
        )
    )
    assert library.bodies(crawl) == {f"http://a.test/{name}": PAGE for name in cases}


def test_long_bodies_are_cut_and_reported(bring, crawl):
    bomb = response(
        "http://a.test/bomb", gzip.compress(b"x" * 50_000_000), headers={"Content-Encoding": "gzip"}
    )
    long, after = response("http://a.test/long", b"x" * 3_000_000), response("http://a.test/z", b"z")
    for name, pack in [("in.warc", bytes), ("in.warc.gz", gzip.compress)]:
        result = bring(*map(pack, [bomb, long, after]), name=name, props={"http.content.limit": 1000})
        assert "2  at 1,000 bytes (http.content.limit)" in result.stdout
    assert [(len(each.body), each.truncated) for each in library.scan(crawl)] == [(1000, True)] * 2 + [
        (1, False)
    ]


def test_old_arc_quirks(bring, crawl):
    def arc(words, block):
        return b"%s %d\n%s\n" % (words, len(block), block)

    bring(
        b"filedesc://old.arc 0.0.0.0 19960923142103 text/plain 76\n1 0 Alexa\nURL IP Date Type Length\n\n",
        arc(
            b"http://a.test:80/a page.html 10.0.0.1 199611041421 text/html",
            b"HTTP/1.0 200 OK\nA: b\n\n" + PAGE,
        ),
        arc(b"http://a.test/bare 10.0.0.1 19961104142103 text/html; charset=x", PAGE),
        arc(b"http://a.test/untyped 10.0.0.1 19961104142103", PAGE)[:-1] + b"\r\n\n",
        arc(b"http://a.test/v2 10.0.0.1 19961104142103 text/html 200 - - 99 old.arc", http(PAGE)),
        name="old.arc",
    )
    pages = library.scan(crawl)
    assert [each.url.split("/")[3] for each in pages] == ["a%20page.html", "bare", "untyped", "v2"]
    assert {(each.title, each.body) for each in pages} == {("Wren", PAGE)}
    assert [each.time for each in pages[:2]] == [847117260000, 847117263000]


def with_length(length):
    return record("response", "http://a.test/bad", http(PAGE), fields={"Content-Length": str(length)})


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]


BAD = response("http://a.test/bad", PAGE)
DAMAGE = {
    "too short": with_length(100),
    "too long": with_length(len(PAGE) + 300),
    "endless": with_length(10**15),
    "no length": with_length("many"),
    "cut in its header": BAD[:70],
    "cut in its body": BAD[:-5000],
    "no version": b"XXXX" + BAD[4:],
    "no date": record("response", "http://a.test/bad", http(PAGE), fields={"WARC-Date": "soon"}),
    "future": record(
        "response", "http://a.test/bad", http(PAGE), fields={"WARC-Date": "2999-01-01T00:00:00Z"}
    ),
    "bad coding": response("http://a.test/bad", b"\x1f\x8bbroken" * 9, headers={"Content-Encoding": "gzip"}),
}
GZIP_DAMAGE = {name: gzip.compress(data) for name, data in DAMAGE.items()} | {
    "member cut": gzip.compress(BAD)[:150],
    "member flipped": flipped(gzip.compress(BAD), 120),
    "checksum": flipped(gzip.compress(BAD), -6),
}


@pytest.mark.parametrize(
    ("pack", "damaged"),
    [pytest.param(bytes, data, id=name) for name, data in DAMAGE.items()]
    + [pytest.param(gzip.compress, data, id=f"gzip, {name}") for name, data in GZIP_DAMAGE.items()],
)
def test_a_damaged_record_is_reported_and_its_neighbours_kept(tmp_path, crawl, pack, damaged):
    first, *rest = [pack(response(f"http://a.test/{n}", page(n))) for n in range(4)]
    data = b"".join([first, damaged, *rest])
    result = subprocess.run([NUTCH_BIN, "import", crawl / "segments", "-"], input=data, capture_output=True)
    assert result.returncode == 255
    assert f"standard input at offset {len(first)}: ".encode() in result.stderr
    assert b"1 damaged record is left out" in result.stderr
    assert library.bodies(crawl) == {f"http://a.test/{n}": page(n) for n in range(4)}


def test_importing_twice_changes_nothing(bring, crawl):
    records = [response("http://a.test/", page(day), day) for day in (1, 2)]
    records.append(record("revisit", "http://a.test/b", http(), 3, {"WARC-Payload-Digest": digest(page(1))}))
    records.append(record("revisit", "http://a.test/c", http(), 3, {"WARC-Payload-Digest": digest(b"lost")}))
    assert "Imported: 3\n" in bring(*records).stdout
    before = snapshot(crawl)
    again = bring(*map(gzip.compress, records), name="renamed.warc.gz").stdout
    assert "Imported: 0\nImported before: 3\n" in again
    assert snapshot(crawl) == before


def test_open_files_wait(nutch, tmp_path, crawl):
    (tmp_path / "warcs/deeper").mkdir(parents=True)
    (tmp_path / "warcs/deeper/1.warc").write_bytes(response("http://a.test/1", PAGE))
    growing = tmp_path / "warcs/2.warc.gz.open"
    growing.write_bytes(gzip.compress(response("http://a.test/2", PAGE)))
    assert "2.warc.gz.open" in nutch("import", "crawl/segments", "warcs").stdout
    assert list(library.bodies(crawl)) == ["http://a.test/1"]
    growing.rename(growing.with_suffix(""))
    assert "Imported: 1\n" in nutch("import", "crawl", "warcs").stdout
    assert len(library.bodies(crawl)) == 2


@pytest.mark.parametrize("original_first", [True, False])
def test_revisits_resolve_across_runs(nutch, bring, crawl, original_first):
    original = response("http://a.test/", PAGE)
    ways = {
        "digest": {"WARC-Payload-Digest": digest(PAGE).lower()},
        "hex": {"WARC-Payload-Digest": "sha1:" + base64.b32decode(digest(PAGE)[5:]).hex()},
        "id": {"WARC-Refers-To": original.split(b"Record-ID: ")[1].split()[0].decode()},
        "date": {
            "WARC-Refers-To-Target-URI": "http://a.test/",
            "WARC-Refers-To-Date": "2024-03-01T10:00:00Z",
        },
    }
    revisits = [record("revisit", f"http://b.test/{way}", b"", 5, fields) for way, fields in ways.items()]
    runs = [[original], revisits] if original_first else [revisits, [original]]
    assert ("they repeat: 4" in bring(*runs[0]).stdout) != original_first
    assert "they repeat" not in bring(*runs[1]).stdout
    pages = library.scan(crawl, domain="b.test")
    assert [(each.body, each.title) for each in pages] == [(PAGE, "Wren")] * 4
    assert not list((crawl / "segments").glob(".*"))


def test_a_revisit_with_the_digest_of_nothing_goes_by_its_date(bring, crawl):
    fields = {"WARC-Payload-Digest": digest(b""), "WARC-Refers-To-Date": "2024-03-01T10:00:00Z"}
    bring(
        response("http://a.test/", PAGE),
        response("http://b.test/", b""),
        record("revisit", "http://a.test/", b"", 5, fields),
    )
    assert {each.body for each in library.scan(crawl, domain="a.test")} == {PAGE}


def test_the_latest_capture_wins_in_any_order(nutch, bring, crawl):
    captures = [
        *(
            response("http://a.test/news", page(word), day)
            for day, word in enumerate(["owl", "jay", "tit"], 1)
        ),
        *(
            response("http://a.test/back", page(word), day)
            for day, word in enumerate(["kite", "rook", "kite"], 1)
        ),
        response("http://a.test/gone", page("dodo"), 1),
        response("http://a.test/gone", b"", 2, 404),
        response("http://a.test/new", b"", 1, 404),
        response("http://a.test/new", page("swift"), 2),
        response("http://a.test/down", page("crow"), 1),
        response("http://a.test/down", b"", 2, 503),
        response("http://a.test/same", page("gull"), 1),
        response("http://a.test/same", b"", 2, 304),
    ]
    for seed, size in [(1, 14), (2, 5), (3, 1)]:
        random.Random(seed).shuffle(captures)
        for start in range(0, len(captures), size):
            bring(*captures[start : start + size])
            nutch("crawl", "crawl", "-nofetch")
        words = ["owl", "jay", "tit", "kite", "rook", "dodo", "swift", "crow", "gull"]
        answers = nutch.search_batch("crawl", words)
        searchable = [word for word, answer in zip(words, answers, strict=True) if answer["total"]]
        assert searchable == ["tit", "kite", "swift", "crow", "gull"], seed
        assert [each.title for each in library.versions(crawl, "http://a.test/news")] == ["owl", "jay", "tit"]
        crawl.rename(crawl.with_name(f"seed-{seed}"))


def test_an_old_capture_does_not_undo_a_crawl_and_a_new_one_wins(nutch, serve, bring):
    server = serve({"/": page("robin")})
    url = server.url("/")
    nutch("crawl", "crawl", url, props=FULL_SPEED)
    visits = len(server.visits)
    bring(response(url, page("dodo")), response(url, b"", 2, 404))
    nutch("crawl", "crawl", "-nofetch")
    assert (found(nutch, "robin"), found(nutch, "dodo")) == ([url], [])
    bring(json.dumps({"url": url, "html": page("swift").decode()}).encode())
    nutch("crawl", "crawl", "-nofetch")
    assert (found(nutch, "robin"), found(nutch, "swift"), len(server.visits)) == ([], [url], visits)
    nutch("crawl", "crawl", "-refresh", props=FULL_SPEED)
    assert found(nutch, "robin") == [url]


def test_repeats_of_one_body_share_segments(bring, crawl):
    bring(*(response("http://a.test/style", PAGE, day) for day in range(1, 21)))
    assert len(list((crawl / "segments").iterdir())) == 2
    assert [(each.status, each.body) for each in library.versions(crawl, "http://a.test/style")] == [
        (200, PAGE)
    ] * 20


def test_a_long_history_takes_few_segments_and_loses_nothing(nutch, bring, crawl):
    captures = [response("http://a.test/", page(f"day{day}"), day) for day in range(1, 16)]
    captures += [response("http://a.test/", b"%d" % day, day, 503) for day in range(16, 26)]
    captures.append(
        record("revisit", "http://b.test/", b"", 1, {"WARC-Payload-Digest": digest(page("day3"))})
    )
    bring(*random.Random(1).sample(captures, len(captures)))
    assert len(list((crawl / "segments").iterdir())) == 9
    assert library.find(crawl, "http://b.test/").title == "day3"
    history = library.versions(crawl, "http://a.test/")
    assert [each.body for each in history[:16]] == [*(page(f"day{day}") for day in range(1, 16)), b"16"]
    assert all(f"the day{day}." in each.text for day, each in enumerate(history[:15], 1))
    nutch("crawl", "crawl")
    assert found(nutch, "title:day15 content:day15") == ["http://a.test/"]
    assert (
        nutch("warc", "-", "-dir", "crawl/segments", "-includeParseText").stdout.count("about the day7.") == 2
    )


def test_a_file_is_read_though_its_first_bytes_are_damaged(bring, crawl):
    for name, pack in [("a.warc", bytes), ("b.warc.gz", gzip.compress)]:
        result = bring(
            flipped(pack(BAD), 0), pack(response(f"http://a.test/{name}", PAGE)), name=name, check=False
        )
        assert f"{name} at offset 0: " in result.stderr
    assert list(library.bodies(crawl)) == ["http://a.test/a.warc", "http://a.test/b.warc.gz"]


def test_a_killed_import_is_unseen_and_then_resumed(nutch, bring, crawl):
    records = [response(f"http://a.test/{n}", page(f"bird{n}")) for n in range(50)]
    bring(records[0])
    with nutch.start("import", "crawl/segments", "-") as process:
        process.stdin.buffer.write(b"".join(records[1:30]))
        process.stdin.flush()
        deadline = time.monotonic() + 60
        while not any(b"a.test/29" in file.read_bytes() for file in crawl.glob("segments/.*/*/.*journal")):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        nutch("crawl", "crawl", "-nofetch")
        assert found(nutch, "about") == ["http://a.test/0"]
        process.kill()
    assert "Imported before: " in bring(*records).stdout
    assert len(library.scan(crawl, flags=library.EVERY_VERSION)) == 50
    assert not list((crawl / "segments").glob(".*"))


def test_json_lines(nutch, bring, crawl):
    lines = [
        {"url": "http://a.test/body", "body": "<meta charset=latin1><title>Café</title>", "time": 1709287200},
        {
            "URL": "http://a.test/bytes",
            "body_base64": base64.b64encode(b"\x00\xff").decode(),
            "status": "200",
        },
        {"url": "http://a.test/moved", "status": 301, "headers": [["Location", "/body"], ["nutch.x", "1"]]},
        {
            "url": "http://a.test/text",
            "title": "a <b>",
            "text": "<i>owl",
            "fetch_time": "2024-03-01T11:00+01:00",
        },
        {"url": "a.test/no-scheme", "body": "x"},
        {"url": "http://a.test/no-body"},
    ]
    text = "\ufeff" + "\r\n".join([*map(json.dumps, lines), "", "{broken"])
    result = bring(gzip.compress(text.encode()), name="pages.jsonl.gz", check=False)
    assert [line.split("gz:")[1][0] for line in result.stderr.splitlines() if "gz:" in line] == [
        "5",
        "6",
        "8",
    ]
    body, binary, moved, extracted = library.scan(crawl)
    assert (body.title, body.time, binary.body) == ("Café", 1709287200000, b"\x00\xff")
    assert (moved.redirect, moved.headers) == ("http://a.test/body", [("Location", "/body")])
    assert (extracted.title, "<i>owl" in extracted.text, extracted.time) == ("a <b>", True, body.time)
    assert "Imported: 0\n" in bring(text.encode(), name="pages.txt", check=False).stdout


def test_mistakes_are_named(nutch, bring, crawl):
    assert "missing.warc" in nutch.fails("import", "crawl/segments", "missing.warc")
    assert not crawl.exists()
    for data, message in [(PAGE, "not WARC, ARC or JSON Lines"), (b"[{}]", "JSON array")]:
        result = bring(data, check=False)
        assert (result.returncode, message in result.stderr) == (255, True)
    assert not list((crawl / "segments").iterdir())


def test_the_crawldb_gets_the_signature_of_the_latest_capture(nutch):
    for day in (5, 2):  # The earlier one is parsed last.
        (nutch.cwd / "in.warc").write_bytes(response("http://a.test/", b"<p>day %d" % day, day))
        nutch("import", "both/segments", "in.warc")
        if day == 5:
            nutch("import", "latest/segments", "in.warc")
    for crawl in ("both", "latest"):
        nutch("updatedb", f"{crawl}/crawldb", "-dir", f"{crawl}/segments")
    both, latest = (
        nutch("readdb", f"{c}/crawldb", "-url", "http://a.test/").stdout for c in ("both", "latest")
    )
    assert next(line for line in latest.splitlines() if line.startswith("Signature")) in both
