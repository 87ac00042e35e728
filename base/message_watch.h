#pragma once

#include <functional>
#include <string_view>

namespace nuthatch {

// While it lasts, it hears of each line of Log, Warn and Progress, on the thread that writes it. Make at most
// one, before those threads start.
class MessageWatch {
 public:
  using Hear = std::function<void(std::string_view line, bool is_progress)>;

  explicit MessageWatch(Hear hear);
  MessageWatch(const MessageWatch&) = delete;
  MessageWatch& operator=(const MessageWatch&) = delete;
  ~MessageWatch();

 private:
  Hear hear_;
};

}  // namespace nuthatch
