#pragma once

#include <atomic>
#include <utility>

namespace terrella {

/// Tells a cache that an entry has been read. Setting it changes nothing that a reader can see, so any number of them
/// may do so at once.
class UseMark {
 public:
  void set() const { std::atomic_ref(is_set_).store(true, std::memory_order_relaxed); }
  /// Whether it has been set since the last call. Nothing else may be using it meanwhile.
  bool take() { return std::exchange(is_set_, false); }

 private:
  mutable bool is_set_ = false;
};

}  // namespace terrella
