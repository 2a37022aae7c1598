#pragma once

#include <absl/container/inlined_vector.h>

#include "net/protocol.hpp"

namespace terrella {

/// A client's inputs, let out no faster than the server's own clock runs, whatever the client's does.
class InputQueue {
 public:
  /// False if the message could not have come from a client that keeps the rules.
  bool receive(const Inputs& inputs) {
    if (inputs.first > received()) return true;  // Earlier inputs are missing; these will be sent again.
    for (std::size_t i = received() - inputs.first; i < inputs.frames.size(); ++i) frames_.push_back(inputs.frames[i]);
    return frames_.size() <= most_inputs_ahead;
  }

  /// The inputs to act on in this tick. Keeping a few in hand smooths over jitter; beyond that, it catches up with time
  /// that it has waited.
  absl::InlinedVector<InputFrame, 2> take_due() {
    unused_ticks_ = credit_ == most_credit ? unused_ticks_ + 1 : std::max(unused_ticks_ - 0.1, 0.0);
    credit_ = std::min(credit_ + 1, most_credit);
    const std::size_t count = std::min({frames_.size(), credit_, std::size_t(frames_.size() > in_hand ? 2 : 1)});
    absl::InlinedVector<InputFrame, 2> due(frames_.begin(), frames_.begin() + std::ptrdiff_t(count));
    frames_.erase(frames_.begin(), frames_.begin() + std::ptrdiff_t(count));
    credit_ -= count;
    done_ += std::uint32_t(count);
    return due;
  }

  /// True if the client has fallen so far behind that a tick must pass without it, so that nobody hangs in the air by
  /// stopping their clock.
  bool take_idle_tick() {
    if (unused_ticks_ <= most_credit) return false;
    --unused_ticks_;
    return true;
  }

  std::uint32_t done() const { return done_; }
  std::uint32_t received() const { return done_ + std::uint32_t(frames_.size()); }

 private:
  static constexpr std::size_t in_hand = 6;
  static constexpr std::size_t most_credit = ticks_per_second / 2;

  std::vector<InputFrame> frames_;
  std::uint32_t done_ = 0;
  std::size_t credit_ = 0;
  double unused_ticks_ = 0;
};

}  // namespace terrella
