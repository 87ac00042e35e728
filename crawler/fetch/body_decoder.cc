#include "crawler/fetch/body_decoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.h"

namespace nuthatch {
namespace {

constexpr size_t kDecodedPieceBytes = 32 << 10;

// `start` has the stream's first two bytes.
ExpansionStep StepFor(std::string_view coding, std::string_view start) {
  if (coding == "br") return BrotliStep();
  if (coding == "zstd") return ZstdStep();
  // Servers mix up the two names.
  const bool is_gzip = start.starts_with(kGzipMagic) || (coding == "gzip" && !HasZlibHeader(start));
  if (is_gzip) return DeflateStep(DeflateWrapping::kGzip);
  return DeflateStep(HasZlibHeader(start) ? DeflateWrapping::kZlib : DeflateWrapping::kNone);
}

}  // namespace

BodyDecoder::BodyDecoder(std::string_view codings, size_t max_inner_bytes, Sink sink)
    : max_inner_bytes_(max_inner_bytes), sink_(std::move(sink)) {
  for (const std::string_view spelling : Split(codings, ',')) {
    const std::string name = EqualsIgnoreCase(spelling, "x-gzip") ? "gzip" : ToLowerAscii(spelling);
    if (name == "gzip" || name == "deflate" || name == "br" || name == "zstd") layers_.push_back({name});
  }
  std::reverse(layers_.begin(), layers_.end());
  is_damaged_ = layers_.size() > kMaxCodings;
}

Expansion::State BodyDecoder::State() const {
  if (is_damaged_) return Expansion::State::kDamaged;
  return layers_.empty() || layers_.back().is_whole ? Expansion::State::kWhole
                                                    : Expansion::State::kUnfinished;
}

bool BodyDecoder::Pass(size_t depth, std::string_view bytes) {
  if (is_damaged_) return false;
  if (depth == layers_.size()) return sink_(bytes);
  Layer& layer = layers_[depth];
  std::string joined;
  while (!bytes.empty() && !layer.is_over) {
    if (!layer.step) {
      if (!layer.start.empty()) bytes = joined = std::exchange(layer.start, {}).append(bytes);
      if (bytes.size() < kGzipMagic.size()) {
        layer.start.push_back(bytes[0]);
        break;
      }
      layer.step = StepFor(layer.coding, bytes);
    }
    if (!Unpack(depth, bytes)) return false;
  }
  return true;
}

// Takes from `bytes` up to their end or the stream's.
bool BodyDecoder::Unpack(size_t depth, std::string_view& bytes) {
  Layer& layer = layers_[depth];
  std::array<char, kDecodedPieceBytes> piece;
  for (;;) {
    size_t room = piece.size();
    const Expansion::State state = layer.step(bytes, piece.data(), room);
    if (const size_t size = piece.size() - room; size > 0) {
      layer.is_whole = false;
      layer.bytes_out += size;
      is_damaged_ = depth + 1 < layers_.size() && layer.bytes_out > max_inner_bytes_;
      if (!Pass(depth + 1, {piece.data(), size})) return false;
    }
    if (state == Expansion::State::kDamaged) {
      layer.is_over = true;
      is_damaged_ = !layer.is_whole;
      return !is_damaged_;
    }
    if (state == Expansion::State::kWhole) {
      layer.step = nullptr;
      layer.is_whole = true;
      layer.is_over = layer.coding != "gzip" && layer.coding != "zstd";
      return true;
    }
    if (bytes.empty() && room > 0) return true;
  }
}

}  // namespace nuthatch
