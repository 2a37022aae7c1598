#pragma once

#include <memory>
#include <string_view>
#include <thread>

#include "base/os/terminal.hpp"

namespace terrella {

/// Writes lines to a stream on a thread of its own, so that a reader who has stopped reading holds up nothing else.
/// Lines that find a mebibyte waiting are dropped, and counted in a line of their own.
class LinePrinter {
 public:
  explicit LinePrinter(Stream stream);
  LinePrinter(const LinePrinter&) = delete;
  LinePrinter& operator=(const LinePrinter&) = delete;
  /// Waits two seconds at most for the rest to be written.
  ~LinePrinter();

  /// Never waits.
  void print(std::string_view line);

 private:
  struct Queue;

  std::shared_ptr<Queue> queue_;  ///< Shared with the thread, which outlives this if it is stuck.
  std::thread thread_;
};

}  // namespace terrella
