#include "cli/settings/nutch_defaults.h"

#include <algorithm>
#include <vector>

#include "base/strings.h"

namespace nuthatch {
namespace {

constexpr std::string_view kIdlePrefixes =
    "mapreduce. mapred. hadoop. io. dfs. yarn. fs. file. ftp. selenium. interactiveselenium. webdriver. "
    "htmlunit. page.load.delay take.screenshot screenshot. rabbitmq. subcollection. index.geoip. "
    "index.static. index.links. index.arbitrary. moreIndexingFilter. mimetype.filter. parsefilter. "
    "scoring.similarity. scoring.orphan. cosine. plugin.folders plugin.auto-activation parser.html.impl "
    "parser.html.line.separators tika.uppercase. tika.extractor.boilerpipe. http.log. http.verbose "
    "http.useHttp11 http.connection.pool. fetcher.verbose fetcher.threads.start.delay "
    "fetcher.threads.timeout.divisor fetcher.queue.depth.multiplier fetcher.maxNum.threads "
    "fetcher.redirect.dedupcache. urlnormalizer.basic. urlnormalizer.order hostdb.check. "
    "hostdb.force.check hostdb.url.filter hostdb.url.normalize ";

constexpr std::string_view kNutchDefaults =
    "anchorIndexingFilter.deduplicate=false crawl.gen.delay=604800000 crawldb.url.filters=false "
    "crawldb.url.normalizers=false db.fetch.interval.default=2592000 db.fetch.interval.max=7776000 "
    "db.fetch.retry.max=3 db.fetch.schedule.adaptive.dec_rate=0.2 db.fetch.schedule.adaptive.inc_rate=0.4 "
    "db.fetch.schedule.adaptive.max_interval=31536000.0 db.fetch.schedule.adaptive.min_interval=60.0 "
    "db.fetch.schedule.adaptive.sync_delta=true db.fetch.schedule.adaptive.sync_delta_rate=0.3 "
    "db.fetch.schedule.class=org.apache.nutch.crawl.DefaultFetchSchedule "
    "db.fetch.schedule.mime.file=adaptive-mimetypes.txt db.ignore.also.redirects=true "
    "db.ignore.external.exemptions.file=db-ignore-external-exemptions.txt "
    "db.ignore.external.links.mode=byHost db.ignore.external.links=false db.ignore.internal.links=false "
    "db.injector.overwrite=false db.injector.update=false db.max.outlink.length=4096 "
    "db.max.outlinks.per.page=100 db.preserve.backup=true db.score.count.filtered=false "
    "db.score.injected=1.0 db.score.link.external=1.0 db.score.link.internal=1.0 "
    "db.signature.class=org.apache.nutch.crawl.MD5Signature db.signature.text_profile.min_token_len=2 "
    "db.signature.text_profile.quant_rate=0.01 "
    "db.stats.score.quantiles=.01,.05,.1,.2,.25,.3,.4,.5,.6,.7,.75,.8,.9,.95,.99 "
    "db.update.additions.allowed=true db.update.max.inlinks=10000 db.update.purge.404=false "
    "db.update.purge.orphans=false encodingdetector.charset.min.confidence=-1 "
    "exchanges.exchanges.file=exchanges.xml fetcher.bandwidth.target.check.everyNSecs=30 "
    "fetcher.bandwidth.target=-1 fetcher.exceptions.per.queue.clear.after=1800 "
    "fetcher.exceptions.per.queue.delay=${fetcher.server.delay} fetcher.filter.urls=false "
    "fetcher.follow.outlinks.depth.divisor=2 fetcher.follow.outlinks.depth=-1 "
    "fetcher.follow.outlinks.ignore.external=true fetcher.follow.outlinks.num.links=4 "
    "fetcher.max.crawl.delay=30 fetcher.max.exceptions.per.queue=5 "
    "fetcher.min.crawl.delay=${fetcher.server.delay} fetcher.normalize.urls=false fetcher.parse=false "
    "fetcher.publisher=false fetcher.queue.mode=byHost fetcher.server.delay=5.0 "
    "fetcher.server.min.delay=0.0 fetcher.signature=false fetcher.store.content=true "
    "fetcher.store.robotstxt=false fetcher.threads.fetch=10 fetcher.threads.per.queue=1 "
    "fetcher.throughput.threshold.check.after=5 fetcher.throughput.threshold.pages=-1 "
    "fetcher.throughput.threshold.retries=5 fetcher.timelimit.mins=-1 generate.count.mode=host "
    "generate.max.count=-1 generate.min.interval=-1 generate.min.score=0 generate.update.crawldb=false "
    "headings.multivalued=false headings=h1,h2 hostdb.num.resolvers.threads=25 hostdb.numeric.fields=_rs_ "
    "hostdb.percentiles=50,75,95,99 hostdb.purge.failed.hosts.threshold=3 hostdb.recheck.interval=86400000 "
    "hostdb.string.fields=Content-Type http.accept.charset=utf-8,iso-8859-1;q=0.7,*;q=0.7 "
    "http.accept.language=en-us,en-gb,en;q=0.7,*;q=0.3 "
    "http.accept=text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8 "
    "http.agent.host.cookie.file=cookies.txt http.agent.rotate.file=agents.txt http.agent.rotate=false "
    "http.agent.version=Nutch-1.22 http.auth.file=httpclient-auth.xml http.content.limit=1048576 "
    "http.enable.cookie.header=true http.enable.if.modified.since.header=true http.partial.truncated=false "
    "http.proxy.type=HTTP http.redirect.max.exceeded.skip=false http.redirect.max=0 "
    "http.robots.403.allow=true http.robots.503.defer.visits.delay=300000 "
    "http.robots.503.defer.visits.retries=3 http.robots.503.defer.visits=true http.robots.redirect.max=5 "
    "http.store.responsetime=true http.time.limit=-1 http.timeout=10000 http.tls.certificates.check=false "
    "http.useHttp2=false index.parse.md=metatag.description,metatag.keywords indexer.add.domain=false "
    "indexer.delete.robots.noindex=false indexer.delete.skipped.by.indexingfilter=false "
    "indexer.indexwriters.file=index-writers.xml indexer.max.content.length=-1 "
    "indexer.max.title.length=100 indexer.score.power=0.5 indexer.skip.notmodified=false "
    "lang.analyze.max.length=2048 lang.extraction.policy=detect,identify "
    "lang.identification.only.certain=false link.analyze.damping.factor=0.85f "
    "link.analyze.initial.score=1.0f link.analyze.num.iterations=10 link.delete.gone=false "
    "link.ignore.internal.domain=true link.ignore.internal.host=true link.ignore.limit.domain=true "
    "link.ignore.limit.page=true link.score.updater.clear.score=0.0f linkdb.ignore.external.links=false "
    "linkdb.ignore.internal.links=true linkdb.max.anchor.length=100 linkdb.max.inlinks=10000 "
    "metatags.names=description,keywords mime.type.magic=true parse.filter.urls=true "
    "parse.normalize.urls=true parse.plugin.file=parse-plugins.xml parser.caching.forbidden.policy=content "
    "parser.character.encoding.default=windows-1252 parser.html.form.use_action=false "
    "parser.skip.truncated=true parser.store.text=true parser.timeout=30 partition.url.mode=byHost "
    "plugin.includes=protocol-http|urlfilter-regex|parse-(html|tika)|index-(basic|anchor)|indexer-solr|"
    "scoring-opic|urlnormalizer-(pass|regex|basic) "
    "scoring.depth.max=1000 segment.reader.content.recode=false sitemap.redir.max=3 "
    "sitemap.size.max=52428800 sitemap.strict.parsing=true sitemap.url.default.sitemap.xml=true "
    "sitemap.url.filter=true sitemap.url.normalize=true sitemap.url.overwrite.existing=false "
    "store.http.headers=false store.http.request=false store.ip.address=false "
    "store.protocol.versions=false tika.config.file=tika-config.xml tika.extractor=none "
    "tika.parse.embedded=true urlfilter.automaton.file=automaton-urlfilter.txt "
    "urlfilter.domain.file=domain-urlfilter.txt urlfilter.fast.file=fast-urlfilter.txt "
    "urlfilter.fast.url.max.length=-1 urlfilter.fast.url.path.max.length=-1 "
    "urlfilter.fast.url.query.max.length=-1 urlfilter.prefix.file=prefix-urlfilter.txt "
    "urlfilter.regex.file=regex-urlfilter.txt urlfilter.suffix.file=suffix-urlfilter.txt "
    "urlnormalizer.loop.count=1 urlnormalizer.protocols.file=protocols.txt "
    "urlnormalizer.regex.file=regex-normalize.xml ";

// Java writes floats as 0.85f.
std::optional<double> JavaNumber(std::string_view text) {
  return ParseDouble(text.substr(0, text.size() - (text.ends_with('f') ? 1 : 0)));
}

}  // namespace

std::optional<std::string_view> NutchDefault(std::string_view property) {
  static const std::vector<std::string_view> settings = Split(kNutchDefaults, ' ');
  for (const std::string_view setting : settings) {
    if (setting.starts_with(property) && setting.find('=') == property.size())
      return setting.substr(property.size() + 1);
  }
  return std::nullopt;
}

bool IsNutchDefault(std::string_view property, std::string_view value) {
  const std::optional<std::string_view> usual = NutchDefault(property);
  return usual &&
         (EqualsIgnoreCase(value, *usual) || (JavaNumber(value) && JavaNumber(value) == JavaNumber(*usual)));
}

bool IsAlwaysSo(std::string_view property, std::string_view value) {
  if (property == "fs.defaultFS") return value.starts_with("file:");
  return EqualsIgnoreCase(value, "true") &&
         (property == "indexer.delete.robots.noindex" || property == "anchorIndexingFilter.deduplicate" ||
          property == "fetcher.signature");
}

bool MeansNothingHere(std::string_view property) {
  if (property == "fs.defaultFS") return false;  // A path without hdfs:// stays local.
  static const std::vector<std::string_view> prefixes = Split(kIdlePrefixes, ' ');
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [property](std::string_view prefix) { return property.starts_with(prefix); });
}

}  // namespace nuthatch
