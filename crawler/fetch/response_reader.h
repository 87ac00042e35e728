#pragma once

#include <optional>
#include <string_view>

#include "base/file.h"
#include "crawler/fetch/body_decoder.h"
#include "crawler/fetch/http.h"

namespace nuthatch {

inline constexpr std::string_view kClosedEarly = "the connection closed early";
inline constexpr std::string_view kBadEncoding = "the body does not match its Content-Encoding";

// Builds a response from its pieces as they arrive, and says when no more are wanted.
class ResponseReader {
 public:
  // Takes the memory for a body from `room`, and gives it back on destruction. Both must outlive the reader.
  ResponseReader(const HttpRequest& request, size_t& room) : request_(request), room_(room) {}
  ResponseReader(const ResponseReader&) = delete;
  ResponseReader& operator=(const ResponseReader&) = delete;
  ~ResponseReader() { room_ += reserved_; }

  // Each returns false if the transfer should stop.
  bool AddHeaderLine(std::string_view line);
  bool AddBody(std::string_view bytes);

  // `failure` is empty if the transfer ran to its end.
  HttpResponse Finish(std::string_view failure, std::string_view detail = {});

 private:
  bool Stop(HttpResponse::Ending ending);
  void AddField(std::string_view field);
  void EndHeaders();
  void SettleType();
  bool WantsBody() const;
  bool Drain(size_t bytes);
  bool AddDecoded(std::string_view bytes);
  std::string_view FaultOfCoding() const;
  void Store(std::string_view bytes);

  const HttpRequest& request_;
  size_t& room_;
  size_t reserved_ = 0;
  HttpResponse response_;
  std::optional<OutputFile> file_;
  std::optional<BodyDecoder> decoder_;
  std::string field_;        // The last header, which the next line may continue.
  std::string first_bytes_;  // Kept until the type is known.
  size_t header_lines_ = 0;
  size_t drained_ = 0;
  bool has_headers_ = false;
  bool is_framed_ = false;  // Something other than the connection's end marks the body's.
  bool stopped_ = false;
};

}  // namespace nuthatch
