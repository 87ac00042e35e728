"""Every command that ends by itself, in an order in which each finds what it needs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    label: str
    command: str  # With {url}, {word}, and {segment} for the newest one. Output goes to `out`, if not kept.
    is_nutchs: bool = True  # Nutch has it, with the same arguments.


def _ours(label: str, command: str) -> Step:
    return Step(label, command, is_nutchs=False)


CRAWL = _ours("crawl", "crawl whole -s ../seeds")
GRAPH = "-webgraphdb c/graph"
WITHIN_SITES = " ".join(
    f"-D link.ignore.{name}=false" for name in ("internal.host", "internal.domain", "limit.domain")
)

STEPS = [
    CRAWL,
    _ours("crawl, nothing due", "crawl whole"),
    _ours("crawl -refresh", "crawl whole -refresh"),
    Step("inject", "inject c/crawldb ../urls"),
    Step("generate", "generate c/crawldb c/segments -noFilter -noNorm"),
    Step("fetch", "fetch -D fetcher.parse=false {segment}"),
    Step("parse", "parse {segment}"),
    Step("updatedb", "updatedb c/crawldb {segment}"),
    Step("invertlinks", "invertlinks c/linkdb {segment} -noFilter -noNormalize"),
    Step("dedup", "dedup c/crawldb"),
    # indexer-dummy fails with two reducers.
    Step("index", "index -D mapreduce.job.reduces=1 c/crawldb -linkdb c/linkdb {segment}"),
    Step("clean", "clean -D mapreduce.job.reduces=1 c/crawldb"),
    Step("freegen", "freegen ../urls out"),
    Step("sitemap", "sitemap out -sitemapUrls ../sitemaps"),
    Step("readdb -stats", "readdb c/crawldb -stats"),
    Step("readdb -dump", "readdb c/crawldb -dump out"),
    Step("readdb -url", "readdb c/crawldb -url {url}"),
    Step("readlinkdb -dump", "readlinkdb c/linkdb -dump out"),
    Step("readseg -dump", "readseg -dump {segment} out"),
    Step("readseg -get", "readseg -get {segment} {url}"),
    Step("mergedb", "mergedb out c/crawldb ../ours/whole/crawldb"),
    Step("mergelinkdb", "mergelinkdb out c/linkdb ../ours/whole/linkdb"),
    Step("mergesegs", "mergesegs out {segment}"),
    Step("updatehostdb", "updatehostdb -hostdb c/hostdb -crawldb c/crawldb"),
    Step("readhostdb", "readhostdb c/hostdb out"),
    Step("domainstats", "domainstats c/crawldb out host"),
    Step("webgraph", f"webgraph {WITHIN_SITES} {GRAPH} -segment {{segment}}"),
    Step("linkrank", f"linkrank {WITHIN_SITES} {GRAPH}"),
    Step("scoreupdater", f"scoreupdater -crawldb c/crawldb {GRAPH}"),
    Step("nodedumper", f"nodedumper {GRAPH} -scores -output out"),
    Step("filterchecker", "filterchecker -stdin"),
    Step("normalizerchecker", "normalizerchecker -stdin"),
    Step("robotsparser", "robotsparser ../robots.txt ../urls bench"),
    Step("parsechecker", "parsechecker {url}"),
    Step("indexchecker", "indexchecker {url}"),
    Step("showproperties", "showproperties"),
    Step("warc", "warc archives {segment}"),
    _ours("import", "import out archives"),
    _ours("export", "export c tables"),
    _ours("export -markdown", "export c out -markdown"),
    _ours("stream", "stream c out -mapper cat -reducer cat"),
    _ours("history", "history whole {url}"),
    _ours("why", "why whole {url}"),
    _ours("status", "status whole"),
    _ours("check", "check whole"),
    _ours("search", "search whole {word}"),
    _ours("shards", "shards whole/index"),
    _ours("deploy", "deploy whole -servers ../servers.txt"),
    _ours("remove", "remove whole {url}"),
    _ours("index -jsonl", "index -jsonl ../records.jsonl -out out"),
]
