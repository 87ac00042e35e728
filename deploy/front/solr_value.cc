// In javabin a value is a tag byte and what the tag calls for. Numbers are big-endian. A text or a collection
// has its kind in the tag's top three bits and its size in the other five; from 31 on, the rest of the size
// follows in groups of seven bits, the lowest first.

#include "deploy/front/solr_value.h"

#include <fmt/core.h>

#include "base/bytes.h"
#include "base/iso_date.h"
#include "base/quoting.h"
#include "base/strings.h"
#include "base/utf8.h"

namespace nuthatch::deploy {
namespace {

using PairsKind = SolrValue::Pairs::Kind;

struct SolrJsonWriter {
  void Write(const SolrValue& part) { std::visit(*this, part.value); }

  void operator()(auto number) { out += fmt::format("{}", number); }
  void operator()(const std::string& text) { AppendJsonString(text, out); }
  void operator()(const SolrValue::Number& number) { out += number.text; }
  void operator()(const SolrValue::Date& date) { AppendJsonString(date.text, out); }

  void operator()(const SolrValue::List& list) {
    out += '[';
    for (const SolrValue& item : list) {
      if (&item != list.data()) out += ',';
      Write(item);
    }
    out += ']';
  }

  void operator()(const SolrValue::Pairs& pairs) {
    if (pairs.kind == PairsKind::kFlatList) return (*this)(pairs.items);
    out += '{';
    for (size_t i = 0; i < pairs.items.size(); ++i) {
      if (i > 0) out += i % 2 == 0 ? ',' : ':';
      Write(pairs.items[i]);
    }
    out += '}';
  }

  void operator()(const SolrValue::Documents& page) {
    out += fmt::format(R"({{"numFound":{},"start":{},)", page.found, page.start);
    if (page.max_score) out += fmt::format(R"("maxScore":{},)", *page.max_score);
    out += R"("numFoundExact":true,"docs":)";
    (*this)(page.documents);
    out += '}';
  }

  std::string out;
};

struct JavabinWriter {
  enum Tag : uint8_t {
    kNull = 0,
    kTrue = 1,
    kFalse = 2,
    kDouble = 5,
    kInt = 6,
    kLong = 7,
    kFloat = 8,
    kDate = 9,
    kDocument = 11,
    kDocuments = 12,
    kText = 1 << 5,
    kArray = 4 << 5,
    kOrderedMap = 5 << 5,
    kNamedList = 6 << 5,
  };

  void Write(const SolrValue& part) { std::visit(*this, part.value); }
  void Put(unsigned byte) { out += static_cast<char>(byte); }

  void Put(Tag tag, std::unsigned_integral auto bits) {
    Put(tag);
    AppendBigEndian(out, bits);
  }

  void Begin(Tag tag, size_t size) {
    constexpr size_t kLongSize = 31;
    Put(tag | std::min(size, kLongSize));
    if (size < kLongSize) return;
    for (size -= kLongSize; size >= 0x80; size >>= 7) Put((size & 0x7F) | 0x80);
    Put(size);
  }

  void operator()(bool truth) { Put(truth ? kTrue : kFalse); }
  void operator()(int32_t number) { Put(kInt, static_cast<uint32_t>(number)); }
  void operator()(int64_t number) { Put(kLong, static_cast<uint64_t>(number)); }
  void operator()(float number) { Put(kFloat, std::bit_cast<uint32_t>(number)); }

  void operator()(const std::string& text) {
    std::string valid;
    for (size_t offset = 0; offset < text.size();) AppendCodePoint(NextCodePoint(text, offset), valid);
    Begin(kText, valid.size());
    out += valid;
  }

  // Whole ones too, so that a field has one Java type.
  void operator()(const SolrValue::Number& number) {
    Put(kDouble, std::bit_cast<uint64_t>(ParseDouble(number.text).value()));
  }

  void operator()(const SolrValue::Date& date) {
    const std::optional<int64_t> millis = ParseIsoDate(date.text);
    millis ? Put(kDate, static_cast<uint64_t>(*millis)) : (*this)(date.text);
  }

  void operator()(const SolrValue::List& list) {
    Begin(kArray, list.size());
    for (const SolrValue& item : list) Write(item);
  }

  void operator()(const SolrValue::Pairs& pairs) {
    if (pairs.kind == PairsKind::kDocument) Put(kDocument);
    Begin(pairs.kind == PairsKind::kFlatList ? kNamedList : kOrderedMap, pairs.items.size() / 2);
    for (const SolrValue& item : pairs.items) Write(item);
  }

  void operator()(const SolrValue::Documents& page) {
    Put(kDocuments);
    Begin(kArray, 4);
    (*this)(page.found);
    (*this)(page.start);
    page.max_score ? (*this)(*page.max_score) : Put(kNull);
    Put(kTrue);  // The count is exact.
    (*this)(page.documents);
  }

  std::string out = "\x02";  // The version.
};

}  // namespace

void SolrValue::Pairs::Add(std::string_view name, SolrValue part) {
  items.push_back({std::string(name)});
  items.push_back(std::move(part));
}

std::string SolrJson(const SolrValue& answer) {
  SolrJsonWriter writer;
  writer.Write(answer);
  return std::move(writer.out);
}

std::string SolrJavabin(const SolrValue& answer) {
  JavabinWriter writer;
  writer.Write(answer);
  return std::move(writer.out);
}

}  // namespace nuthatch::deploy
