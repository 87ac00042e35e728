#include "base/sort/record_stream.h"

#include <fmt/core.h>

#include <utility>

#include "base/error.h"

namespace nuthatch {

void RecordStream::Reject(std::string_view cause) const {
  throw Error(fmt::format("the record for {} is damaged: {}", key_, cause));
}

MergedStream::MergedStream(std::vector<std::unique_ptr<RecordStream>> streams, Ties ties)
    : streams_(std::move(streams)), ties_(ties) {}

void MergedStream::Advance(size_t stream) {
  if (!streams_[stream]->Next()) streams_[stream].reset();
}

bool MergedStream::Precedes(size_t a, size_t b) const {
  if (!streams_[a] || !streams_[b]) return streams_[a] != nullptr;
  if (const int order = streams_[a]->Key().compare(streams_[b]->Key()); order != 0) return order < 0;
  return ties_ == Ties::kByValue ? streams_[a]->Value() < streams_[b]->Value() : a < b;
}

size_t MergedStream::Play(size_t node) {
  if (node >= streams_.size()) return node - streams_.size();
  size_t winner = Play(2 * node);
  tree_[node] = Play(2 * node + 1);
  if (Precedes(tree_[node], winner)) std::swap(tree_[node], winner);
  return winner;
}

bool MergedStream::Next() {
  if (streams_.empty()) return false;
  if (tree_.empty()) {
    for (size_t stream = 0; stream < streams_.size(); ++stream) Advance(stream);
    tree_.resize(streams_.size());
    tree_[0] = Play(1);
  } else if (size_t winner = tree_[0]; streams_[winner]) {
    Advance(winner);
    for (size_t node = (winner + streams_.size()) / 2; node > 0; node /= 2) {
      if (Precedes(tree_[node], winner)) std::swap(tree_[node], winner);
    }
    tree_[0] = winner;
  }
  if (!streams_[Source()]) return false;
  key_ = streams_[Source()]->Key();
  return true;
}

void MergedStream::Reject(std::string_view cause) const {
  if (!tree_.empty() && streams_[Source()]) streams_[Source()]->Reject(cause);
  throw Error(fmt::format("a record is damaged: {}", cause));
}

}  // namespace nuthatch
