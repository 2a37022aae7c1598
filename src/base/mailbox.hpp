#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace terrella {

/// Hands values from any thread to another, first in, first out. Never waits for a value.
template <typename T>
class Mailbox {
 public:
  void post(T value) {
    const std::scoped_lock lock(mutex_);
    values_.push_back(std::move(value));
  }

  std::optional<T> take() {
    const std::scoped_lock lock(mutex_);
    if (values_.empty()) return std::nullopt;
    std::optional<T> value(std::move(values_.front()));
    values_.pop_front();
    return value;
  }

 private:
  std::mutex mutex_;
  std::deque<T> values_;
};

}  // namespace terrella
