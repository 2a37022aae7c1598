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

/// From now on a closed pipe does not end the process, and using its terminal from the background does not stop it.
void outlive_terminal();
/// From now on a limit on the size of files fails a write, as a full disk does, and does not end the process.
void outlive_file_size_limit();

}  // namespace terrella
