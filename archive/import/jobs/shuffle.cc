// A value is the number of its file and its own number there, 8 big-endian bytes each, then its kind and its
// payload. A capture's body goes last, in zstd's form. Findings go under the empty key.

#include "archive/import/jobs/shuffle.h"

#include <fmt/core.h>
#include <zstd.h>

#include "archive/import/record_capture.h"
#include "archive/import/revisits.h"
#include "base/directory.h"
#include "base/pack.h"
#include "segment/hadoop/codec.h"

namespace nuthatch::archive {
namespace {

constexpr size_t kShuffleOrderBytes = 16;

// All of a capture but its headers and its body.
auto PlainFieldsOf(Capture& capture) {
  return std::tie(capture.url, capture.time, capture.status, capture.truncated, capture.file_time,
                  capture.aliases);
}

class ShuffleSink final : public CaptureSink {
 public:
  ShuffleSink(size_t file, const CaptureEncoder& encoder, Emitter& out)
      : file_(file), encoder_(encoder), out_(out) {}

  void Add(Capture capture) override {
    const std::string key = encoder_.CheckedKeyOf(capture);
    Begin(ShuffledItem::Kind::kCapture);
    AppendPlain(value_, PlainFieldsOf(capture));
    value_ += Encode(capture.headers);
    AppendBody(capture.body);
    out_.Emit(key, value_);
  }

  void AddRevisit(const Record& record) override {
    std::string key(UriField(record, "WARC-Target-URI"));
    try {
      key = encoder_.KeyOf(key);
    } catch (const CaptureError&) {  // NOLINT(bugprone-empty-catch): whoever completes it says so.
    }
    out_.Emit(key, Begin(ShuffledItem::Kind::kRevisit).append(EntryOfRevisit(record)));
  }

  void AddFindings(const FileFindings& findings) {
    DataOutput out(Begin(ShuffledItem::Kind::kFindings));
    out.Long(static_cast<int64_t>(findings.damaged));
    findings.passed_over.Write(out);
    findings.cut.Write(out);
    out_.Emit({}, value_);
  }

 private:
  std::string& Begin(ShuffledItem::Kind kind) {
    value_.clear();
    AppendBigEndian<uint64_t>(value_, file_);
    AppendBigEndian<uint64_t>(value_, count_++);
    return value_ += static_cast<char>(kind);
  }

  void AppendBody(std::string_view body) {
    const size_t start = value_.size();
    value_.resize(start + ZSTD_compressBound(body.size()));
    const size_t size = ZSTD_compressCCtx(packer_.get(), value_.data() + start, value_.size() - start,
                                          body.data(), body.size(), 1);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    value_.resize(start + size);
  }

  size_t file_;
  const CaptureEncoder& encoder_;
  Emitter& out_;
  uint64_t count_ = 0;
  std::string value_;
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

class ArchiveMapper final : public Mapper {
 public:
  ArchiveMapper(const MapTask& task, const ArchiveSource& source, const CaptureEncoder& encoder)
      : file_(task.input), source_(source), encoder_(encoder) {}

  void Map(std::string_view, std::string_view path, Emitter& out) override {
    ShuffleSink sink(file_, encoder_, out);
    sink.AddFindings(ImportFile(std::string(path), source_, encoder_.MaxBodyBytes(), sink));
  }

 private:
  size_t file_;
  const ArchiveSource& source_;
  const CaptureEncoder& encoder_;
};

class RevisitMapper final : public Mapper {
 public:
  RevisitMapper(const MapTask& task, const CaptureEncoder& encoder)
      : file_(task.input),
        copy_(JoinPath(task.scratch, fmt::format("revisits-{}", task.number))),
        encoder_(encoder) {}

  void Map(std::string_view, std::string_view path, Emitter& out) override {
    CopyTree(std::string(path), copy_);
    Journal journal(copy_);
    journal.Flush();
    ShuffleSink sink(file_, encoder_, out);
    journal.Replay([&](uint64_t, std::string_view entry) { sink.AddRevisit(RevisitOfEntry(entry)); });
    RemoveAll(copy_);
  }

 private:
  size_t file_;
  std::string copy_;
  const CaptureEncoder& encoder_;
};

}  // namespace

ShuffledItem ShuffledItem::Of(std::string_view value) {
  DataInput in(value);
  in.Bytes(kShuffleOrderBytes);
  return {Kind{in.Byte()}, in.Rest()};
}

Capture ShuffledItem::ToCapture() const {
  Capture capture;
  std::string_view rest = payload;
  auto fields = PlainFieldsOf(capture);
  TakePlain(rest, fields);
  DataInput in(rest);
  capture.headers = Metadata::Read(in);
  thread_local std::string buffer;
  capture.body = Decompress(Codec::kZstd, in.Rest(), buffer);
  return capture;
}

FileFindings ShuffledItem::ToFindings() const {
  DataInput in(payload);
  return {static_cast<uint64_t>(in.Long()), Tally::Read(in), Tally::Read(in)};
}

std::unique_ptr<Mapper> MakeArchiveMapper(const MapTask& task, const ArchiveSource& source,
                                          const CaptureEncoder& encoder) {
  return std::make_unique<ArchiveMapper>(task, source, encoder);
}

std::unique_ptr<Mapper> MakeRevisitMapper(const MapTask& task, const CaptureEncoder& encoder) {
  return std::make_unique<RevisitMapper>(task, encoder);
}

}  // namespace nuthatch::archive
