#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/stopwatch.hpp"
#include "store/served_store.hpp"

namespace terrella {

/// Holds a server's rounds with its fleet on a thread of its own, one at a time, so that no tick waits for one.
class FleetLink {
 public:
  struct Answer {
    FleetFindings found{};
    std::string problem{};  ///< Why the round failed; empty if it did not.
    Stopwatch since_asked{};
  };

  /// The store must outlive it.
  explicit FleetLink(ServedStore& store);

  /// Whether the last answer has been taken.
  bool is_idle() const { return is_idle_; }
  void ask(FleetWishes wishes);
  std::optional<Answer> take();

 private:
  void run(const std::stop_token& stop);

  ServedStore& store_;
  bool is_idle_ = true;
  std::mutex mutex_;
  std::condition_variable_any asked_;
  std::optional<FleetWishes> wishes_;
  std::optional<Answer> answer_;
  std::jthread thread_;
};

}  // namespace terrella
