#include "base/os/signals.hpp"

#include <atomic>

namespace terrella {
namespace {

constexpr std::array stop_signals = {SIGINT, SIGTERM, SIGHUP};

// A signal handler can reach nothing but a global.
std::atomic<bool> asked_to_stop = false;

}  // namespace

StopSignals::StopSignals() {
  asked_to_stop = false;
  for (std::size_t i = 0; i < stop_signals.size(); ++i) {
    sigaction(stop_signals[i], nullptr, &before_[i]);
    if (stop_signals[i] != SIGHUP || before_[i].sa_handler != SIG_IGN)
      std::signal(stop_signals[i], [](int) { asked_to_stop = true; });
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < stop_signals.size(); ++i) sigaction(stop_signals[i], &before_[i], nullptr);
}

bool StopSignals::have_come() { return asked_to_stop; }

void outlive_terminal() {
  for (const int signal : {SIGPIPE, SIGTTIN, SIGTTOU}) std::signal(signal, SIG_IGN);
}

void outlive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

}  // namespace terrella
