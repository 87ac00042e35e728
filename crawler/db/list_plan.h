#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "segment/hadoop/sequence_writer.h"

namespace nuthatch {

class Config;
class Scope;

// Says which of a segment's fetch lists has a host, so that each host is fetched by one task only. A host
// goes with its `www.` twin, or with its whole domain if the settings pace or partition by domain.
class ListPlan {
 public:
  ListPlan() = default;

  // Keeps the joins of the last fetched segment in `segments_directory`.
  static ListPlan ForNewSegment(const std::string& segments_directory, size_t lists, const Config& config);

  // Empty for a segment with one list, and for one that Nutch made.
  static std::optional<ListPlan> Load(const std::string& segment);
  void Save(const std::string& segment) const;

  std::string Serialize() const;
  static ListPlan Deserialize(std::string_view text);  // Throws a DecodeError.

  size_t Lists() const { return lists_; }
  size_t ListOf(std::string_view host) const;

  // Puts two hosts in one list.
  void Join(std::string_view host, std::string_view other);

 private:
  enum class Grouping { kSite, kDomain, kAll };

  ListPlan(size_t lists, Grouping grouping) : lists_(lists), grouping_(grouping) {}

  std::string_view GroupOf(std::string_view host) const;

  size_t lists_ = 1;
  Grouping grouping_ = Grouping::kSite;
  std::map<std::string, std::string, std::less<>> joined_to_;
};

// Writes a new segment's fetch lists.
class FetchListWriter {
 public:
  // `plan` must outlive this.
  FetchListWriter(std::string segment, const ListPlan& plan);

  void Append(std::string_view url, std::string_view datum);

  // Also gives the segment its plan and its scope.
  void Close(const Scope& scope);

 private:
  std::string segment_;
  const ListPlan& plan_;
  std::deque<SequenceWriter> lists_;
};

}  // namespace nuthatch
