#pragma once

#include <algorithm>

#include <terrella/sim/components.hpp>

namespace terrella {

/// Turns frames of any length into whole ticks.
class TickClock {
 public:
  /// A longer frame is cut to this many seconds, so that a stall is not followed by a rush to catch up.
  static constexpr double longest_frame = 0.5;

  /// Returns how many ticks are now due.
  int advance(double seconds) {
    owed_ += std::clamp(seconds, 0.0, longest_frame) * ticks_per_second;
    const int due = int(owed_ + 1e-6);
    owed_ -= due;
    return due;
  }

  /// How far the present is past the last tick, from 0 to 1.
  double fraction() const { return std::max(owed_, 0.0); }
  /// From the last call of `advance` until another tick is due.
  double seconds_to_next() const { return (1 - fraction()) * tick_seconds; }

 private:
  double owed_ = 0;
};

}  // namespace terrella
