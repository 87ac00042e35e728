#include "base/xml.h"

#include <expat.h>
#include <fmt/core.h>
#include <unicode/unistr.h>

#include <memory>
#include <vector>

#include "base/directory.h"
#include "base/error.h"
#include "base/lines.h"

namespace nuthatch {
namespace {

constexpr int kMaxIncludeDepth = 16;
constexpr uint64_t kMaxXmlFileBytes = 256 << 20;

std::string ReadXmlFile(const std::string& path) {
  if (const std::optional<FileFacts> facts = Examine(path); facts && facts->size > kMaxXmlFileBytes)
    throw Error(fmt::format("{} is over {} MiB, too large for settings", path, kMaxXmlFileBytes >> 20));
  return ReadFile(path);
}

struct XmlItem {
  XmlRecord record;
  std::string include;  // If not empty, the item stands for this file's records.
  bool has_fallback = false;
  size_t fallback_size = 0;  // How many of the items that follow are its fallback's.
};

struct XmlCollector {
  XML_Parser parser;
  const std::string& path;
  std::string_view name;
  std::vector<XmlItem> items;
  std::vector<size_t> open_includes;
  std::string unknown_encoding;
  int depth = 0;  // 1 in a record, 2 in one of its children.
  std::string* text = nullptr;

  std::string Place() const { return fmt::format("{}:{}", path, XML_GetCurrentLineNumber(parser)); }

  static void Start(void* data, const char* tag_name, const char** attributes) {
    auto& self = *static_cast<XmlCollector*>(data);
    const std::string_view tag = tag_name;
    if (self.depth > 0) {
      if (++self.depth == 2) self.text = &(self.items.back().record.fields[tag_name] = "");
    } else if (tag == self.name || tag.ends_with(":include")) {
      XmlItem& item = self.items.emplace_back(XmlItem{.record = {.place = self.Place()}});
      for (; *attributes != nullptr; attributes += 2) item.record.fields[attributes[0]] = attributes[1];
      if (tag == self.name) {
        self.depth = 1;
      } else {
        item.include = item.record.fields.try_emplace("href", "with no href").first->second;
        self.open_includes.push_back(self.items.size() - 1);
      }
    } else if (tag.ends_with(":fallback") && !self.open_includes.empty()) {
      self.items[self.open_includes.back()].has_fallback = true;
    }
  }

  static void End(void* data, const char* tag) {
    auto& self = *static_cast<XmlCollector*>(data);
    if (self.depth > 0) {
      --self.depth;
    } else if (std::string_view(tag).ends_with(":include")) {
      self.items[self.open_includes.back()].fallback_size = self.items.size() - 1 - self.open_includes.back();
      self.open_includes.pop_back();
    }
  }

  static void Text(void* data, const char* bytes, int size) {
    auto& self = *static_cast<XmlCollector*>(data);
    if (self.depth >= 2) self.text->append(bytes, static_cast<size_t>(size));
  }

  static int NoteEncoding(void* data, const char* encoding, XML_Encoding*) {
    static_cast<XmlCollector*>(data)->unknown_encoding = encoding;
    return XML_STATUS_ERROR;
  }

  // Left to itself, expat would pass over the reference without a word.
  static int RefuseEntity(XML_Parser, const char*, const char*, const char*, const char*) {
    return XML_STATUS_ERROR;
  }
};

// `encoding` overrides the declaration's unless it is null.
std::vector<XmlItem> ParseXmlItems(const std::string& bytes, const char* encoding, const std::string& path,
                                   std::string_view name) {
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(encoding),
                                                                            XML_ParserFree);
  XmlCollector collector{.parser = parser.get(), .path = path, .name = name};
  XML_SetUserData(parser.get(), &collector);
  XML_SetElementHandler(parser.get(), XmlCollector::Start, XmlCollector::End);
  XML_SetCharacterDataHandler(parser.get(), XmlCollector::Text);
  XML_SetUnknownEncodingHandler(parser.get(), XmlCollector::NoteEncoding, &collector);
  XML_SetExternalEntityRefHandler(parser.get(), XmlCollector::RefuseEntity);
  const auto size = static_cast<int>(bytes.size());
  if (XML_Parse(parser.get(), bytes.data(), size, XML_TRUE) == XML_STATUS_OK)
    return std::move(collector.items);

  // Expat knows few charsets, and not the ones that Windows saves in.
  if (!collector.unknown_encoding.empty()) {
    std::string text;
    icu::UnicodeString(bytes.data(), size, collector.unknown_encoding.c_str()).toUTF8String(text);
    if (!text.empty()) return ParseXmlItems(text, "UTF-8", path, name);
  }
  throw Error(
      fmt::format("{}: bad XML: {}", collector.Place(), XML_ErrorString(XML_GetErrorCode(parser.get()))));
}

void VisitXml(std::string bytes, const std::string& path, std::string_view name, int depth,
              const std::function<void(const XmlRecord&)>& visit) {
  // An editor that saves with a byte-order mark leaves the declaration as it was.
  const bool is_marked = bytes.starts_with('\xef') || bytes.starts_with('\xfe') || bytes.starts_with('\xff');
  const std::vector<XmlItem> items =
      ParseXmlItems(WithoutByteOrderMark(std::move(bytes)), is_marked ? "UTF-8" : nullptr, path, name);
  for (size_t i = 0; i < items.size(); ++i) {
    const XmlItem& item = items[i];
    if (item.include.empty()) {
      visit(item.record);
      continue;
    }
    const std::string href = item.include.substr(item.include.starts_with("file:") ? 5 : 0);
    const std::string file = href.starts_with('/') ? href : JoinPath(ParentPath(path), href);
    if (depth == kMaxIncludeDepth)
      throw Error(fmt::format("{}: the files include each other without end, or over {} deep",
                              item.record.place, kMaxIncludeDepth));
    if (Exists(file)) {
      VisitXml(ReadXmlFile(file), file, name, depth + 1, visit);
      i += item.fallback_size;
    } else if (!item.has_fallback) {
      throw Error(fmt::format("{}: cannot include {}: no such file", item.record.place, item.include));
    }
  }
}

}  // namespace

void ForEachXmlRecord(const std::string& path, std::string_view name,
                      const std::function<void(const XmlRecord&)>& visit) {
  VisitXml(ReadXmlFile(path), path, name, 0, visit);
}

void ForEachXmlRecordIn(std::string bytes, const std::string& path, std::string_view name,
                        const std::function<void(const XmlRecord&)>& visit) {
  VisitXml(std::move(bytes), path, name, 0, visit);
}

}  // namespace nuthatch
