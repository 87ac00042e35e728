#include "segment/records/metadata.h"

#include <algorithm>

#include "base/error.h"
#include "base/strings.h"

namespace nuthatch {

std::string_view Metadata::Get(std::string_view name) const {
  for (const Entry& entry : entries_) {
    if (EqualsIgnoreCase(entry.first, name)) return entry.second;
  }
  return {};
}

std::vector<std::string_view> Metadata::GetAll(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const Entry& entry : entries_) {
    if (EqualsIgnoreCase(entry.first, name)) values.emplace_back(entry.second);
  }
  return values;
}

void Metadata::Add(std::string_view name, std::string_view value) {
  const auto last = std::find_if(entries_.rbegin(), entries_.rend(),
                                 [name](const Entry& entry) { return entry.first == name; });
  entries_.insert(last == entries_.rend() ? entries_.end() : last.base(), Entry(name, value));
}

void Metadata::Set(std::string_view name, std::string_view value) {
  Entry entry(name, value);  // Either may be a view of what is about to go.
  Erase(entry.first);
  entries_.push_back(std::move(entry));
}

void Metadata::Erase(std::string_view name) {
  std::erase_if(entries_, [name](const Entry& entry) { return EqualsIgnoreCase(entry.first, name); });
}

Metadata Metadata::Read(DataInput& in) {
  Metadata metadata;
  for (size_t names = in.Count(); names > 0; --names) {
    const std::string name = in.String();
    const size_t values = in.Count();
    if (values * name.size() > (64 << 20)) throw DecodeError("a metadata name has too many values");
    for (size_t i = 0; i < values; ++i) metadata.entries_.emplace_back(name, in.String());
  }
  return metadata;
}

void Metadata::Write(DataOutput& out) const {
  std::vector<size_t> starts;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (i == 0 || entries_[i].first != entries_[i - 1].first) starts.push_back(i);
  }
  out.Count(starts.size());
  starts.push_back(entries_.size());
  for (size_t name = 0; name + 1 < starts.size(); ++name) {
    out.Text(entries_[starts[name]].first);
    out.Count(starts[name + 1] - starts[name]);
    for (size_t i = starts[name]; i < starts[name + 1]; ++i) out.Text(entries_[i].second);
  }
}

}  // namespace nuthatch
