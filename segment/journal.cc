// The file starts with kJournalHeader, whose last byte is the version. Each entry is its size and its CRC-32,
// 4 big-endian bytes each, then its bytes.

#include "segment/journal.h"

#include "base/bytes.h"
#include "base/directory.h"
#include "base/error.h"
#include "segment/hadoop/checked_file.h"
#include "segment/hadoop/codec.h"

namespace nuthatch {
namespace {

constexpr std::string_view kJournalHeader = "nuthatch journal\x01";
constexpr size_t kEntryHeaderBytes = 8;

// Returns where the whole entries end.
uint64_t ScanJournal(const std::string& path, const std::function<void(uint64_t, std::string_view)>& visit) {
  if (!Exists(path)) return 0;
  CheckedInput file(path);
  if (file.Size() < kJournalHeader.size()) return 0;
  if (!file.Window(0, kJournalHeader.size()).starts_with(kJournalHeader)) {
    throw CorruptError(path, 0, "not a journal that this release can read");
  }
  uint64_t end = kJournalHeader.size();
  while (file.Size() - end >= kEntryHeaderBytes) {
    const char* header = file.Window(end, kEntryHeaderBytes).data();
    const auto size = LoadBigEndian<uint32_t>(header);
    const auto checksum = LoadBigEndian<uint32_t>(header + 4);
    const uint64_t start = end + kEntryHeaderBytes;
    if (size == 0 || size > file.Size() - start) break;
    const std::string_view entry = file.Window(start, size).substr(0, size);
    if (Crc32(entry) != checksum) break;
    visit(start, entry);
    end = start + size;
  }
  return end;
}

}  // namespace

Journal::Journal(const std::string& path)
    : file_(path, ScanJournal(path, [](uint64_t, std::string_view) {})) {
  if (file_.Position() == 0) file_.Write(kJournalHeader);
}

void Journal::Append(std::string_view entry) {
  if (entry.empty()) return;
  if (entry.size() > UINT32_MAX)
    throw Error("cannot write " + Path() + ": one page's records are over 4 GiB");
  char header[kEntryHeaderBytes];
  StoreBigEndian<uint64_t>(header, entry.size() << 32 | Crc32(entry));
  file_.Write({header, sizeof header});
  file_.Write(entry);
}

void Journal::Replay(const std::function<void(uint64_t, std::string_view)>& visit) const {
  const uint64_t end = ScanJournal(Path(), visit);
  if (end != file_.Position()) throw CorruptError(Path(), end, "the entry does not match its checksum");
}

}  // namespace nuthatch
