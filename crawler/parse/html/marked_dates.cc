#include "crawler/parse/html/marked_dates.h"

#include <algorithm>
#include <boost/json/parse.hpp>

#include "crawler/parse/facts/publication_date.h"
#include "crawler/parse/html/references.h"

namespace nuthatch {
namespace {

constexpr size_t kMaxDateBytes = 100;
constexpr size_t kMaxDatedElements = 1000;

// Reads the things that the page is about, and not the reviews, comments and items within them.
void CollectPublished(const boost::json::value& value, std::vector<std::string>& dates) {
  if (const boost::json::array* array = value.if_array()) {
    for (const boost::json::value& item : *array) CollectPublished(item, dates);
  }
  if (!value.is_object()) return;
  for (const auto& member : value.get_object()) {
    if (member.key() == "@graph" || member.key() == "mainEntity") CollectPublished(member.value(), dates);
    if (member.key() == "datePublished" && member.value().is_string()) {
      dates.push_back(AsPhrase(member.value().get_string(), kMaxDateBytes));
    }
  }
}

// The first, if all begin with the same day.
std::string SoleDate(const std::vector<std::string>& dates) {
  constexpr size_t kDayBytes = 10;
  const auto differs = [&](const std::string& date) {
    return date.compare(0, kDayBytes, dates[0], 0, kDayBytes);
  };
  return dates.empty() || std::any_of(dates.begin(), dates.end(), differs) ? "" : dates[0];
}

}  // namespace

bool MarkedDates::Notes(GumboTag tag, const TagScanner& scanner, ElementId id) {
  const bool is_time = tag == GUMBO_TAG_TIME;
  const bool says_published =
      scanner.HasWord("itemprop", "datePublished") ||
      (is_time && (scanner.Find("pubdate") != nullptr || scanner.HasWord("class", "published") ||
                   scanner.HasWord("class", "dt-published")));
  const bool says_changed =
      is_time && (scanner.HasWord("itemprop", "dateModified") || scanner.HasWord("class", "updated"));
  if (!(says_published || (is_time && !says_changed)) || dated_.size() == kMaxDatedElements) return false;
  dated_.push_back({id, DecodeAttribute(scanner.ValueOf(is_time ? "datetime" : "content")), says_published});
  return true;
}

void MarkedDates::AddJsonLd(std::string_view json) {
  if (!json.contains("datePublished")) return;
  boost::json::parse_options lenient;
  lenient.allow_comments = lenient.allow_trailing_commas = true;
  std::error_code error;
  CollectPublished(boost::json::parse(json, error, {}, lenient), from_json_);
}

void MarkedDates::Finish(const Elements& elements, Page& page) const {
  std::vector<std::string> published;
  std::vector<std::string> times;
  bool first_time_leads = false;
  for (const auto& [id, value, says_published] : dated_) {
    const TextRange place = elements[id].text;
    size_t main_offset = place.begin;
    bool in_boilerplate = false;
    for (const TextRange range : page.boilerplate) {
      if (range.end <= place.begin) main_offset -= range.size();
      in_boilerplate |= range.begin <= place.begin && place.begin < range.end;
    }
    if (in_boilerplate && !says_published) continue;
    if (times.empty()) first_time_leads = IsPlaceOfByline(page.text, place, main_offset);
    (says_published ? published : times)
        .push_back(AsPhrase(value.empty() ? place.In(page.text) : value, kMaxDateBytes));
  }
  page.published = SoleDate(from_json_.empty() ? published : from_json_);
  if (first_time_leads) page.leading_time = SoleDate(times);
}

}  // namespace nuthatch
