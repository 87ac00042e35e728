#include "archive/import/file_import.h"

#include <fmt/core.h>

#include "archive/digest.h"
#include "archive/import/json_capture.h"
#include "archive/import/record_capture.h"
#include "base/directory.h"
#include "base/progress.h"
#include "base/strings.h"
#include "crawler/url/url.h"

namespace nuthatch::archive {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// Beside the body: its headers, and the sizes of its chunks.
constexpr size_t kBlockOverheadBytes = 1 << 20;

bool StartsRecordOrLine(std::string_view bytes) { return bytes.starts_with("{\"") || StartsRecord(bytes); }

// Empty unless the record is a HEAD request.
std::string_view UrlOfHeadRequest(const Record& record) {
  const bool is_head =
      record.block.starts_with("HEAD ") && EqualsIgnoreCase(record.fields.Get("WARC-Type"), "request");
  return is_head ? UriField(record, "WARC-Target-URI") : "";
}

class FileImport {
 public:
  FileImport(const std::string& path, const ArchiveSource& source, size_t max_body_bytes, CaptureSink& sink)
      : input_(path, StartsRecordOrLine, source.name),
        file_time_(source.time),
        max_body_bytes_(max_body_bytes),
        sink_(sink) {}

  FileFindings Run() {
    if (input_.Peek(kUtf8Mark.size()).starts_with(kUtf8Mark)) input_.Skip(kUtf8Mark.size());
    const std::string_view start = Trim(input_.Peek(16));
    if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
      Complain("", "it is UTF-16 text; save it as UTF-8");
    } else if (start.starts_with('[')) {
      Complain("", "it is a JSON array, not JSON Lines with one object on each line");
    } else if (start.starts_with('{') || input_.Name().ends_with(".jsonl") ||
               input_.Name().ends_with(".jsonl.gz")) {
      ImportLines();
    } else {
      ImportRecords();
    }
    ShowProgress();
    return std::move(findings_);
  }

 private:
  void Complain(std::string_view place, std::string_view cause) {
    ++findings_.damaged;
    Warn(fmt::format("{}{}: {}", input_.Name(), place, cause));
  }

  void ComplainAt(Place place, std::string_view cause) { Complain(" at " + place.Describe(), cause); }

  void ShowProgress() { sink_.Advance(input_.BytesRead() - std::exchange(bytes_shown_, input_.BytesRead())); }

  void Add(Capture capture) {
    capture.file_time = file_time_;
    if (capture.truncated) {
      const bool at_limit = capture.body.size() == max_body_bytes_;
      findings_.cut.Add(at_limit
                            ? fmt::format("at {} bytes (http.content.limit)", WithCommas(capture.body.size()))
                            : "in the archive",
                        capture.url);
    }
    sink_.Add(std::move(capture));
  }

  void ImportRecords() {
    RecordReader reader(input_, max_body_bytes_ + kBlockOverheadBytes,
                        [this](const Damage& damage) { ComplainAt(damage.place, damage.cause); });
    for (Record record; reader.Next(record); ShowProgress()) {
      const std::string_view head_url = UrlOfHeadRequest(record);
      SettleEmptyReply(head_url);
      try {
        ImportRecord(record);
      } catch (const CaptureError& error) {
        ComplainAt(record.place, error.what());
      }
      last_head_url_ = head_url;
    }
    SettleEmptyReply({});
    if (reader.KnowsFormat()) return;
    Warn(input_.Name() + (input_.BytesRead() == 0 ? " is empty" : " is not WARC, ARC or JSON Lines"));
  }

  void ImportRecord(const Record& record) {
    const std::string type = ToLowerAscii(record.fields.Get("WARC-Type"));
    if (type == "warcinfo" || type == "request" || type == "metadata") return;
    std::string url(UriField(record, "WARC-Target-URI"));
    if (type != "response" && type != "resource" && type != "revisit") {
      return findings_.passed_over.Add(fmt::format("of type {}", type.substr(0, 40)), url);
    }
    if (!NormalizeUrl(url)) {
      return findings_.passed_over.Add(url.empty()          ? "with no URL"
                                       : HasHttpScheme(url) ? "with a malformed URL"
                                                            : "not of http or https",
                                       url);
    }
    if (type != "revisit") CheckDigest(record);
    Capture capture = CaptureOfRecord(record, max_body_bytes_);
    if (type == "revisit" && capture.status != 304) return sink_.AddRevisit(record);
    if (capture.status / 100 != 2 || !capture.body.empty()) return Add(std::move(capture));
    const bool answers_head =
        capture.url == last_head_url_ || ParseInt(capture.headers.Get("Content-Length")) > 0;
    empty_reply_ = {std::move(capture), record.place, answers_head};
  }

  // A reply to HEAD is no empty page. Some writers put a request before its reply, and others after it.
  void SettleEmptyReply(std::string_view next_head_url) {
    if (!empty_reply_) return;
    auto [capture, place, answers_head] = *std::exchange(empty_reply_, std::nullopt);
    if (answers_head || capture.url == next_head_url) {
      return findings_.passed_over.Add("with only the headers of a page, as for HEAD", capture.url);
    }
    try {
      Add(std::move(capture));
    } catch (const CaptureError& error) {
      ComplainAt(place, error.what());
    }
  }

  // Gzip has its own checksum. Tools that edit a record often leave its digest, so the record is kept.
  void CheckDigest(const Record& record) {
    if (input_.IsGzip() || record.is_cut) return;
    const std::string stated = NormalDigest(record.fields.Get("WARC-Block-Digest"));
    if (!stated.starts_with("sha1:") || stated == Sha1Label({record.block})) return;
    Warn(fmt::format("{} at {}: the record does not match its digest, and is imported as it is",
                     input_.Name(), record.place.Describe()));
  }

  void ImportLines() {
    const size_t max_line_bytes = 2 * max_body_bytes_ + kBlockOverheadBytes;
    for (uint64_t number = 1;; ShowProgress()) {
      const std::string_view bytes = input_.PeekLine(0, max_line_bytes);
      if (bytes.empty()) {
        const std::optional<Damage> damage = input_.TakeDamage();
        if (!damage) return;
        ComplainAt(damage->place, damage->cause);
      } else if (bytes.size() == max_line_bytes) {
        Complain(fmt::format(":{}", number++), "the line is over twice as long as http.content.limit");
        for (std::string_view rest = bytes; !rest.empty(); rest = input_.PeekLine(0, kBlockOverheadBytes)) {
          input_.Skip(rest.size());
          if (rest.ends_with('\n')) break;
        }
      } else {
        ImportLine(bytes, number);
      }
    }
  }

  // A carriage return alone ends a line too.
  void ImportLine(std::string_view bytes, uint64_t& number) {
    while (!bytes.empty()) {
      std::string_view line = bytes.substr(0, bytes.find('\r'));
      const size_t size = bytes.size() - line.size() <= 2 ? bytes.size() : line.size() + 1;
      if (line.starts_with(kUtf8Mark)) line.remove_prefix(kUtf8Mark.size());
      try {
        if (!Trim(line).empty()) Add(CaptureOfJson(line));
      } catch (const CaptureError& error) {
        Complain(fmt::format(":{} at {}", number, input_.Here().Describe()), error.what());
      }
      input_.Skip(size);
      bytes.remove_prefix(size);
      ++number;
    }
  }

  struct EmptyReply {
    Capture capture;
    Place place;
    bool answers_head;
  };

  Input input_;
  std::optional<int64_t> file_time_;
  size_t max_body_bytes_;
  CaptureSink& sink_;
  FileFindings findings_;
  uint64_t bytes_shown_ = 0;
  std::string last_head_url_;  // Of the record before this one.
  std::optional<EmptyReply> empty_reply_;
};

}  // namespace

void FileFindings::Merge(const FileFindings& other) {
  damaged += other.damaged;
  passed_over.Merge(other.passed_over);
  cut.Merge(other.cut);
}

ArchiveSource ArchiveSource::Of(const std::string& path) {
  if (path == "-") return {"standard input"};
  const std::optional<FileFacts> facts = Examine(path);
  return {path, facts && facts->is_regular ? std::optional(facts->modified_nanos / 1'000'000) : std::nullopt};
}

FileFindings ImportFile(const std::string& path, const ArchiveSource& source, size_t max_body_bytes,
                        CaptureSink& sink) {
  return FileImport(path, source, max_body_bytes, sink).Run();
}

}  // namespace nuthatch::archive
