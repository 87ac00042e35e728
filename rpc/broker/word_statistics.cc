#include "rpc/broker/word_statistics.h"

#include "base/clock.h"

namespace nuthatch::rpc {
namespace {

constexpr size_t kMostCommonBytes = 32 << 20;
constexpr size_t kMostMetBytes = 8 << 20;

}  // namespace

WordStatistics::WordStatistics(uint64_t epoch, const shard::Manifest& manifest, const Config& config)
    : epoch_(epoch), planner_({std::make_shared<shard::Manifest>(manifest)}, config) {
  for (const auto& [name, kind] : manifest.schema) {
    if (kind == shard::FieldKind::kText) fields_.emplace(name, Field{fields_.size()});
  }
}

std::optional<searcher::Survey> WordStatistics::Recall(const Request& request) const {
  if (request.raw) return std::nullopt;  // It counts deleted documents too.
  bool knows_forms = true;
  searcher::Survey survey = planner_.SurveyWith(request, [&](const std::string& word) {
    const std::lock_guard lock(mutex_);
    const Word* known = Find(word);
    knows_forms &= known != nullptr && !known->forms.empty();
    return knows_forms ? known->forms : std::vector{word};
  });
  survey.now_millis = NowMillis();
  const std::lock_guard lock(mutex_);
  if (!knows_forms || !links_ || !survey.expansions.near.empty() || !FillIn(survey.statistics))
    return std::nullopt;
  survey.links = *links_;
  return survey;
}

void WordStatistics::Learn(const Request& request, const searcher::Survey& whole) {
  if (request.raw || !whole.expansions.near.empty()) return;
  const std::lock_guard lock(mutex_);
  if (met_.bytes > kMostMetBytes) met_ = {};
  Keep(whole, met_);
}

bool WordStatistics::LearnCommon(const searcher::Survey& whole) {
  const std::lock_guard lock(mutex_);
  Keep(whole, common_);
  return common_.bytes < kMostCommonBytes;
}

bool WordStatistics::IsCommon(const std::string& word) const {
  const std::lock_guard lock(mutex_);
  return common_.words.contains(word);
}

const WordStatistics::Word* WordStatistics::Find(const std::string& word) const {
  for (const Table* table : {&common_, &met_}) {
    if (const auto found = table->words.find(word); found != table->words.end()) return &found->second;
  }
  return nullptr;
}

bool WordStatistics::FillIn(searcher::Statistics& statistics) const {
  for (auto& [name, counts] : statistics.fields) {
    const auto field = fields_.find(name);
    if (field == fields_.end() || !field->second.counts) return false;
    counts = *field->second.counts;
  }
  for (auto& [key, doc_freq] : statistics.doc_freqs) {
    const Word* word = Find(key.second);
    if (word == nullptr) return false;
    doc_freq = word->doc_freqs[fields_.at(key.first).place];
    if (doc_freq < 0) return false;
  }
  return true;
}

void WordStatistics::Keep(const searcher::Survey& whole, Table& table) {
  const auto entry_of = [&](const std::string& text) -> Word& {
    const auto [entry, is_new] = table.words.try_emplace(text);
    if (is_new) {
      entry->second.doc_freqs.assign(fields_.size(), -1);
      table.bytes += sizeof(*entry) + 4 * sizeof(void*) + text.size() + fields_.size() * sizeof(int64_t);
    }
    return entry->second;
  };
  links_ = whole.links;
  for (const auto& [name, counts] : whole.statistics.fields) {
    if (const auto field = fields_.find(name); field != fields_.end()) field->second.counts = counts;
  }
  for (const auto& [text, forms] : whole.expansions.forms) {
    Word& word = entry_of(text);
    if (!word.forms.empty()) continue;
    word.forms = forms;
    for (const std::string& form : forms) table.bytes += sizeof(std::string) + form.size();
  }
  for (const auto& [key, doc_freq] : whole.statistics.doc_freqs) {
    if (const auto field = fields_.find(key.first); field != fields_.end())
      entry_of(key.second).doc_freqs[field->second.place] = doc_freq;
  }
}

}  // namespace nuthatch::rpc
