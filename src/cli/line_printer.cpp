#include "cli/line_printer.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace terrella {
namespace {

constexpr std::size_t most_waiting_bytes = 1 << 20;

// Not through stdio, whose lock a stuck thread would hold against the process's exit. A closed pipe loses the text.
void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor, text.data(), text.size());
    if (count < 0 && errno != EINTR && errno != EAGAIN) return;
    if (pollfd output = {descriptor, POLLOUT, 0}; count < 0) poll(&output, 1, -1);
    if (count > 0) text.remove_prefix(std::size_t(count));
  }
}

}  // namespace

struct LinePrinter::Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::string text;
  std::size_t dropped = 0;
  bool is_closed = false;
  bool is_finished = false;

  void drain_to(int descriptor) {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [this] { return !text.empty() || is_closed; });
      if (text.empty()) break;
      std::string taken = std::exchange(text, {});
      if (dropped > 0)
        taken += fmt::format("{} lines were dropped, since nothing read them\n", std::exchange(dropped, 0));
      lock.unlock();
      write_all(descriptor, taken);
      lock.lock();
    }
    is_finished = true;
    changed.notify_all();
  }
};

LinePrinter::LinePrinter(int descriptor)
    : queue_(std::make_shared<Queue>()), thread_([queue = queue_, descriptor] { queue->drain_to(descriptor); }) {}

LinePrinter::~LinePrinter() {
  std::unique_lock lock(queue_->mutex);
  queue_->is_closed = true;
  queue_->changed.notify_all();
  const bool is_finished =
      queue_->changed.wait_for(lock, std::chrono::seconds(2), [this] { return queue_->is_finished; });
  lock.unlock();
  is_finished ? thread_.join() : thread_.detach();
}

void LinePrinter::print(std::string_view line) {
  const std::scoped_lock lock(queue_->mutex);
  if (queue_->text.size() > most_waiting_bytes) {
    ++queue_->dropped;
    return;
  }
  queue_->text.append(line).push_back('\n');
  queue_->changed.notify_all();
}

}  // namespace terrella
