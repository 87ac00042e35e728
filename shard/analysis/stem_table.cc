// Layout, with 4-byte little-endian numbers:
//   "NSTM", version, size of languages, number of entries
//   languages
//   entries: hash of a stem, offset of one of its forms; ordered by hash, then form
//   forms: a length byte and the word
// A word that is its own stem has no entry. Stems are not stored: a reader stems each candidate again, which
// also rules out colliding hashes.

#include "shard/analysis/stem_table.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/error.h"
#include "shard/analysis/stemmers.h"

namespace nuthatch::shard {
namespace {

constexpr std::string_view kStemTableMagic = "NSTM";
constexpr uint32_t kStemTableVersion = 1;
constexpr size_t kStemHeaderBytes = 16;
constexpr size_t kStemEntryBytes = 8;

uint32_t HashOfStem(std::string_view stem) { return XXH32(stem.data(), stem.size(), 0); }

std::string_view FormAt(std::string_view forms, uint32_t offset) {
  return forms.substr(offset + 1, static_cast<uint8_t>(forms[offset]));
}

// A stemmer keeps state while it works, so each thread has its own.
Stemmers& StemmersOfThisThread(std::string_view languages) {
  thread_local std::vector<std::unique_ptr<Stemmers>> loaded;
  for (const auto& stemmers : loaded) {
    if (stemmers->Languages() == languages) return *stemmers;
  }
  return *loaded.emplace_back(std::make_unique<Stemmers>(languages));
}

}  // namespace

StemTableBuilder::StemTableBuilder(std::string_view languages)
    : stemmers_(std::make_unique<Stemmers>(languages)) {}

StemTableBuilder::~StemTableBuilder() = default;

void StemTableBuilder::Add(std::string_view term) {
  const size_t entries_before = entries_.size();
  for (const std::string& stem : stemmers_->StemsOf(term)) {
    if (stem != term) entries_.push_back({HashOfStem(stem), static_cast<uint32_t>(forms_.size())});
  }
  if (entries_.size() == entries_before) return;
  forms_ += static_cast<char>(term.size());
  forms_ += term;
}

std::string StemTableBuilder::Finish() {
  const auto key = [&](const Entry& entry) {
    return std::pair(entry.stem_hash, FormAt(forms_, entry.form_offset));
  };
  std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
    return a.stem_hash != b.stem_hash ? a.stem_hash < b.stem_hash : key(a) < key(b);
  });
  entries_.erase(std::unique(entries_.begin(), entries_.end(),
                             [&](const Entry& a, const Entry& b) { return key(a) == key(b); }),
                 entries_.end());

  std::string table(kStemTableMagic);
  AppendLittleEndian(table, kStemTableVersion);
  AppendLittleEndian(table, static_cast<uint32_t>(stemmers_->Languages().size()));
  AppendLittleEndian(table, static_cast<uint32_t>(entries_.size()));
  table += stemmers_->Languages();
  std::string kept_forms;
  for (const Entry& entry : entries_) {
    AppendLittleEndian(table, entry.stem_hash);
    AppendLittleEndian(table, static_cast<uint32_t>(kept_forms.size()));
    kept_forms += forms_[entry.form_offset];
    kept_forms += FormAt(forms_, entry.form_offset);
  }
  return table + kept_forms;
}

StemTable::StemTable(std::string_view bytes, std::string path) : path_(std::move(path)) {
  if (bytes.size() < kStemHeaderBytes || !bytes.starts_with(kStemTableMagic)) {
    throw CorruptError(path_, 0, "not a stem table");
  }
  if (const auto version = LoadLittleEndian<uint32_t>(&bytes[4]); version != kStemTableVersion) {
    throw CorruptError(path_, 4, fmt::format("stem table version {} is unknown to this release", version));
  }
  const size_t languages_size = LoadLittleEndian<uint32_t>(&bytes[8]);
  const size_t entries_size = LoadLittleEndian<uint32_t>(&bytes[12]) * kStemEntryBytes;
  if (kStemHeaderBytes + languages_size + entries_size > bytes.size()) {
    throw CorruptError(path_, bytes.size(), "the stem table is cut short");
  }
  languages_ = bytes.substr(kStemHeaderBytes, languages_size);
  entries_ = bytes.substr(kStemHeaderBytes + languages_size, entries_size);
  forms_ = bytes.substr(kStemHeaderBytes + languages_size + entries_size);
}

void StemTable::AppendForms(std::string_view word, std::vector<std::string>& forms) const {
  Stemmers& stemmers = StemmersOfThisThread(languages_);
  const size_t count = entries_.size() / kStemEntryBytes;
  const auto hash_at = [&](size_t entry) {
    return LoadLittleEndian<uint32_t>(&entries_[entry * kStemEntryBytes]);
  };

  for (const std::string& stem : stemmers.StemsOf(word)) {
    const auto append_if_kin = [&](std::string_view form) {
      if (std::ranges::contains(forms, form)) return;
      const std::vector<std::string> stems = stemmers.StemsOf(form);
      if (std::ranges::contains(stems, stem)) forms.emplace_back(form);
    };
    append_if_kin(stem);

    const uint32_t hash = HashOfStem(stem);
    size_t entry = 0;
    for (size_t end = count; entry < end;) {
      const size_t middle = entry + (end - entry) / 2;
      if (hash_at(middle) < hash) {
        entry = middle + 1;
      } else {
        end = middle;
      }
    }
    for (; entry < count && hash_at(entry) == hash; ++entry) {
      const auto offset = LoadLittleEndian<uint32_t>(&entries_[entry * kStemEntryBytes + 4]);
      if (offset >= forms_.size()) {
        throw CorruptError(path_, kStemHeaderBytes + languages_.size() + entry * kStemEntryBytes,
                           "an entry points outside the stem table");
      }
      append_if_kin(FormAt(forms_, offset));
    }
  }
}

}  // namespace nuthatch::shard
