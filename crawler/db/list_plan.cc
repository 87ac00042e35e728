// The file's first line is the number of lists and the grouping. Each further line has two joined hosts.

#include "crawler/db/list_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/config.h"
#include "base/directory.h"
#include "base/strings.h"
#include "crawler/url/host.h"
#include "crawler/url/scope.h"
#include "crawler/url/url.h"
#include "segment/layout.h"
#include "segment/records/crawl_datum.h"
#include "segment/table.h"

namespace nuthatch {
namespace {

constexpr std::string_view kListPlanFile = "lists";
constexpr std::array<std::string_view, 3> kGroupingNames = {"site", "domain", "all"};

}  // namespace

ListPlan ListPlan::ForNewSegment(const std::string& segments_directory, size_t lists, const Config& config) {
  const bool partitions_domains = config.Choice("partition.url.mode", {"byHost", "byDomain"}, 0) == 1;
  // Addresses are not known yet, so only a single list can keep a queue for each.
  const Grouping queues{
      static_cast<int>(config.Choice("fetcher.queue.mode", {"byHost", "byDomain", "byIP"}, 0))};
  ListPlan plan(lists, std::max(queues, partitions_domains ? Grouping::kDomain : Grouping::kSite));
  if (lists == 1 || !Exists(segments_directory)) return plan;
  const std::vector<std::string> segments = ListSegments(segments_directory);
  const auto last = std::find_if(segments.rbegin(), segments.rend(), [](const std::string& segment) {
    return Exists(JoinPath(segment, kListPlanFile)) && IsFetched(segment);
  });
  if (const std::optional<ListPlan> earlier = last == segments.rend() ? std::nullopt : Load(*last)) {
    for (const auto& [host, other] : earlier->joined_to_) plan.Join(host, other);
  }
  return plan;
}

std::optional<ListPlan> ListPlan::Load(const std::string& segment) {
  const std::string path = JoinPath(segment, kListPlanFile);
  if (!Exists(path)) return std::nullopt;
  try {
    return Deserialize(ReadFile(path));
  } catch (const DecodeError& error) {
    throw CorruptError(path, 0, error.what());
  }
}

void ListPlan::Save(const std::string& segment) const {
  if (lists_ > 1) ReplaceFile(JoinPath(segment, kListPlanFile), Serialize());
}

std::string ListPlan::Serialize() const {
  std::string text = fmt::format("{} {}\n", lists_, kGroupingNames[static_cast<size_t>(grouping_)]);
  for (const auto& [host, other] : joined_to_) text += fmt::format("{} {}\n", host, other);
  return text;
}

ListPlan ListPlan::Deserialize(std::string_view text) {
  std::optional<ListPlan> plan;
  for (const std::string_view line : Split(text, '\n')) {
    const std::vector<std::string_view> words = Split(line, ' ');
    if (words.size() != 2) throw DecodeError("a line does not have two words");
    if (plan) {
      plan->Join(words[0], words[1]);
      continue;
    }
    const int64_t lists = ParseInt(words[0]).value_or(0);
    const auto* name = std::find(kGroupingNames.begin(), kGroupingNames.end(), words[1]);
    if (lists < 1 || name == kGroupingNames.end()) break;
    plan = ListPlan(lists, static_cast<Grouping>(name - kGroupingNames.begin()));
  }
  if (!plan) throw DecodeError("not a plan of fetch lists");
  return *plan;
}

std::string_view ListPlan::GroupOf(std::string_view host) const {
  if (grouping_ == Grouping::kAll) return {};
  if (grouping_ == Grouping::kDomain) host = RegisteredDomainOf(host);
  while (host.starts_with("www.") && host.size() > 4) host.remove_prefix(4);
  for (auto next = joined_to_.find(host); next != joined_to_.end(); next = joined_to_.find(host))
    host = next->second;
  return host;
}

size_t ListPlan::ListOf(std::string_view host) const {
  return lists_ == 1 ? 0 : HashPartition(GroupOf(host), lists_);
}

void ListPlan::Join(std::string_view host, std::string_view other) {
  if (GroupOf(host) != GroupOf(other)) joined_to_.emplace(GroupOf(host), GroupOf(other));
}

FetchListWriter::FetchListWriter(std::string segment, const ListPlan& plan)
    : segment_(std::move(segment)), plan_(plan) {
  const std::string table = JoinPath(segment_, kCrawlGenerate);
  CreateDirectories(table);
  for (size_t i = 0; i < plan.Lists(); ++i)
    lists_.emplace_back(JoinPath(table, PartName(i)), CrawlDatum::kJavaClass, Compression::kNone);
}

void FetchListWriter::Append(std::string_view url, std::string_view datum) {
  lists_[plan_.ListOf(HostOf(url))].Append(url, datum);
}

void FetchListWriter::Close(const Scope& scope) {
  for (SequenceWriter& list : lists_) list.Close();
  plan_.Save(segment_);
  WriteFile(JoinPath(segment_, kScopeFileName), scope.Serialize());
}

}  // namespace nuthatch
