#include "indexer/clucene/disk_directory.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "base/directory.h"

namespace nuthatch::indexer {
namespace {

// CLucene cleans up only after its own kind of exception.
template <typename Work>
auto NotingFailure(std::string& failure, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (failure.empty()) failure = error.what();
    throw CLuceneError(CL_ERR_IO, error.what(), false);
  }
}

class DiskOutput final : public lucene::store::BufferedIndexOutput {
 public:
  DiskOutput(Descriptor file, std::string path, std::string& failure)
      : file_(std::move(file)), path_(std::move(path)), failure_(failure) {}

  ~DiskOutput() override {
    is_dying_ = true;
    close();
  }

  void close() override {
    if (file_.Get() < 0) return;
    BufferedIndexOutput::close();
    file_ = Descriptor();
  }

  void seek(int64_t position) override {
    BufferedIndexOutput::seek(position);
    lseek(file_.Get(), position, SEEK_SET);
  }

  int64_t length() const override { return length_; }

 private:
  void flushBuffer(const uint8_t* bytes, int32_t count) override {
    try {
      NotingFailure(failure_, [&] {
        WriteFully(file_.Get(), {reinterpret_cast<const char*>(bytes), static_cast<size_t>(count)}, path_);
      });
    } catch (const CLuceneError&) {
      if (!is_dying_) throw;
    }
    length_ = std::max(length_, lseek(file_.Get(), 0, SEEK_CUR));
  }

  Descriptor file_;
  std::string path_;
  std::string& failure_;
  int64_t length_ = 0;
  bool is_dying_ = false;
};

}  // namespace

lucene::store::IndexOutput* DiskDirectory::createOutput(const char* name) {
  const std::string path = JoinPath(getDirName(), name);
  return NotingFailure(failure_, [&] {
    return new DiskOutput(Descriptor::Open(path, O_WRONLY | O_CREAT | O_TRUNC), path, failure_);
  });
}

void DiskDirectory::RequireWhole() const {
  if (!failure_.empty()) throw Error(failure_);
}

}  // namespace nuthatch::indexer
