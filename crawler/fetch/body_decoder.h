#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "crawler/parse/expansion.h"

namespace nuthatch {

// Undoes a reply's Content-Encoding as its bytes arrive. libcurl's own decoder will not do: it takes half a
// stream for a whole one, and refuses a name that it does not know or any byte after a stream's end.
class BodyDecoder {
 public:
  static constexpr std::string_view kOffer = "Accept-Encoding: deflate, gzip, br, zstd";

  // Takes decoded bytes, and returns whether it wants more.
  using Sink = std::function<bool(std::string_view)>;

  // `codings` are the header's values; as in a browser, an unknown name means nothing. No coding may hand
  // more than `max_inner_bytes` to another.
  BodyDecoder(std::string_view codings, size_t max_inner_bytes, Sink sink);

  // False if the sink wants no more, or the body is damaged.
  bool Add(std::string_view bytes) { return Pass(0, bytes); }

  // Of the bytes so far.
  Expansion::State State() const;

 private:
  // One coding. Under gzip and zstd, several streams may follow one another.
  struct Layer {
    std::string coding;
    std::string start;   // Of a stream, until there is enough to choose its step.
    ExpansionStep step;  // Empty between streams.
    size_t bytes_out = 0;
    bool is_whole = false;  // A stream has ended, and nothing has come out since.
    bool is_over = false;   // The rest is padding.
  };

  bool Pass(size_t depth, std::string_view bytes);
  bool Unpack(size_t depth, std::string_view& bytes);

  std::vector<Layer> layers_;  // The outermost first.
  size_t max_inner_bytes_;
  Sink sink_;
  bool is_damaged_ = false;
};

}  // namespace nuthatch
