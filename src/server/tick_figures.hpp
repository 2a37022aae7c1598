#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <terrella/sim/components.hpp>

namespace terrella {

/// What a server's latest ticks have cost.
class TickFigures {
 public:
  static constexpr std::size_t ticks_kept = 30 * ticks_per_second;

  /// The bytes are totals so far.
  void record(double seconds, std::uint64_t sent, std::uint64_t received) {
    if (ticks_.size() == ticks_kept) ticks_.pop_front();
    ticks_.push_back({seconds, sent, received});
  }

  std::string text() const {
    if (ticks_.empty()) return "no ticks yet";
    std::vector<double> sorted(ticks_.size());
    std::ranges::transform(ticks_, sorted.begin(), &Tick::seconds);
    std::ranges::sort(sorted);
    const auto milliseconds = [&sorted](double share) {
      return sorted[std::size_t(share * double(sorted.size() - 1))] * 1000;
    };
    const double span = double(ticks_.size()) * tick_seconds;
    return fmt::format(
        "over {:.0f} s: tick median {:.2f} ms, 99th percentile {:.2f} ms, longest {:.2f} ms, of {:.2f} ms; sent {:.1f} "
        "kB/s, received {:.1f} kB/s",
        span, milliseconds(0.5), milliseconds(0.99), milliseconds(1), tick_seconds * 1000,
        double(ticks_.back().sent - ticks_.front().sent) / span / 1000,
        double(ticks_.back().received - ticks_.front().received) / span / 1000);
  }

 private:
  struct Tick {
    double seconds;
    std::uint64_t sent;
    std::uint64_t received;
  };

  std::deque<Tick> ticks_;
};

}  // namespace terrella
