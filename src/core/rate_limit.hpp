#pragma once

#include <algorithm>

namespace terrella {

/// A token bucket, full at first. Times are in seconds, on any clock that does not go back.
class RateLimit {
 public:
  RateLimit(double per_second, double burst) : per_second_(per_second), burst_(burst), tokens_(burst) {}

  double available(double now) const { return std::min(burst_, tokens_ + (now - then_) * per_second_); }
  bool is_full(double now) const { return available(now) >= burst_; }

  /// Takes tokens whether or not they are there.
  void charge(double now, double tokens) {
    tokens_ = available(now) - tokens;
    then_ = now;
  }

  /// Takes tokens only if they are there.
  bool take(double now, double tokens = 1) {
    const bool enough = available(now) >= tokens;
    if (enough) charge(now, tokens);
    return enough;
  }

 private:
  double per_second_;
  double burst_;
  double tokens_;
  double then_ = 0;
};

}  // namespace terrella
