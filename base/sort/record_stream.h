#pragma once

#include <memory>
#include <string_view>
#include <vector>

namespace nuthatch {

// Key and value pairs, one at a time. Views last until the next call of Next.
class RecordStream {
 public:
  virtual ~RecordStream() = default;

  virtual bool Next() = 0;
  std::string_view Key() const { return key_; }

  // A stream may put off reading or expanding the value until it is asked for.
  virtual std::string_view Value() = 0;

  // The value in zlib's form, if the stream has that at hand; else empty.
  virtual std::string_view Deflated() { return {}; }

  // Throws an Error that says where the current record came from and why it cannot be used.
  [[noreturn]] virtual void Reject(std::string_view cause) const;

 protected:
  std::string_view key_;
};

// Merges streams that are sorted by key. Not thread-safe.
class MergedStream final : public RecordStream {
 public:
  enum class Ties { kByStream, kByValue };

  MergedStream(std::vector<std::unique_ptr<RecordStream>> streams, Ties ties);

  bool Next() override;
  std::string_view Value() override { return streams_[Source()]->Value(); }
  std::string_view Deflated() override { return streams_[Source()]->Deflated(); }
  [[noreturn]] void Reject(std::string_view cause) const override;

  // The position, among the streams given, of the one that the current record is from.
  size_t Source() const { return tree_[0]; }

 private:
  void Advance(size_t stream);
  bool Precedes(size_t a, size_t b) const;
  size_t Play(size_t node);

  std::vector<std::unique_ptr<RecordStream>> streams_;  // Null once ended.
  Ties ties_;
  std::vector<size_t> tree_;  // A tournament: the winner, then the loser of each match.
};

}  // namespace nuthatch
