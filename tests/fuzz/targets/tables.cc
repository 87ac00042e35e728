// Hadoop's files and Nutch's records.

#include "base/directory.h"
#include "segment/records/describe.h"
#include "segment/table.h"
#include "tests/fuzz/targets/targets.h"

namespace nuthatch::fuzz {
namespace {

template <typename Record>
void CheckRecord(const Record& record) {
  Describe(record);
  const std::string bytes = Encode(record);
  try {
    Require(Encode(Decode<Record>(bytes)) == bytes, "a record is read back as it was written");
  } catch (const DecodeError&) {
    Require(false, "a record that was read can be written and read again");
  }
}

template <typename... Records>
void DecodeKind(size_t kind, std::string_view bytes, DataInput::Strings strings) {
  size_t each = 0;
  ((each++ == kind % sizeof...(Records) ? CheckRecord(Decode<Records>(bytes, strings)) : void()), ...);
}

}  // namespace

// A byte for the class and, in its top bit, the kind of strings; then the record.
void FuzzRecords(std::string_view bytes) {
  if (bytes.empty()) return;
  DecodeKind<CrawlDatum, Content, ParseData, ParseText, Inlinks>(
      bytes[0] & 0x7F, bytes.substr(1),
      (bytes[0] & 0x80) != 0 ? DataInput::Strings::kUtf8 : DataInput::Strings::kText);
}

// The files `data` and `index` of a MapFile.
void FuzzSequence(std::string_view bytes) {
  auto files = UnpackFiles(bytes);
  const std::string data = ScratchFile("table/part-00000/data", files["data"]);
  ScratchFile("table/part-00000/index", files["index"]);

  const std::string java_class = SequenceReader(data).ValueClass();
  std::string last_key;
  for (PartReader part(data, java_class); part.Next();) {
    last_key = part.Key();
    part.Value();
  }
  const uint64_t middle = files["data"].size() / 2;
  for (const auto& [begin, end] : {std::pair<uint64_t, uint64_t>{0, middle}, {middle, UINT64_MAX}}) {
    SequenceReader range(data);
    for (range.Restrict(begin, end); range.Next();) range.Value();
  }
  TableLookup(ParentPath(ParentPath(data)), java_class).Find<CrawlDatum>(last_key);
}

}  // namespace nuthatch::fuzz
