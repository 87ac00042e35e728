#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "searcher/engine/engine.h"

// What a caller asks of a Searcher, and what comes back.
namespace nuthatch::searcher {

// The deepest hit that paging reaches.
inline constexpr int32_t kMaxHits = 100000;

// Without `exact_total`, a ranked search still counts this many.
inline constexpr int64_t kCountedMatches = 1000;

struct Request {
  std::string query;
  // Lucene's syntax, default operator and scores, on terms as typed; no snippets and no suggestion.
  bool raw = false;
  bool any_word = false;
  int32_t offset = 0;
  int32_t count = 10;
  bool exact_total = false;
  std::optional<SortOrder> sort;    // By a date or number field.
  std::vector<std::string> facets;  // "site" and keyword fields.
  int32_t facet_size = 10;
  int32_t hits_per_site = 0;  // 0 for no limit.
  bool snippets = true;
  bool explain = false;
};

// Bytes [begin, end) of a text.
struct Highlight {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool operator==(const Highlight&) const = default;
};

// Plain, well-formed UTF-8 on one line, with no markup and no control characters.
struct HighlightedText {
  std::string text;
  std::vector<Highlight> highlights;  // Ascending and apart.
};

struct StoredField {
  std::string name;
  std::string value;
};

struct Hit {
  std::string id;
  std::string url;
  HighlightedText title;
  HighlightedText snippet;
  float score = 0;
  std::vector<StoredField> fields;  // The other stored values, except content and anchors.
  std::optional<Explanation> explanation;
};

struct Facet {
  std::string name;
  std::vector<FacetCount> counts;  // The commonest values first.
};

struct Results {
  int64_t total = 0;  // A lower bound unless total_is_exact.
  bool total_is_exact = false;
  int64_t took_micros = 0;
  std::vector<Hit> hits;
  std::vector<Facet> facets;
  std::string did_you_mean;  // Empty unless there are few hits and another query finds more.
};

}  // namespace nuthatch::searcher
