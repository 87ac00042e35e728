#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace nuthatch::deploy {

// A part of one of Solr's answers. The kinds are those that SolrJ tells apart, and casts to.
struct SolrValue {
  using List = std::vector<SolrValue>;

  // Names and values in turn.
  struct Pairs {
    enum class Kind { kObject, kDocument, kFlatList };

    void Add(std::string_view name, SolrValue part);

    Kind kind = Kind::kObject;
    List items;
  };

  struct Documents {
    int64_t found = 0;
    int64_t start = 0;
    std::optional<float> max_score;
    List documents;
  };

  // A stored value that is no text, as JSON spells it.
  struct Number {
    std::string text;
  };
  struct Date {
    std::string text;
  };

  std::variant<bool, int32_t, int64_t, float, std::string, Number, Date, List, Pairs, Documents> value;
};

std::string SolrJson(const SolrValue& answer);

// Version 2 of Solr's binary format, for which SolrJ asks.
std::string SolrJavabin(const SolrValue& answer);

}  // namespace nuthatch::deploy
