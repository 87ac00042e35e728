#pragma once

#include <memory>
#include <string>

#include "base/sort/record_stream.h"
#include "mapreduce/job.h"

namespace nuthatch {

// Cuts a sorted stream into one key's values after another. Input() is left to subclasses, who know where the
// stream's records came from.
class Groups : public Values {
 public:
  explicit Groups(RecordStream& records) : records_(records) {}

  // Moves to the next key, past any values left unread. Throws if the keys go down.
  bool NextKey();
  std::string_view Key() const { return key_; }

  bool Next() override;
  size_t Input() const override { return kEmitted; }
  std::string_view Value() override { return records_.Value(); }

 private:
  enum class State { kUnstarted, kAtFirstValue, kInGroup, kAtNextKey, kEnded };

  std::string_view DeflatedAtHand() override { return records_.Deflated(); }

  RecordStream& records_;
  std::string key_;
  State state_ = State::kUnstarted;
};

// The stream of what the job's combiner makes of `records`. The job must outlive it.
std::unique_ptr<RecordStream> Combine(const Job& job, std::unique_ptr<RecordStream> records);

}  // namespace nuthatch
