#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "indexer/writers/writer.h"

namespace nuthatch::indexer {

// A connection to a writer's engine. It follows no redirect and uses no proxy. Not thread-safe.
class EngineLink {
 public:
  struct Reply {
    int status = 0;
    std::string body;
  };

  // `writer` must outlive it.
  explicit EngineLink(const Writer& writer);

  // Sends to `path` under the core or index. While there is no answer, or the engine says that it is busy, it
  // pauses and tries the next URL, and throws an Error when the retries are used up. libcurl may repeat a
  // request too, so a second copy must do no harm.
  Reply Ask(const char* method, std::string_view path, std::string_view content_type, std::string_view body);

  // Sleeps before a retry, twice as long for each. False, at once, if there should be none.
  bool PauseBefore(int64_t retry) const;

  // Makes a server's words fit for a message: short, on one line and without the writer's secrets.
  std::string Quote(std::string text) const;

  static bool MeansBusy(int64_t status) { return status == 429 || (status >= 502 && status <= 504); }

 private:
  const Writer& writer_;
  std::unique_ptr<void, void (*)(void*)> curl_;
  size_t url_ = 0;
};

}  // namespace nuthatch::indexer
