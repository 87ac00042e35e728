#include "crawler/parse/page.h"

namespace nuthatch {

void AppendWords(std::string_view words, std::string& text) {
  bool after_space = text.empty() || text.back() == ' ' || text.back() == '\n';
  const size_t start = text.size();
  text.append(words);
  char* out = text.data() + start;
  for (const char c : words) {
    const bool space = static_cast<unsigned char>(c) <= ' ' || c == '\x7f';
    *out = space ? ' ' : c;
    out += space && after_space ? 0 : 1;
    after_space = space;
  }
  text.resize(out - text.data());
}

void EndLine(std::string& text) {
  if (text.ends_with(' ')) text.pop_back();
  if (!text.empty() && text.back() != '\n') text += '\n';
}

}  // namespace nuthatch
