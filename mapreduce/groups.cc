#include "mapreduce/groups.h"

#include "base/sort/packed_record.h"

namespace nuthatch {
namespace {

class CombinedStream final : public RecordStream, private Emitter {
 public:
  CombinedStream(const Job& job, std::unique_ptr<RecordStream> records)
      : job_(job), records_(std::move(records)), groups_(*records_) {}

  bool Next() override {
    while (next_ == combined_.size()) {
      if (!groups_.NextKey()) return false;
      combined_.clear();
      next_ = 0;
      job_.combine(groups_.Key(), groups_, *this);
    }
    key_ = groups_.Key();
    value_ = PackedValue(combined_.data() + next_);
    next_ += kPackedHeaderBytes + value_.size();
    return true;
  }

  std::string_view Value() override { return value_; }

 private:
  void Emit(std::string_view, std::string_view value) override { AppendPacked(combined_, {}, value); }

  const Job& job_;
  std::unique_ptr<RecordStream> records_;
  Groups groups_;
  std::string combined_;
  size_t next_ = 0;
  std::string_view value_;
};

}  // namespace

bool Groups::NextKey() {
  if (state_ == State::kUnstarted) state_ = records_.Next() ? State::kAtNextKey : State::kEnded;
  while (Next()) {
  }
  if (state_ == State::kEnded) return false;
  key_ = records_.Key();
  state_ = State::kAtFirstValue;
  return true;
}

bool Groups::Next() {
  if (state_ == State::kAtFirstValue) {
    state_ = State::kInGroup;
  } else if (state_ == State::kInGroup) {
    if (!records_.Next()) {
      state_ = State::kEnded;
    } else if (const int order = records_.Key().compare(key_); order > 0) {
      state_ = State::kAtNextKey;
    } else if (order < 0) {
      records_.Reject("the keys are out of order");
    }
  }
  return state_ == State::kInGroup;
}

std::unique_ptr<RecordStream> Combine(const Job& job, std::unique_ptr<RecordStream> records) {
  return std::make_unique<CombinedStream>(job, std::move(records));
}

}  // namespace nuthatch
