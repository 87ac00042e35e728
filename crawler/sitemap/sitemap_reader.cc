#include "crawler/sitemap/sitemap_reader.h"

#include <curl/curl.h>
#include <expat.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "base/iso_date.h"
#include "base/strings.h"
#include "crawler/parse/charset.h"
#include "crawler/parse/expansion.h"
#include "crawler/parse/media_type.h"
#include "crawler/parse/page.h"
#include "crawler/url/characters.h"
#include "crawler/url/url.h"

namespace nuthatch {
namespace {

constexpr int kMaxSitemapDepth = 1000;  // Expat keeps each open element in memory.

std::string_view LocalNameOf(std::string_view name) { return name.substr(name.find(':') + 1); }

bool IsSitemapRoot(std::string_view name) {
  name = LocalNameOf(name);
  return name == "urlset" || name == "sitemapindex" || name == "rss" || name == "feed" || name == "RDF";
}

// Empty if `xml` ends first.
std::string_view FirstElementOf(std::string_view xml) {
  constexpr ByteSet kNameEnds(" \t\r\n/>");
  while ((xml = Trim(xml)).starts_with("<?") || xml.starts_with("<!")) {
    const size_t end = xml.starts_with("<!--") ? xml.find("-->") : xml.find('>');
    if (end == std::string_view::npos) return {};
    xml.remove_prefix(xml.find('>', end) + 1);
  }
  const size_t end = kNameEnds.FindIn(xml);
  if (end == xml.size()) return {};
  return xml.starts_with('<') ? xml.substr(1, end - 1) : "text";
}

// Stops one byte past the limit, or where the stream is damaged.
std::string GunzipSitemap(std::string_view packed, Sitemap& sitemap) {
  Expansion text = ExpandDeflate(packed, DeflateWrapping::kGzip, kMaxSitemapBytes);
  if (text.state != Expansion::State::kWhole) sitemap.fault = "its gzip data is damaged";
  return std::move(text.bytes);
}

// Many sites write `?a=1&b=2` or `&nbsp;` into their XML. Such an ampersand stands for itself.
std::string EscapeStrayAmpersands(std::string_view xml) {
  constexpr std::string_view kReferences[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"};
  constexpr ByteSet kStops("&<");
  std::string escaped;
  escaped.reserve(xml.size());
  for (size_t at = 0; (at = kStops.FindIn(xml)) < xml.size(); xml.remove_prefix(at)) {
    const std::string_view rest = xml.substr(at++);
    if (rest.starts_with("<![CDATA[")) at = std::min(xml.find("]]>", at), xml.size());
    escaped += xml.substr(0, at);
    if (rest[0] == '&' &&
        std::none_of(std::begin(kReferences), std::end(kReferences),
                     [&](std::string_view reference) { return rest.starts_with(reference); })) {
      escaped += "amp;";
    }
  }
  return escaped.append(xml);
}

class XmlSitemapReader {
 public:
  explicit XmlSitemapReader(Sitemap& sitemap) : sitemap_(sitemap) {}

  void Read(std::string_view xml) {
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(
        parser,
        [](void* self, const char* name, const char** attributes) { Of(self).Open(name, attributes); },
        [](void* self, const char* name) { Of(self).Close(name); });
    XML_SetCharacterDataHandler(
        parser, [](void* self, const char* text, int size) { Of(self).text_.append(text, size); });
    if (XML_Parse(parser, xml.data(), static_cast<int>(xml.size()), 1) == XML_STATUS_ERROR &&
        sitemap_.fault.empty()) {
      sitemap_.fault = fmt::format("its XML is faulty: {}", XML_ErrorString(XML_GetErrorCode(parser)));
    }
  }

 private:
  static XmlSitemapReader& Of(void* self) { return *static_cast<XmlSitemapReader*>(self); }

  void Stop(std::string fault) {
    sitemap_.fault = std::move(fault);
    XML_StopParser(parser_.get(), XML_FALSE);
  }

  void Open(std::string_view name, const char** attributes) {
    text_.clear();
    const std::string_view local = LocalNameOf(name);
    if (++depth_ == 1) {
      sitemap_.is_index = local == "sitemapindex";
      if (!IsSitemapRoot(name)) Stop("it is XML of another kind");
    } else if (depth_ > kMaxSitemapDepth) {
      Stop(fmt::format("its XML is over {} elements deep", WithCommas(kMaxSitemapDepth)));
    } else if (entry_depth_ == 0 &&
               (depth_ == 2 ? local == "url" || local == "sitemap" || local == "entry" || local == "item"
                            : local == "item")) {
      entry_depth_ = depth_;
      prefix_ = name.substr(0, name.size() - local.size());
      entry_ = {};
      guid_.clear();
    } else if (depth_ == entry_depth_ + 1 && entry_depth_ > 0 && local == "link" && entry_.url.empty()) {
      ReadAtomLink(attributes);
    }
  }

  void ReadAtomLink(const char** attributes) {
    std::string_view href;
    for (; *attributes != nullptr; attributes += 2) {
      if (std::string_view(attributes[0]) == "rel" && std::string_view(attributes[1]) != "alternate") return;
      if (std::string_view(attributes[0]) == "href") href = attributes[1];
    }
    entry_.url = Trim(href);
  }

  void Close(std::string_view name) {
    if (entry_depth_ > 0 && depth_ == entry_depth_ + 1) ReadField(name, Trim(text_));
    if (depth_-- != entry_depth_) return text_.clear();
    entry_depth_ = 0;
    for (const std::string_view other :
         {std::string_view(guid_), Trim(text_)}) {  // Some leave out the <loc>.
      if (entry_.url.empty() && HasHttpScheme(other)) entry_.url = other;
    }
    if (entry_.url.empty()) return;
    if (sitemap_.entries.size() == kMaxPageLinks)
      return Stop(fmt::format("it has over {} entries", kMaxPageLinks));
    sitemap_.entries.push_back(std::move(entry_));
  }

  // Another prefix than the entry's marks an extension, such as image:loc.
  void ReadField(std::string_view name, std::string_view text) {
    const std::string_view local = LocalNameOf(name);
    if (local == "lastmod" || local == "updated" || local == "date" || local == "pubDate") {
      const int64_t time =
          ParseIsoDate(text).value_or(int64_t{curl_getdate(std::string(text).c_str(), nullptr)} * 1000);
      entry_.changed = std::max(entry_.changed, time);
    } else if (name.substr(0, name.size() - local.size()) == prefix_) {
      if ((local == "loc" || local == "link") && entry_.url.empty()) entry_.url = text;
      if (local == "guid") guid_ = text;
    }
  }

  Sitemap& sitemap_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate("UTF-8"),
                                                                       XML_ParserFree};
  int depth_ = 0;
  int entry_depth_ = 0;  // 0 outside an entry.
  std::string prefix_;
  std::string text_;
  std::string guid_;
  Sitemap::Entry entry_;
};

void ReadUrlList(std::string_view text, Sitemap& sitemap) {
  constexpr ByteSet kLineEnds("\r\n");
  for (size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    const std::string_view line = Trim(text.substr(0, end = kLineEnds.FindIn(text)));
    if (!HasHttpScheme(line)) continue;
    if (sitemap.entries.size() == kMaxPageLinks) {
      sitemap.fault = fmt::format("it has over {} entries", kMaxPageLinks);
      return;
    }
    sitemap.entries.push_back({std::string(line)});
  }
  if (sitemap.entries.empty() && sitemap.fault.empty()) sitemap.fault = "it lists no URL";
}

}  // namespace

bool LooksLikeSitemap(std::string_view url, std::string_view media_type, std::string_view first_bytes) {
  if (first_bytes.starts_with(kGzipMagic)) {
    return PathOf(url).ends_with(".xml.gz") || ToLowerAscii(PathOf(url)).contains("sitemap");
  }
  std::string start(first_bytes.substr(0, kSniffBytes));
  std::erase_if(start, [](char c) { return c == '\0' || (c & 0x80) != 0; });  // Byte-order marks, and UTF-16.
  const std::string_view root = FirstElementOf(start);
  if (!root.empty()) return IsSitemapRoot(root);
  return media_type.ends_with("/xml") || media_type.ends_with("rss+xml") || media_type.ends_with("atom+xml");
}

Sitemap ReadSitemap(std::string_view body, std::string_view content_type) {
  Sitemap sitemap;
  std::string text;
  if (body.starts_with(kGzipMagic)) body = text = GunzipSitemap(body, sitemap);
  if (body.size() > kMaxSitemapBytes) {
    body = body.substr(0, body.find_last_of(">\n", kMaxSitemapBytes - 1) + 1);
    sitemap.fault = "it is over 50 MiB";
  }
  const Charset charset = ChooseCharset(body, content_type, false, Encoding::Utf8());
  text = charset.encoding->ToUtf8(body.substr(charset.mark_bytes));
  if (Trim(text).starts_with('<')) {
    text = EscapeStrayAmpersands(Trim(text));
    XmlSitemapReader(sitemap).Read(text);
  } else {
    ReadUrlList(text, sitemap);
  }
  return sitemap;
}

}  // namespace nuthatch
