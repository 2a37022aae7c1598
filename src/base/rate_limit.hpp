#pragma once

#include <algorithm>
#include <map>
#include <string>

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

/// A RateLimit for each of many names. It remembers a bounded number, and has no tokens for any more.
class RateLimits {
 public:
  RateLimits(double per_second, double burst) : fresh_(per_second, burst) {}

  bool has_token(const std::string& name, double now) {
    constexpr std::size_t most_names = 4096;
    if (const auto found = limits_.find(name); found != limits_.end()) return found->second.available(now) >= 1;
    if (limits_.size() == most_names)
      std::erase_if(limits_, [now](const auto& entry) { return entry.second.is_full(now); });
    return limits_.size() < most_names;
  }

  bool take(const std::string& name, double now) {
    return has_token(name, now) && limits_.try_emplace(name, fresh_).first->second.take(now);
  }

 private:
  RateLimit fresh_;
  std::map<std::string, RateLimit> limits_;
};

}  // namespace terrella
