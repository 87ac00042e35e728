#pragma once

// What a caller asks of a search, and what comes back. Strings are UTF-8.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace nuthatch {

// The deepest hit that paging reaches.
inline constexpr int32_t kMaxHits = 100000;

// Without `exact_total`, a ranked search still counts this many matches.
inline constexpr int64_t kCountedMatches = 1000;

// Keywords for one field. They are never read as query syntax.
struct Clause {
  enum class Need : uint8_t { kMust, kShould, kMustNot };

  std::string field;  // Empty for the default fields.
  std::string keywords;
  Need need = Need::kMust;
  bool phrase = false;
};

struct WeightedField {
  std::string name;
  float weight = 1;
};

// Orders by a date or number field, not by score. Documents without a value come last.
struct SortOrder {
  std::string field;
  bool descending = true;
};

struct Request {
  std::string query;
  std::vector<Clause> clauses;        // Added to the query's own.
  std::vector<std::string> filters;   // In strict Lucene syntax. Each must match, and adds no score.
  std::vector<WeightedField> fields;  // If any, they replace the default fields.
  // Lucene's syntax, default operator and scores, on terms as typed; no snippets and no suggestion.
  bool raw = false;
  bool any_word = false;
  int32_t offset = 0;
  int32_t count = 10;
  bool exact_total = false;
  std::optional<SortOrder> sort;
  std::vector<std::string> facets;  // "site" and keyword fields.
  int32_t facet_size = 10;
  int32_t hits_per_site = 0;  // 0 for no limit.
  bool snippets = true;
  bool suggest = true;       // Whether to look for a `did_you_mean`.
  bool long_fields = false;  // Whether hits bring their content and anchors.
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

struct Explanation {
  float score = 0;
  std::string description;
  std::vector<Explanation> details;
};

struct Hit {
  std::string id;
  std::string url;
  HighlightedText title;
  HighlightedText snippet;
  float score = 0;
  std::vector<StoredField> fields;  // The other stored values. A name may repeat.
  std::optional<Explanation> explanation;
};

struct FacetCount {
  std::string value;
  int64_t count = 0;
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
  std::string did_you_mean;                 // Empty unless there are few hits and another query finds more.
  std::vector<std::string> missing_shards;  // Those that no node answered for.

  bool partial() const { return !missing_shards.empty(); }
};

}  // namespace nuthatch
