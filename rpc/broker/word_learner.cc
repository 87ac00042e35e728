#include "rpc/broker/word_learner.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "base/clock.h"
#include "rpc/broker/fan_out.h"

namespace nuthatch::rpc {

// The learning of one deployment's words. A step that throws can be taken again.
class WordLearner::Lesson {
 public:
  Lesson(WordLearner& learner, NodeLinks& links, std::shared_ptr<WordStatistics> words)
      : learner_(learner), links_(links), words_(std::move(words)) {}

  uint64_t epoch() const { return words_->epoch(); }

  // False when there is no more to learn.
  bool Step() {
    FanOut fan_out(learner_.watch_, links_,
                   {kPatience, SteadyMicros() + 2 * std::chrono::microseconds(kPatience).count(), turn_++});
    if (fan_out.view().deployment.epoch != epoch()) return true;
    if (!is_listed_) {
      ListWords(fan_out);
    } else if (!LearnBatch(fan_out)) {
      return false;
    }
    return !waiting_.empty();
  }

 private:
  static constexpr std::chrono::seconds kPatience{10};
  static constexpr int64_t kBatchMicros = 4000;
  static constexpr size_t kLeastBatch = 4;
  static constexpr size_t kMostBatch = 1024;
  static constexpr size_t kSampledShards = 8;

  static std::vector<FanOut::Reply> AskAll(FanOut& fan_out, Question question, const ShardNumbers& shards) {
    question.release = fan_out.view().deployment.release;
    std::vector<FanOut::Reply> replies = fan_out.Ask(question, shards);
    if (const std::vector<std::string> missing = fan_out.MissingShards(); !missing.empty())
      throw Error(fmt::format("no node tells those of {}", missing[0]));
    return replies;
  }

  void ListWords(FanOut& fan_out) {
    ShardNumbers sample = fan_out.shards();
    sample.resize(std::min(sample.size(), kSampledShards));
    const size_t most = learner_.most_words_;
    const std::vector<FanOut::Reply> replies = AskAll(
        fan_out, {.phase = Phase::COMMON_WORDS, .request = {.count = static_cast<int32_t>(most)}}, sample);
    std::unordered_set<std::string_view> listed;
    for (size_t place = 0; place < most && waiting_.size() < most; ++place) {
      for (const auto& [shards, answer] : replies) {
        if (place < answer.texts.size() && listed.insert(answer.texts[place]).second)
          waiting_.push_back(answer.texts[place]);
      }
    }
    is_listed_ = true;
  }

  // False once there is no room for more.
  bool LearnBatch(FanOut& fan_out) {
    Question question{.phase = Phase::SURVEY_WORDS};
    auto next = waiting_.begin();
    for (; next != waiting_.end() && question.words.size() < batch_size_; ++next) {
      if (!words_->IsCommon(*next)) question.words.push_back(*next);
    }
    const Stopwatch stopwatch;
    searcher::Survey survey;
    for (const FanOut::Reply& reply : AskAll(fan_out, std::move(question), fan_out.shards()))
      survey.Add(reply.answer.survey);
    batch_size_ = std::clamp<size_t>(
        stopwatch.Micros() < kBatchMicros ? batch_size_ * 2 : batch_size_ * 3 / 4, kLeastBatch, kMostBatch);
    waiting_.erase(waiting_.begin(), next);
    if (!words_->LearnCommon(survey)) return false;
    // A word is of use only with the counts of all its forms, so those come next.
    std::set<std::string> forms;
    for (const auto& [word, its_forms] : survey.expansions.forms)
      forms.insert(its_forms.begin(), its_forms.end());
    for (const std::string& form : forms) {
      if (!words_->IsCommon(form)) waiting_.push_front(form);
    }
    return true;
  }

  WordLearner& learner_;
  NodeLinks& links_;
  std::shared_ptr<WordStatistics> words_;
  bool is_listed_ = false;
  std::deque<std::string> waiting_;
  size_t batch_size_ = kLeastBatch;
  size_t turn_ = 0;
};

WordLearner::WordLearner(ClusterWatch& watch, const ClientOptions& options, const Config& config)
    : watch_(watch),
      config_(config),
      most_words_(config.Int("broker.common.words", 50'000, 0, kMostCommonWords)),
      thread_([this, options](const std::stop_token& stop) { Run(stop, options); }) {}

std::shared_ptr<WordStatistics> WordLearner::WordsOf(const ClusterView& view) {
  const uint64_t epoch = view.deployment.epoch;
  const std::lock_guard lock(mutex_);
  if (words_ && words_->epoch() == epoch) return words_;
  auto words = std::make_shared<WordStatistics>(epoch, view.manifest, config_);
  // A query that began before a switch must not displace what has been learned since.
  if (epoch == watch_.View()->deployment.epoch) words_ = words;
  return words;
}

void WordLearner::Run(const std::stop_token& stop, const ClientOptions& options) {
  constexpr int64_t kIdleMicros = 100'000;
  constexpr int64_t kMostRetryMicros = 600'000'000;
  NodeLinks links(options);
  std::optional<Lesson> lesson;
  int64_t retry_micros = kIdleMicros;
  for (int64_t resume_at = 0; !stop.stop_requested();) {
    const int64_t rest = std::clamp<int64_t>(resume_at - SteadyMicros(), 0, kIdleMicros);
    links.dialer().After(std::chrono::microseconds(rest)).wait(links.dialer().wait_scope());
    const int64_t start = SteadyMicros();
    const std::shared_ptr<const ClusterView> view = watch_.View();
    if (lesson && lesson->epoch() != view->deployment.epoch) {
      lesson.reset();
      resume_at = 0;
    }
    if (start < resume_at) continue;
    resume_at = start + kIdleMicros;
    if (view->deployment.epoch == done_epoch_ || !view->MissingShards().empty()) continue;
    try {
      if (!lesson) lesson.emplace(*this, links, WordsOf(*view));
      if (most_words_ == 0 || !lesson->Step()) {
        done_epoch_ = lesson->epoch();
        lesson.reset();
      }
      resume_at = 2 * SteadyMicros() - start;  // It rests for as long as it has worked.
      retry_micros = kIdleMicros;
    } catch (const std::exception&) {
      // Queries survey their own words meanwhile, as they do for good with nodes of an earlier release.
      retry_micros = std::min(4 * retry_micros, kMostRetryMicros);
      resume_at = SteadyMicros() + retry_micros;
    }
  }
}

}  // namespace nuthatch::rpc
