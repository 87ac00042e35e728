#include "crawler/parse/documents/xml_part.h"

#include <expat.h>

#include <exception>
#include <memory>

namespace nuthatch {
namespace {

constexpr int kMaxPartDepth = 1000;

std::string_view WithoutPrefix(std::string_view name) { return name.substr(name.find(':') + 1); }

struct PartReading {
  // Exceptions must not pass through expat.
  template <typename Step>
  static void Guarded(void* data, const Step& step) {
    PartReading& reading = *static_cast<PartReading*>(data);
    try {
      if (!reading.error) step(reading);
    } catch (...) {
      reading.error = std::current_exception();
      XML_StopParser(reading.parser, XML_FALSE);
    }
  }

  void Start(const XmlTag& tag) {
    if (++depth > kMaxPartDepth) throw DecodeError("an Office file whose XML is over 1,000 elements deep");
    if (skipped_depth == 0 && visitor.start && !visitor.start(tag)) skipped_depth = depth;
  }

  void Text(std::string_view text) const {
    if (skipped_depth == 0 && visitor.text) visitor.text(text);
  }

  void End(std::string_view name) {
    if (skipped_depth == 0 && visitor.end) visitor.end(name);
    if (depth-- == skipped_depth) skipped_depth = 0;
  }

  XML_Parser parser;
  const XmlVisitor& visitor;
  std::exception_ptr error;
  int depth = 0;
  int skipped_depth = 0;
};

void SetPartHandlers(XML_Parser parser) {
  XML_SetElementHandler(
      parser,
      [](void* data, const char* name, const char** attributes) {
        PartReading::Guarded(data,
                             [&](PartReading& reading) { reading.Start({WithoutPrefix(name), attributes}); });
      },
      [](void* data, const char* name) {
        PartReading::Guarded(data, [&](PartReading& reading) { reading.End(WithoutPrefix(name)); });
      });
  XML_SetCharacterDataHandler(parser, [](void* data, const char* text, int size) {
    PartReading::Guarded(data, [&](PartReading& reading) { reading.Text(std::string_view(text, size)); });
  });
  XML_SetEntityDeclHandler(parser, [](void* data, auto...) {
    PartReading::Guarded(
        data, [](PartReading&) { throw DecodeError("an Office file whose XML declares entities"); });
  });
}

}  // namespace

std::string_view XmlTag::operator[](std::string_view attribute) const {
  const std::string_view wanted = WithoutPrefix(attribute);
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    const std::string_view full = *pair;
    if (WithoutPrefix(full) == wanted && (wanted == attribute || full != wanted)) return pair[1];
  }
  return {};
}

void ReadXmlPart(ZipCursor& member, const XmlVisitor& visitor) {
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  PartReading reading{parser.get(), visitor};
  XML_SetUserData(parser.get(), &reading);
  SetPartHandlers(parser.get());
  for (bool ended = false; !ended;) {
    const std::string_view bytes = member.ReadSome();
    ended = bytes.empty();
    const XML_Status status =
        XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), ended ? 1 : 0);
    if (reading.error) std::rethrow_exception(reading.error);
    if (status != XML_STATUS_OK) throw DecodeError("an Office file that is damaged or needs a password");
  }
}

}  // namespace nuthatch
