#include "shard/lucene/dictionary_writer.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "shard/lucene/term_block.h"

namespace nuthatch::shard {
namespace {

constexpr size_t kMinBlockEntries = 25;
constexpr size_t kMaxBlockEntries = 48;

}  // namespace

void DictionaryWriter::Add(std::string_view term, const TermInfo& info) {
  if (term.size() > kMaxTermLength || (!empty() && term <= last_term_)) {
    throw Error("cannot write terms: one is too long or out of order");
  }
  ClosePrefixesLongerThan(
      std::mismatch(term.begin(), term.end(), last_term_.begin(), last_term_.end()).first - term.begin());
  prefix_starts_.resize(term.size(), pending_.size());
  pending_.push_back({pending_text_.size(), term.size(), true, info, 0});
  pending_text_ += term;
  last_term_ = term;
  if (term_count_++ == 0) first_term_ = term;
  sum_doc_freq_ += info.doc_freq;
  sum_total_term_freq_ += info.total_term_freq;
}

void DictionaryWriter::Finish(uint32_t doc_count, DataOutput& trie, DataOutput& meta) {
  ClosePrefixesLongerThan(0);
  WriteBlocks(0, 0);
  meta.WriteVLong(term_count_);
  if (has_freqs_) meta.WriteVLong(sum_total_term_freq_);
  meta.WriteVLong(sum_doc_freq_);
  meta.WriteVInt(doc_count);
  meta.WriteString(first_term_);
  meta.WriteString(last_term_);
  trie_.Finish(meta, trie);
}

std::string_view DictionaryWriter::Suffix(const Entry& entry, size_t prefix_length) const {
  return {pending_text_.data() + entry.text_offset + prefix_length, entry.text_length - prefix_length};
}

void DictionaryWriter::ClosePrefixesLongerThan(size_t length) {
  for (; prefix_starts_.size() > length; prefix_starts_.pop_back()) {
    const size_t first = prefix_starts_.back();
    if (pending_.size() - first >= kMinBlockEntries) WriteBlocks(prefix_starts_.size(), first);
  }
}

// A prefix's entries are cut into blocks only where the byte after the prefix changes.
void DictionaryWriter::WriteBlocks(size_t prefix_length, size_t first_entry) {
  const auto lead = [&](const Entry& entry) { return Suffix(entry, prefix_length).substr(0, 1); };
  std::span<const Entry> rest = std::span(pending_).subspan(first_entry);
  std::vector<std::pair<std::string_view, BlockLocation>> blocks;
  while (!rest.empty()) {
    size_t count = rest.size() > kMaxBlockEntries ? kMinBlockEntries : rest.size();
    while (count < rest.size() && lead(rest[count]) == lead(rest[count - 1])) ++count;
    blocks.emplace_back(lead(rest[0]), WriteBlock(prefix_length, rest.first(count), count == rest.size()));
    rest = rest.subspan(count);
  }

  const BlockLocation first_block = blocks[0].second;
  section_.Clear();
  if (blocks.size() > 1) section_.WriteVInt(blocks.size() - 1);
  for (const auto& [label, block] : std::span(blocks).subspan(1)) {
    section_.WriteBytes(label);
    section_.WriteVLong((block.offset - first_block.offset) << 1 | (block.has_terms ? 1 : 0));
  }
  trie_.Add(std::string_view(last_term_).substr(0, prefix_length), first_block, section_.bytes());

  const size_t text_offset = pending_[first_entry].text_offset;
  pending_text_.resize(text_offset + prefix_length);
  pending_.resize(first_entry);
  pending_.push_back({text_offset, prefix_length, false, {}, first_block.offset});
}

BlockLocation DictionaryWriter::WriteBlock(size_t prefix_length, std::span<const Entry> entries,
                                           bool is_last) {
  const uint64_t offset = output_.position();
  const size_t terms =
      std::count_if(entries.begin(), entries.end(), [](const Entry& e) { return e.is_term; });
  const bool only_terms = terms == entries.size();
  section_.Clear();
  lengths_.Clear();
  for (const Entry& entry : entries) {
    const std::string_view suffix = Suffix(entry, prefix_length);
    section_.WriteBytes(suffix);
    lengths_.WriteVInt(only_terms ? suffix.size() : suffix.size() << 1 | (entry.is_term ? 0 : 1));
    if (!entry.is_term) lengths_.WriteVLong(offset - entry.block_offset);
  }
  output_.WriteVInt(entries.size() << 1 | (is_last ? 1 : 0));
  output_.WriteVLong(section_.position() << 3 | (only_terms ? 4 : 0));
  output_.WriteBytes(section_.bytes());

  const std::string_view lengths = lengths_.bytes();
  const bool all_equal = lengths.find_first_not_of(lengths[0]) == std::string_view::npos;
  output_.WriteVInt(lengths.size() << 1 | (all_equal ? 1 : 0));
  output_.WriteBytes(all_equal ? lengths.substr(0, 1) : lengths);
  WriteStatistics(entries);
  WriteOffsets(entries);
  return {offset, terms > 0};
}

void DictionaryWriter::WriteStatistics(std::span<const Entry> entries) {
  section_.Clear();
  uint32_t singles = 0;
  const auto end_run = [&] {
    if (singles > 0) section_.WriteVInt((std::exchange(singles, 0) - 1) << 1 | 1);
  };
  for (const Entry& entry : entries) {
    if (!entry.is_term) continue;
    if (entry.info.total_term_freq == 1) {
      ++singles;
      continue;
    }
    end_run();
    section_.WriteVInt(static_cast<uint32_t>(entry.info.doc_freq) << 1);
    if (has_freqs_) section_.WriteVLong(entry.info.total_term_freq - entry.info.doc_freq);
  }
  end_run();
  output_.WriteString(section_.bytes());
}

void DictionaryWriter::WriteOffsets(std::span<const Entry> entries) {
  section_.Clear();
  TermInfo previous;
  for (const Entry& entry : entries) {
    if (!entry.is_term) continue;
    const TermInfo& info = entry.info;
    if (previous.doc_freq == 1 && info.doc_freq == 1 && info.docs_offset == previous.docs_offset) {
      section_.WriteVLong(ZigZagEncode(info.only_doc - previous.only_doc) << 1 | 1);
    } else {
      section_.WriteVLong((info.docs_offset - previous.docs_offset) << 1);
      if (info.doc_freq == 1) section_.WriteVInt(info.only_doc);
    }
    if (has_positions_) {
      section_.WriteVLong(info.positions_offset - previous.positions_offset);
      if (info.total_term_freq > kBlockSize) section_.WriteVLong(info.packed_positions_size);
    }
    previous = info;
  }
  output_.WriteString(section_.bytes());
}

}  // namespace nuthatch::shard
