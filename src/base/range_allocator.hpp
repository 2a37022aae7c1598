#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

namespace terrella {

/// Hands out ranges of a fixed space, by best fit, and joins them again as they come back. Not thread-safe.
class RangeAllocator {
 public:
  explicit RangeAllocator(std::uint32_t size) { add_gap(0, size); }

  /// The start of a range, if there is room.
  std::optional<std::uint32_t> allocate(std::uint32_t size) {
    const auto best = by_size_.lower_bound({size, 0});
    if (best == by_size_.end()) return std::nullopt;
    const auto [gap, start] = *best;
    remove_gap(by_start_.find(start));
    if (gap > size) add_gap(start + size, gap - size);
    return start;
  }

  void free(std::uint32_t start, std::uint32_t size) {
    if (const auto after = by_start_.find(start + size); after != by_start_.end()) size += remove_gap(after);
    if (auto before = by_start_.lower_bound(start); before != by_start_.begin()) {
      if (--before; before->first + before->second == start) {
        start = before->first;
        size += remove_gap(before);
      }
    }
    add_gap(start, size);
  }

 private:
  void add_gap(std::uint32_t start, std::uint32_t size) {
    by_start_.emplace(start, size);
    by_size_.emplace(size, start);
  }

  std::uint32_t remove_gap(std::map<std::uint32_t, std::uint32_t>::iterator gap) {
    const std::uint32_t size = gap->second;
    by_size_.erase({size, gap->first});
    by_start_.erase(gap);
    return size;
  }

  std::map<std::uint32_t, std::uint32_t> by_start_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> by_size_;
};

}  // namespace terrella
