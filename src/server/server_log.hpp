#pragma once

#include <functional>
#include <string>
#include <utility>

#include "base/rate_limit.hpp"
#include "base/text.hpp"

namespace terrella {

/// A server's log. What could come without end is logged only now and then. Times are in seconds.
class ServerLog {
 public:
  explicit ServerLog(std::function<void(const std::string&)> sink) : sink_(std::move(sink)) {}

  void write(const std::string& line) const {
    if (sink_) sink_(printable(line));
  }

  /// Of someone who has not been let in.
  void write_of_stranger(const std::string& line, double now) {
    if (strangers_.take(now)) write(line);
  }

  /// Of a fault that may come again in every tick.
  void write_fault(const std::string& line, double now) {
    const bool is_due = faults_.take(now);
    if (std::exchange(last_fault_, line) != line || is_due) write(line);
  }

  /// Takes why saving is failing, or nothing, and logs any change.
  void note_saving(const std::string& problem) {
    if (std::exchange(save_problem_, problem) != problem)
      write(problem.empty() ? "saving works again, and nothing was lost" : problem);
  }

 private:
  std::function<void(const std::string&)> sink_;
  RateLimit strangers_{1, 20};
  RateLimit faults_{1.0 / 60, 1};
  std::string last_fault_;
  std::string save_problem_;
};

}  // namespace terrella
