#include "crawler/fetch/response_reader.h"

#include <algorithm>

#include "base/directory.h"
#include "base/strings.h"
#include "crawler/parse/encoding.h"
#include "crawler/parse/media_type.h"
#include "crawler/parse/memory_budget.h"
#include "crawler/sitemap/sitemap_reader.h"
#include "segment/records/headers.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxHeaderLines = 1000;

// Reading this much of an unwanted body costs less than a new connection.
constexpr size_t kMaxDrainedBytes = 32 << 10;

}  // namespace

bool ResponseReader::Stop(HttpResponse::Ending ending) {
  response_.ending = ending;
  stopped_ = true;
  return false;
}

bool ResponseReader::AddHeaderLine(std::string_view line) {
  if (++header_lines_ > kMaxHeaderLines) {
    response_.failure = "the reply has over 1,000 header lines";
    return Stop(HttpResponse::Ending::kFailed);
  }
  if (has_headers_) return true;  // A trailer.
  if (Trim(line).empty()) {
    EndHeaders();
  } else if (response_.status == 0) {
    const std::vector<std::string_view> words = Split(line, ' ');
    response_.status = words.size() > 1 ? static_cast<int>(ParseInt(words[1].substr(0, 3)).value_or(0)) : 0;
    is_framed_ = line.starts_with("HTTP/2");
  } else if (IsAsciiSpace(line[0])) {
    field_.append(" ").append(Trim(line));
  } else {
    AddField(field_);
    field_ = Trim(line);
  }
  return true;
}

void ResponseReader::AddField(std::string_view field) {
  const size_t colon = field.find(':');
  if (colon == std::string_view::npos || IsAsciiSpace(field[0]) || IsCrawlerNote(field)) return;
  const std::string_view name = Trim(field.substr(0, colon));
  const std::string_view value = Trim(field.substr(colon + 1));
  if (response_.location.empty() && EqualsIgnoreCase(name, "Location")) response_.location = value;
  is_framed_ |= EqualsIgnoreCase(name, "Content-Length") || EqualsIgnoreCase(name, "Transfer-Encoding");
  response_.headers.Add(ToValidUtf8(name), ToValidUtf8(value));
}

void ResponseReader::EndHeaders() {
  AddField(std::exchange(field_, {}));
  has_headers_ = response_.status >= 200;
  if (!has_headers_) response_ = {};
  if (!response_.IsSuccess()) return;
  std::string codings;
  for (const std::string_view value : response_.headers.GetAll("Content-Encoding"))
    codings.append(value).append(",");
  decoder_.emplace(codings, request_.max_bytes, [this](std::string_view bytes) { return AddDecoded(bytes); });
}

void ResponseReader::SettleType() {
  response_.media_type = MediaTypeOf(response_.headers.Get("Content-Type"), first_bytes_, request_.url);
  if (request_.types != nullptr && !request_.types->Has(response_.media_type, first_bytes_) &&
      !LooksLikeSitemap(request_.url, response_.media_type, first_bytes_)) {
    response_.ending = HttpResponse::Ending::kUnwanted;
  }
}

bool ResponseReader::WantsBody() const {
  return response_.IsSuccess() && response_.ending != HttpResponse::Ending::kUnwanted;
}

bool ResponseReader::Drain(size_t bytes) {
  drained_ += bytes;
  const int64_t unknown = response_.IsSuccess() ? INT64_MAX : 0;  // A success of no length may be a stream.
  const auto length =
      static_cast<size_t>(ParseInt(response_.headers.Get("Content-Length")).value_or(unknown));
  return std::max(length, drained_) <= kMaxDrainedBytes || Stop(response_.ending);
}

bool ResponseReader::AddBody(std::string_view bytes) {
  const bool goes_on = decoder_ && WantsBody() && decoder_->Add(bytes);
  return WantsBody() ? goes_on : Drain(bytes.size());
}

bool ResponseReader::AddDecoded(std::string_view bytes) {
  if (response_.media_type.empty()) {
    first_bytes_.append(bytes.substr(0, kSniffBytes - first_bytes_.size()));
    if (first_bytes_.size() == kSniffBytes) SettleType();
  }
  if (!WantsBody()) return false;
  const size_t allowed = request_.max_bytes - response_.body_bytes;
  Store(bytes.substr(0, allowed));
  return bytes.size() <= allowed || Stop(HttpResponse::Ending::kCut);
}

void ResponseReader::Store(std::string_view bytes) {
  response_.body_bytes += bytes.size();
  if (!file_ && response_.body_bytes > reserved_) {
    const size_t wanted = std::max(response_.body_bytes, 2 * reserved_);
    room_ += std::exchange(reserved_, 0);
    if (response_.body_bytes <= MemoryBudget::kLargeBodyBytes && wanted <= room_) {
      room_ -= reserved_ = wanted;
      response_.body.reserve(wanted);
    } else {
      file_.emplace(request_.spill_path);
      file_->Write(response_.body);
      std::string().swap(response_.body);
    }
  }
  if (!file_) {
    response_.body.append(bytes);
    return;
  }
  file_->Write(bytes);
  file_->Flush();  // A thousand full buffers would be a budget of their own.
}

// Some servers leave off a stream's checksum, so one that stops short in a whole message is kept, as cut.
std::string_view ResponseReader::FaultOfCoding() const {
  const Expansion::State state = decoder_ ? decoder_->State() : Expansion::State::kWhole;
  if (state == Expansion::State::kDamaged) return kBadEncoding;
  return state == Expansion::State::kUnfinished && !is_framed_ ? kClosedEarly : "";
}

HttpResponse ResponseReader::Finish(std::string_view failure, std::string_view detail) {
  if (!has_headers_ && failure.empty()) failure = "the reply ended within its headers";
  if (const std::string_view fault = FaultOfCoding(); failure.empty() || fault == kBadEncoding) {
    failure = fault;
    detail = {};
  }
  // What went wrong in a body that nobody reads does not matter.
  const bool needs_no_body = has_headers_ && !WantsBody();
  if (!failure.empty() && !stopped_ && !needs_no_body) {
    response_ = {HttpResponse::Ending::kFailed, std::string(failure), ToValidUtf8(detail)};
  }
  if (response_.HasReply() && response_.IsSuccess() && response_.media_type.empty()) SettleType();
  if (response_.ending == HttpResponse::Ending::kWhole && response_.body_bytes > 0 && decoder_) {
    response_.stops_short = decoder_->State() != Expansion::State::kWhole;
    if (response_.stops_short) response_.ending = HttpResponse::Ending::kCut;
  }

  if (file_) file_->Close();
  if (response_.ending <= HttpResponse::Ending::kCut) {
    if (file_) response_.body_file = request_.spill_path;
  } else {
    if (file_) RemoveAll(request_.spill_path);
    response_.body.clear();
    response_.body_bytes = 0;
  }
  return std::move(response_);
}

}  // namespace nuthatch
