#pragma once

#include <string>

#include "shard/fields.h"

// Solr's queries in our own syntax. Each function throws what CaughtHttpError knows.

namespace nuthatch::deploy {

struct SolrSyntax {
  bool is_strict;  // Solr's standard parser refuses bad syntax and unknown fields; its DisMax ones do not.
  bool any_word;
};

std::string QueryFromSolr(std::string text, SolrSyntax syntax, const shard::Schema& schema);

std::string FilterFromSolr(std::string text);

}  // namespace nuthatch::deploy
