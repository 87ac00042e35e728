"""Our readers print what Nutch 1.22's printed, for Nutch's own files and for Hadoop's other forms."""

import re

import pytest

from rig import dumps
from rig.nutch import Nutch
from rig.paths import GOLDEN

SEGMENTS = sorted((GOLDEN / "crawl/segments").iterdir())
CODECS = ["default", "deflate", "gzip", "snappy", "lz4", "zstd"]
FORMS = ["NONE-default", *(f"{kind}-{codec}" for kind in ("RECORD", "BLOCK") for codec in CODECS)]


def golden(name):
    return (GOLDEN / "dumps" / name).read_text(errors="replace")


def segment_records(text):
    """Nutch prints a URL's records, and the keys of their metadata, in no fixed order."""
    pages = re.split(r"^Recno:: \d+\n", text, flags=re.MULTILINE)
    return [
        sorted(sorted(part.split()) for part in re.split(r"^(?=\w+::$)", page, flags=re.M)) for page in pages
    ]


@pytest.mark.parametrize("crawl", ["crawl", "crawl-block", "crawl-3parts"])
def test_readdb_dump(nutch, crawl):
    ours = dumps.dump(nutch, "readdb", GOLDEN / crawl / "crawldb")
    assert dumps.records(ours) == dumps.records(golden("readdb-dump.txt"))


def test_readdb_dump_is_the_same_text(nutch):
    assert dumps.dump(nutch, "readdb", GOLDEN / "crawl/crawldb") == golden("readdb-dump.txt")


@pytest.mark.parametrize("crawl", ["crawl", "crawl-block", "crawl-3parts"])
def test_readdb_finds_every_url(nutch, crawl):
    for url, record in dumps.records(golden("readdb-dump.txt")).items():
        assert record in nutch("readdb", GOLDEN / crawl / "crawldb", "-url", url).stdout


def test_readdb_stats(nutch):
    ours = nutch("readdb", GOLDEN / "crawl/crawldb", "-stats").stdout
    mean = re.compile(r"(avg score:\t0\.\d{6})\d+")  # Nutch adds the scores up in single precision.
    assert (
        mean.sub(r"\1", ours).splitlines()[1:] == mean.sub(r"\1", golden("readdb-stats.txt")).splitlines()[1:]
    )


@pytest.mark.parametrize("crawl", ["crawl", "crawl-1.20"])
def test_readlinkdb_dump(nutch, crawl):
    ours = dumps.links(dumps.dump(nutch, "readlinkdb", GOLDEN / crawl / "linkdb"))
    assert ours == dumps.links(golden("readlinkdb-dump.txt"))
    assert len(ours) == golden("readlinkdb-dump.txt").count("fromUrl")


@pytest.mark.parametrize("segment", sorted(GOLDEN.glob("crawl*/segments/*")), ids=lambda path: path.name)
def test_readseg_dump(nutch, segment):
    ours = dumps.dump(nutch, "readseg", segment)
    assert segment_records(ours) == segment_records(golden(f"readseg-dump-{segment.name}.txt"))


def test_readseg_list(nutch):
    ours = nutch("readseg", "-list", "-dir", GOLDEN / "crawl/segments").stdout
    assert sorted(ours.splitlines()) == sorted(golden("readseg-list.txt").splitlines())


def everything_in(nutch, crawl):
    segment = crawl / "segments" / SEGMENTS[1].name
    url = "http://127.0.1.2:18180/gbk.html"
    return [
        dumps.dump(nutch, "readdb", crawl / "crawldb"),
        dumps.dump(nutch, "readlinkdb", crawl / "linkdb"),
        dumps.dump(nutch, "readseg", segment),
        nutch("readdb", crawl / "crawldb", "-url", url).stdout,
        nutch("readlinkdb", crawl / "linkdb", "-url", url).stdout,
        nutch("readseg", "-get", segment, url).stdout,
    ]


@pytest.fixture(scope="module")
def recompressed(tmp_path_factory, nutch_judge):
    folder = tmp_path_factory.mktemp("recompressed")
    nutch_judge("Recompress", GOLDEN / "crawl", folder, *FORMS, "BLOCK-bzip2")
    return folder


@pytest.fixture(scope="module")
def plainly_written(recompressed):
    """Java reorders a record's metadata as it copies it, so the copies are compared with one another."""
    return everything_in(Nutch(recompressed), recompressed / FORMS[0])


def test_hadoops_uncompressed_copy_holds_the_same_crawl(plainly_written):
    assert dumps.datums(plainly_written[0]) == dumps.datums(golden("readdb-dump.txt"))
    assert dumps.links(plainly_written[1]) == dumps.links(golden("readlinkdb-dump.txt"))
    assert segment_records(plainly_written[2]) == segment_records(
        golden(f"readseg-dump-{SEGMENTS[1].name}.txt")
    )


@pytest.mark.parametrize("form", FORMS[1:])
def test_every_codec_and_compression_type(nutch, recompressed, plainly_written, form):
    assert everything_in(nutch, recompressed / form) == plainly_written


def test_a_codec_that_we_lack_is_refused_by_name(nutch, recompressed):
    message = nutch.fails("readdb", recompressed / "BLOCK-bzip2/crawldb", "-stats")
    assert "BZip2Codec" in message
    assert "part-r-00000" in message
