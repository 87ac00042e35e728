#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "searcher/engine/engine.h"
#include "searcher/expansion/term_walk.h"
#include "searcher/settings.h"

namespace nuthatch::searcher {

// Proposes words from the titles and content of live documents; a deleted page gives nothing away.
class Suggester {
 public:
  Suggester(SegmentList segments, const Engine& engine, const Settings& settings, Deadline deadline);

  // `text` with its likely misspellings put right. Only words that `plan` looks for are touched.
  [[nodiscard]] std::string Respell(std::string_view text, const Plan& plan) const;

  // See Searcher::Complete.
  [[nodiscard]] std::vector<std::string> Complete(std::string_view text, size_t count) const;

 private:
  [[nodiscard]] std::string Correction(const std::string& word) const;
  [[nodiscard]] std::vector<FacetCount> Continuations(const std::string& prefix, size_t count) const;
  [[nodiscard]] std::vector<FacetCount> ByLiveDocuments(const std::vector<std::string>& terms) const;
  [[nodiscard]] Plan Anywhere(const std::vector<std::string>& terms) const;

  SegmentList segments_;
  const Engine& engine_;
  std::vector<std::string> fields_;
  Deadline deadline_;
};

}  // namespace nuthatch::searcher
