#include "searcher/engine/statistics.h"

#include <algorithm>
#include <cmath>

#include "searcher/engine/scored_leaves.h"

namespace nuthatch::searcher {

void Statistics::Add(const Statistics& other) {
  for (const auto& [field, counts] : other.fields) {
    fields[field].doc_count += counts.doc_count;
    fields[field].total_length += counts.total_length;
  }
  for (const auto& [term, doc_freq] : other.doc_freqs) doc_freqs[term] += doc_freq;
}

void Weigh(const Statistics& statistics, Plan& plan) {
  ForEachScoredLeaf(plan, [&](auto& leaf) {
    const auto field = statistics.fields.find(leaf.field);
    if (field == statistics.fields.end() || field->second.doc_count == 0) return;
    const auto doc_count = static_cast<double>(field->second.doc_count);
    double idf = 0;
    ForEachWord(leaf, [&](const std::vector<std::string>& forms) {
      double doc_freq = 0;
      for (const std::string& form : forms) {
        const auto found = statistics.doc_freqs.find({leaf.field, form});
        if (found != statistics.doc_freqs.end())
          doc_freq = std::max(doc_freq, static_cast<double>(found->second));
      }
      doc_freq = std::min(doc_freq, doc_count);
      idf += static_cast<float>(std::log(1 + (doc_count - doc_freq + 0.5) / (doc_freq + 0.5)));
    });
    leaf.bm25.idf = static_cast<float>(idf);
    leaf.bm25.average_length =
        static_cast<float>(static_cast<double>(field->second.total_length) / doc_count);
  });
}

}  // namespace nuthatch::searcher
