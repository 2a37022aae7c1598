#pragma once

#include <array>
#include <csignal>

namespace terrella {

/// While it lives, SIGINT, SIGTERM and SIGHUP ask the process to stop, and do not end it. SIGHUP stays ignored if it
/// was, as under nohup.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  static bool have_come();

 private:
  std::array<struct sigaction, 3> before_{};
};

}  // namespace terrella
