#include "shard/removals.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/directory.h"
#include "base/error.h"
#include "base/lines.h"
#include "base/strings.h"

namespace nuthatch::shard {
namespace {

constexpr std::string_view kRemovalsFile = "removed.txt";

bool IsCrawl(const std::string& directory) {
  return IsDirectory(JoinPath(directory, "crawldb")) || IsDirectory(JoinPath(directory, "segments"));
}

void AddLine(std::string_view line, std::string_view place, Removals& removals) {
  line = Trim(line);
  if (line.empty() || line.starts_with('#')) return;
  const std::string_view kind = line.substr(0, line.find_first_of(" \t"));
  const std::string_view text = Trim(line.substr(kind.size()));
  const bool is_prefix = EqualsIgnoreCase(kind, "prefix");
  if (text.empty() || !(is_prefix || EqualsIgnoreCase(kind, "url"))) {
    throw Error(fmt::format(R"({}: a line must be "url URL" or "prefix PREFIX")", place));
  }
  removals.Add({std::string(text), is_prefix});
}

// Each turn finds a prefix of `text`, or learns that only shorter ones remain.
std::optional<std::string> PrefixAmong(const std::set<std::string, std::less<>>& prefixes,
                                       std::string_view text) {
  for (auto above = prefixes.upper_bound(text); above != prefixes.begin();
       above = prefixes.upper_bound(text)) {
    const std::string& below = *std::prev(above);
    if (text.starts_with(below)) return below;
    text = {text.begin(), std::mismatch(text.begin(), text.end(), below.begin(), below.end()).first};
  }
  return std::nullopt;
}

}  // namespace

std::string Removals::Entry::Line() const { return (is_prefix ? "prefix " : "url ") + text; }

std::vector<std::string> Removals::Entry::Spellings() const {
  if (!text.starts_with("http://") && !text.starts_with("https://")) return {text};
  std::string rest = text.substr(text.find("://") + 3);
  if (rest.starts_with("www.")) rest.erase(0, 4);
  return {"https://" + rest, "https://www." + rest, "http://" + rest, "http://www." + rest};
}

std::string Removals::FileOf(const std::string& directory) {
  // The two parents differ if the index is a symbolic link, or is named ".".
  for (const std::string& place : {directory, ParentPath(directory), JoinPath(directory, "..")}) {
    if (IsRemote(place) && place.ends_with("..")) continue;
    if (IsCrawl(place)) return JoinPath(place, kRemovalsFile);
  }
  return JoinPath(directory, kRemovalsFile);
}

Removals Removals::Load(const std::string& directory) {
  Removals removals;
  const std::string file = FileOf(directory);
  if (!Exists(file)) return removals;
  LineReader lines(file);
  for (std::string_view line; lines.Next(line);) AddLine(line, lines.Place(), removals);
  return removals;
}

Removals Removals::Parse(std::string_view text, std::string_view source) {
  Removals removals;
  for (const std::string_view line : Split(text, '\n')) AddLine(line, source, removals);
  return removals;
}

std::string Removals::Text() const {
  std::string text;
  for (const Entry& entry : Entries()) text += entry.Line() + '\n';
  return text;
}

std::vector<Removals::Entry> Removals::Entries() const {
  std::vector<Entry> entries;
  entries.reserve(prefixes_.size() + urls_.size());
  for (const std::string& prefix : prefixes_) entries.push_back({prefix, true});
  for (const std::string& url : urls_) entries.push_back({url, false});
  return entries;
}

std::optional<Removals::Entry> Removals::Find(std::string_view url) const {
  for (const std::string& spelling : Entry{std::string(url)}.Spellings()) {
    if (urls_.contains(spelling)) return Entry{spelling, false};
    if (auto prefix = PrefixAmong(prefixes_, spelling)) return Entry{std::move(*prefix), true};
  }
  return std::nullopt;
}

void Removals::Add(const Entry& entry) { (entry.is_prefix ? prefixes_ : urls_).insert(entry.text); }

bool Removals::Erase(const Entry& entry) {
  size_t erased = 0;
  for (const std::string& spelling : entry.Spellings()) {
    erased += (entry.is_prefix ? prefixes_ : urls_).erase(spelling);
  }
  return erased > 0;
}

}  // namespace nuthatch::shard
