#include "base/xml.h"

#include <expat.h>
#include <fmt/core.h>

#include <memory>
#include <vector>

#include "base/error.h"
#include "base/file.h"

namespace nuthatch {
namespace {

struct XmlCollector {
  XML_Parser parser;
  const std::string& path;
  std::string_view name;
  std::vector<XmlRecord> records;
  int depth = 0;  // 1 in a record, 2 in one of its children.
  std::string* text = nullptr;

  std::string Place() const { return fmt::format("{}:{}", path, XML_GetCurrentLineNumber(parser)); }

  static void Start(void* data, const char* tag, const char** attributes) {
    auto& self = *static_cast<XmlCollector*>(data);
    if (self.depth > 0) {
      if (++self.depth == 2) self.text = &(self.records.back().fields[tag] = "");
    } else if (self.name == tag) {
      self.depth = 1;
      self.records.push_back({.place = self.Place()});
      for (; *attributes != nullptr; attributes += 2)
        self.records.back().fields[attributes[0]] = attributes[1];
    }
  }

  static void End(void* data, const char*) {
    auto& self = *static_cast<XmlCollector*>(data);
    if (self.depth > 0) --self.depth;
  }

  static void Text(void* data, const char* bytes, int size) {
    auto& self = *static_cast<XmlCollector*>(data);
    if (self.depth >= 2) self.text->append(bytes, static_cast<size_t>(size));
  }
};

}  // namespace

void ForEachXmlRecord(const std::string& path, std::string_view name,
                      const std::function<void(const XmlRecord&)>& visit) {
  const std::string bytes = ReadFile(path);
  const std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser(XML_ParserCreate(nullptr),
                                                                            XML_ParserFree);
  XmlCollector collector{.parser = parser.get(), .path = path, .name = name};
  XML_SetUserData(parser.get(), &collector);
  XML_SetElementHandler(parser.get(), XmlCollector::Start, XmlCollector::End);
  XML_SetCharacterDataHandler(parser.get(), XmlCollector::Text);
  if (XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), XML_TRUE) != XML_STATUS_OK) {
    throw Error(
        fmt::format("{}: bad XML: {}", collector.Place(), XML_ErrorString(XML_GetErrorCode(parser.get()))));
  }
  for (const XmlRecord& record : collector.records) visit(record);
}

}  // namespace nuthatch
