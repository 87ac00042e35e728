"""Each target's first inputs, made from our own test data. The targets' sources say what an input holds."""

import gzip
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rig import sequence_file, stored, warcs
from rig.paths import GOLDEN, ROOT

KEPT = ROOT / "tests/data/fuzz"  # TARGET/NAME: inputs that once showed a fault.
RECORD_CLASSES = ["CrawlDatum", "Content", "ParseData", "ParseText", "Inlinks"]


def _packed(files: Iterable[Path]) -> bytes:
    return b"".join(b"\n==> " + file.name.encode() + b"\n" + file.read_bytes() for file in files)


def _records() -> Iterator[bytes]:
    for file in sorted(GOLDEN.glob("crawl/**/data")):
        java_class, records = sequence_file.read(file)
        yield from (bytes([RECORD_CLASSES.index(java_class)]) + value for _, value in records)


def _sequence() -> Iterator[bytes]:
    for data in sorted(GOLDEN.glob("crawl*/**/data")):
        if data.stat().st_size < 3000:
            yield _packed([data, data.with_name("index")])


def _shard() -> Iterator[bytes]:
    for archive in stored.STORED.glob("*.tar.xz"):
        with tempfile.TemporaryDirectory() as folder:
            stored.unpack(archive, Path(folder))
            for index in (Path(folder, "records"), Path(folder, "crawl/index")):
                files = [index / "manifest.json", *sorted(index.glob("shard-0*/*"))]
                yield _packed(file for file in files if file.suffix != ".accel")


def _archive() -> Iterator[bytes]:
    body = b"<title>Wren</title>" * 5
    chunked = b"%x;x=y\r\n%b\r\n0\r\n\r\n" % (len(body), body)
    coded = {"gzip": gzip.compress(body, mtime=0), "deflate": zlib.compress(body), "br": body, "zstd": body}
    records = [warcs.response("http://a.test/", chunked, headers={"Transfer-Encoding": "chunked"})]
    records += [
        warcs.response("http://a.test/", b, headers={"Content-Encoding": c}) for c, b in coded.items()
    ]
    message = warcs.http(body)
    arc = b"http://a.test/ 127.0.0.1 20040301100000 text/html %d\n%b\n" % (len(message), message)
    for record in [*records, warcs.response("http://a.test/long", body * 25), arc]:
        yield record + record
        yield gzip.compress(record, mtime=0) * 2


def _config() -> Iterator[bytes]:
    site = (
        '<?xml version="1.0" encoding="windows-1252"?><configuration><property><name>a.delay</name>'
        "<value>1.5</value></property><property name='b.limit' value='${a.delay}${env.NO_SUCH:-4}'/>"
        "<property><name>c.parse</name><value>true</value><final>true</final></property></configuration>"
    )
    hosts = "# Ours\n[a.test]\ndelay = 2\nconnections=3\nmax-pages = 9\n[https://b.test:8443]\nuser = u\n"
    hosts += "password = p\ncookie = a=b\nheader = X-Key: 1\n"
    urls = "http://a.test/\tnutch.score=2.5\tnutch.fetchInterval=60\tk=v\r\n# Note\n\nb.test\n"
    for letter, text in ((b"x", site), (b"h", hosts), (b"s", urls)):
        yield from (letter + text.encode(encoding) for encoding in ("utf-8", "utf-16"))


def _sitemap() -> Iterator[bytes]:
    for text in (
        "<?xml version='1.0' encoding='latin1'?><urlset><url><loc>http://a.test/?a&b&amp;c</loc>"
        "<lastmod>2024-03-01T10:30:00.5+01:00</lastmod></url></urlset>",
        "<sitemapindex><sitemap><loc><![CDATA[http://a.test/s.xml]]></loc></sitemap></sitemapindex>",
        "<rss><channel><item><link>/a</link>"
        "<pubDate>Fri, 01 Mar 2024 10:30:00 GMT</pubDate></item></channel></rss>",
        "<feed><entry><link rel='alternate' href='/a'/><updated>2024-03</updated></entry></feed>",
        "http://a.test/one\r\nhttp://a.test/two\n",
    ):
        for body in (text.encode(), text.encode("utf-16"), gzip.compress(text.encode(), mtime=0)):
            yield b"text/xml; charset=utf-8\n" + body


def _robots() -> Iterator[bytes]:
    yield b"/private/a\n" + (GOLDEN / "site/a/robots.txt").read_bytes()
    yield b"/a%2fb?c\nUser-agent: bot\r\nAllow: /*b$\nDisallow: /a%2F # Why\nCrawl-delay: 1.5\nSitemap: /s"


def _texts(*texts: str) -> Callable[[], Iterable[bytes]]:
    return lambda: [text.encode() for text in texts]


SEEDS: dict[str, Callable[[], Iterable[bytes]]] = {
    "archive": _archive,
    "config": _config,
    "query": _texts(
        '+title:"small bird"~2^3 -(wren OR jay*) AND NOT l?rk~1',
        "weight:[1 TO *} site:a.test *:* a\\:b && !c || 鳥 “owl” \\u0041",
    ),
    "records": _records,
    "robots": _robots,
    "sequence": _sequence,
    "shard": _shard,
    "sitemap": _sitemap,
    "url": _texts(
        "https://u:p@Bücher.test.:8443/a/./b%2f?q=%7e#f\n../c d\\é?x",
        "http://[::ffff:1.2.3.4]:80/\n//0x7f.1/%2e%2e/",
        "http://xn--bcher-kva.test/\nHTTP:?a#b",
    ),
}
