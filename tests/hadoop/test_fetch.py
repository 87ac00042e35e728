"""generate, freegen, fetch, parse, sitemap and crawl on HDFS, beside the same commands on local paths."""

import re
import time
from collections import Counter, defaultdict
from itertools import pairwise

from rig import dumps
from rig.nginx import Site
from rig.nutch import FULL_SPEED
from rig.scripted_server import Reply

LISTS = 3
ADDRESSES = [f"127.0.2.{n + 1}" for n in range(LISTS)]  # Each falls in another list.
PACE = {"fetcher.server.delay": 0.2, "fetcher.address.max.rate": 15}
SLACK = 0.002  # nginx's log is in whole milliseconds.


def write_site(folder, pages, links=(), robots=""):
    folder.mkdir()
    (folder / "robots.txt").write_text(robots)
    for n in range(pages):
        (folder / f"{n}.html").write_text(f"<title>{n}</title>ring {folder.name} {n} <a href=/>home</a>")
    targets = [*(f"/{n}.html" for n in range(pages)), *links]
    (folder / "index.html").write_text(
        f"ring {folder.name} " + "".join(f'<a href="{t}">a</a>' for t in targets)
    )
    return folder


def write_seeds(nutch, urls):
    (nutch.cwd / "seeds").write_text("\n".join(urls))
    return "seeds"


def last_segment(hdfs, path="segments"):
    return hdfs / f"{path}/{hdfs.names(path)[-1]}"


def timeless_records(nutch, segment):
    """Each URL's records, in no order."""
    text = dumps.dump(nutch, "readseg", segment)
    text = re.sub(r"^(Recno::|Fetch time:|Modified time:) .*", "", text, flags=re.MULTILINE)
    text = re.sub(r"(_ngt_|_rs_|_stored_|nutch\.fetch\.time|nutch\.segment\.name) ?= ?\d+", "", text)
    text = re.sub(r"\bDate ?=.*? GMT", "", text, flags=re.IGNORECASE)
    pieces = re.split(r"^URL:: (\S+)$", text, flags=re.MULTILINE)
    return {
        url: sorted(
            record.strip() for record in re.split(r"^(?=[A-Z][\w ]+::$)", records, flags=re.MULTILINE)
        )
        for url, records in zip(pieces[1::2], pieces[2::2], strict=True)
    }


def test_fetch_and_parse_give_the_embedded_runners_records(nutch, hdfs, nginx, tmp_path):
    moves = "location = /old { return 301 /2.html; }"
    sites = [
        Site(
            write_site(tmp_path / address, 3, ["http://elsewhere.test/"], "User-agent: *\nDisallow: /1"),
            address,
            moves,
        )
        for address in ADDRESSES
    ]
    nginx(*sites)
    seeds = write_seeds(
        nutch, [site.url(path) for site in sites for path in ("/", "/0.html", "/1.html", "/old", "/no")]
    )
    reports = []
    for root in str(tmp_path), hdfs.url:
        nutch("freegen", seeds, f"{root}/segments", "-numFetchers", LISTS)
        segment = last_segment(hdfs) if root == hdfs.url else next(tmp_path.glob("segments/2*"))
        report = (
            nutch("fetch", segment, props={"fetcher.server.delay": 0}).stdout + nutch("parse", segment).stdout
        )
        reports.append(re.sub(r", such as .*", "", report))
    assert reports[0] == reports[1]
    assert "Parsed: 9" in reports[0]
    local, remote = next(tmp_path.glob("segments/2*")), hdfs.get(segment, tmp_path / "copy")
    assert timeless_records(nutch, remote) == timeless_records(nutch, local)
    assert len(timeless_records(nutch, remote)) == 18
    assert (remote / "scope").read_text() == (local / "scope").read_text()
    assert sorted(path.name for path in remote.iterdir()) == sorted(path.name for path in local.iterdir())
    for site in sites:
        assert f"ring {site.address} 0" in nutch("readseg", "-get", segment, site.url("/0.html")).stdout
    assert "already fetched" in nutch.fails("fetch", segment)
    assert "already parsed" in nutch.fails("parse", segment)


def test_tasks_that_run_at_once_keep_each_hosts_pace_and_find_a_local_crawls_pages(
    nutch, hdfs, nginx, tmp_path
):
    sites = [Site(tmp_path / address, address) for address in [*ADDRESSES, "127.0.2.5"]]
    for site, other in zip(sites[:3], [*sites[1:3], sites[0]], strict=True):
        delay = "User-agent: *\nCrawl-delay: 0.4" if site is sites[0] else ""
        write_site(site.root, 6, ["/away/1", "/away/2"], delay)
        for name in "12":
            (site.root / f"only-{name}.html").write_text(f"ring by redirect {site.address} {name}")
        site.directives = f"location ~ ^/away/(.) {{ return 301 {other.url('/only-$1.html')}; }}"
    write_site(sites[3].root, 0)
    sites[3].directives = f"location = /robots.txt {{ return 301 {sites[0].url('/robots.txt')}; }}"
    server = nginx(*sites)
    seeds = write_seeds(nutch, [site.url() for site in sites])

    nutch("crawl", hdfs / "c", "-s", seeds, "--num-fetchers", LISTS, props=PACE, timeout=400)
    by_host = defaultdict(list)
    for request in server.requests():
        by_host[request.host].append(request)
    for host, requests in by_host.items():
        rest = 0.4 if host == ADDRESSES[0] else 0.2
        assert min(b.start - a.end for a, b in pairwise(requests)) >= rest - SLACK, host
        assert set(Counter(r.path for r in requests if r.path != "/robots.txt").values()) == {1}
    spans = [[r.start for r in by_host[host] if r.path[1:2].isdigit()] for host in ADDRESSES]
    assert sorted(map(min, spans))[1] < min(map(max, spans)), "no two tasks ran at once"

    nutch("crawl", "c", "-s", seeds, props=FULL_SPEED)
    statuses = dumps.statuses(nutch, hdfs / "c/crawldb")
    assert statuses == dumps.statuses(nutch, "c/crawldb")
    assert Counter(statuses.values()) == {"db_fetched": 28, "db_redir_perm": 6}


def test_tasks_share_an_addresss_rate_and_send_validators(nutch, hdfs, nginx, tmp_path):
    site = Site(write_site(tmp_path / "site", 1))
    server = nginx(site)
    seeds = write_seeds(nutch, [f"http://site{n}.localhost:{site.port}/0.html" for n in range(9)])
    props = {"fetcher.server.delay": 0.01, "fetcher.parse": True}
    nutch("inject", hdfs / "crawldb", seeds)
    for status in 200, 304:
        server.clear_log()
        nutch("generate", hdfs / "crawldb", hdfs / "segments", "-numFetchers", LISTS, "-adddays", 40)
        nutch("fetch", last_segment(hdfs), props=props)
        requests = server.requests()
        assert [request.status for request in requests if request.path == "/0.html"] == [status] * 9
        starts = sorted(request.start for request in requests)
        assert all(ninth - first >= 1 - SLACK for first, ninth in zip(starts, starts[8:], strict=False))
        if status == 200:
            nutch("updatedb", hdfs / "crawldb", last_segment(hdfs))


def test_a_new_attempt_finishes_the_rest_that_a_lost_one_began(nutch, hdfs, serve):
    wait = 8
    server = serve(
        {"/robots.txt": "", "/": [Reply(status=503, headers={"Retry-After": str(wait)}), Reply("ring")]}
    )
    nutch("freegen", write_seeds(nutch, [server.url()]), hdfs / "segments")
    segment = last_segment(hdfs)
    rests = f"{segment}/.task-rests"
    with nutch.start("fetch", segment, props=PACE) as process:
        while not any(s["length"] for s in (hdfs.entries(rests) if len(server.visits) > 1 else {}).values()):
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        process.terminate()
    assert "Fetched: 1" in nutch("fetch", segment, props=PACE).stdout
    assert server.paths() == ["/robots.txt", "/"] * 2
    assert server.visits[2].start - server.visits[1].end >= wait


def test_sitemap_reads_those_of_a_hostdbs_hosts(nutch, hdfs, serve):
    server = serve({"/robots.txt": "Sitemap: /map"})
    server.routes["/map"] = f"<urlset><url><loc>{server.url('/a')}</loc></url></urlset>"
    nutch("inject", "db", write_seeds(nutch, [server.url()]))
    nutch("updatehostdb", "-hostdb", "hosts", "-crawldb", "db")
    db, hosts = (hdfs.put(nutch.cwd / name, name) for name in ("db", "hosts"))
    nutch("sitemap", db, "-hostdb", hosts, props=FULL_SPEED, timeout=300)
    assert dumps.statuses(nutch, db)[server.url("/a")] == "db_unfetched"
    assert set(server.paths()) == {"/robots.txt", "/map"}
    assert hdfs.names() == ["db", "hosts"]
