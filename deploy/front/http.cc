#include "deploy/front/http.h"

#include <fmt/core.h>
#include <kj/encoding.h>

#include <algorithm>

#include "base/progress.h"
#include "base/strings.h"
#include "nuthatch/client.h"
#include "searcher/query_error.h"

namespace nuthatch::deploy {
namespace {

constexpr size_t kMostParameters = 1000;

std::string DecodeFormText(std::string_view text) {
  const kj::String decoded = kj::decodeWwwForm(kj::arrayPtr(text.data(), text.size()));
  return {decoded.begin(), decoded.size()};
}

}  // namespace

void Parameters::Parse(std::string_view encoded) {
  for (const std::string_view pair : Split(encoded, '&')) {
    if (values_.size() == kMostParameters) throw HttpError(400, "there are over 1,000 parameters");
    const size_t equals = pair.find('=');
    values_.emplace_back(DecodeFormText(pair.substr(0, equals)),
                         equals == std::string_view::npos ? "true" : DecodeFormText(pair.substr(equals + 1)));
  }
}

std::vector<std::string> Parameters::All(std::string_view name) {
  std::vector<std::string> found;
  std::erase_if(values_, [&](const auto& each) {
    if (each.first == name && !each.second.empty()) found.push_back(each.second);
    return each.first == name;
  });
  return found;
}

std::optional<std::string> Parameters::Text(std::string_view name) {
  std::vector<std::string> found = All(name);
  if (found.empty()) return std::nullopt;
  if (std::count(found.begin(), found.end(), found[0]) != std::ssize(found))
    throw HttpError(400, fmt::format("{} is given more than once", name));
  return std::move(found[0]);
}

int32_t Parameters::Int(std::string_view name, int32_t usual, int32_t min, int32_t max) {
  const std::optional<std::string> text = Text(name);
  const std::optional<int64_t> number = text ? ParseInt(Trim(*text)) : usual;
  if (!number || *number < min || *number > max) {
    throw HttpError(
        400, fmt::format("{} takes a whole number from {} to {}, not \"{:.100}\"", name, min, max, *text));
  }
  return static_cast<int32_t>(*number);
}

bool Parameters::Bool(std::string_view name, bool usual) {
  const std::string text = ToLowerAscii(Text(name).value_or(usual ? "true" : "false"));
  if (text == "true" || text == "on" || text == "yes" || text == "1") return true;
  if (text == "false" || text == "off" || text == "no" || text == "0") return false;
  throw HttpError(400, fmt::format("{} takes true or false, not \"{:.100}\"", name, text));
}

void Parameters::RequireNoMore() const {
  for (const auto& [name, value] : values_) {
    // Scripts add "_" to get past caches.
    if (name != "_") throw HttpError(400, fmt::format("the parameter \"{:.100}\" is not supported", name));
  }
}

std::string QueryString(const NamedValues& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    if (value.empty()) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", name,
                        kj::encodeWwwForm(kj::arrayPtr(value.data(), value.size())).cStr());
  }
  return text;
}

HttpError CaughtHttpError() {
  try {
    throw;
  } catch (const HttpError& error) {
    return error;
  } catch (const searcher::QueryError& error) {
    return {400, error.what()};
  } catch (const SearchError& error) {
    return {503, error.what()};
  } catch (const std::exception& error) {
    Warn(error.what());
    return {500, "the search service failed; its log says why"};
  }
}

}  // namespace nuthatch::deploy
