// Files that users bring.

#include "archive/read/codings.h"
#include "archive/read/fields.h"
#include "archive/read/record_reader.h"
#include "base/config.h"
#include "base/directory.h"
#include "base/lines.h"
#include "crawler/db/seeds.h"
#include "crawler/hosts/host_settings.h"
#include "tests/fuzz/targets/targets.h"

namespace nuthatch::fuzz {
namespace {

constexpr size_t kBlockLimit = 2000;

void ReadMessage(std::string_view block) {
  std::string codings;
  block.remove_prefix(block.find('\n') + 1);
  archive::TakeFields(block, [&](std::string_view name, std::string_view value) {
    if (name.ends_with("Encoding")) codings.append(value).append(",");
  });
  Require(archive::DecodeBody(block, codings, kBlockLimit).bytes.size() <= kBlockLimit,
          "a body keeps to its limit");
}

void ReadSiteFile(std::string_view bytes) {
  std::string narrow(bytes);
  std::erase(narrow, '\0');
  if (narrow.contains("href")) return;  // It could name any file of this machine.
  Config config = Config::FromDirectory(ParentPath(ScratchFile("nutch-site.xml", bytes)));
  config.ExpandVariables();
  Require(Config::Deserialize(config.Serialize()).Entries("") == config.Entries(""),
          "settings reach another process unchanged");
  for (const auto& [name, value] : config.Entries("")) {
    if (name.ends_with("delay")) config.Double(name, 0);
    if (name.ends_with("limit")) config.Int(name, 0);
    if (name.ends_with("parse")) config.Bool(name, false);
  }
}

void ReadHostsFile(std::string_view bytes) {
  Config config;
  config.Set("http.hosts.file", ScratchFile(kHostsFileName, bytes));
  HostSettings(config).CredentialsFor("http://a.test");
}

void ReadSeedsFile(std::string_view bytes) {
  LineReader lines(ScratchFile("seeds.txt", bytes));
  for (std::string_view line; lines.Next(line);) {
    Seed seed;
    const std::optional<std::string> fault = ParseSeedLine(line, seed);
    Require(!fault || !fault->empty(), "a bad seed is given its cause");
  }
}

}  // namespace

// WARC or ARC, plain or gzipped.
void FuzzArchive(std::string_view bytes) {
  archive::Input input(ScratchFile("archive", bytes), archive::StartsRecord);
  archive::RecordReader reader(input, kBlockLimit,
                               [](const archive::Damage& damage) { damage.place.Describe(); });
  for (archive::Record record; reader.Next(record);) {
    Require(record.block.size() <= kBlockLimit, "a block keeps to its limit");
    ReadMessage(record.block);
  }
}

// A letter for the kind of file, then the file.
void FuzzConfig(std::string_view bytes) {
  if (bytes.starts_with('x')) ReadSiteFile(bytes.substr(1));
  if (bytes.starts_with('h')) ReadHostsFile(bytes.substr(1));
  if (bytes.starts_with('s')) ReadSeedsFile(bytes.substr(1));
}

}  // namespace nuthatch::fuzz
