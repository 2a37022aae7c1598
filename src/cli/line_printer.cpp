#include "cli/line_printer.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <utility>

namespace terrella {
namespace {

constexpr std::size_t most_waiting_bytes = 1 << 20;

}  // namespace

struct LinePrinter::Queue {
  std::mutex mutex;
  std::condition_variable changed;
  std::string text;
  std::size_t dropped = 0;
  bool is_closed = false;
  bool is_finished = false;

  void drain_to(Stream stream) {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [this] { return !text.empty() || is_closed; });
      if (text.empty()) break;
      std::string taken = std::exchange(text, {});
      if (dropped > 0)
        taken += fmt::format("{} lines were dropped, since nothing read them\n", std::exchange(dropped, 0));
      lock.unlock();
      write_all(stream, taken);
      lock.lock();
    }
    is_finished = true;
    changed.notify_all();
  }
};

LinePrinter::LinePrinter(Stream stream)
    : queue_(std::make_shared<Queue>()), thread_([queue = queue_, stream] { queue->drain_to(stream); }) {}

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
