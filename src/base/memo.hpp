#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <mutex>

namespace terrella {

/// Remembers the results of a pure function, for any thread. It holds those used most lately: from `least` to twice as
/// many.
template <typename Key, typename Value>
class Memo {
 public:
  explicit Memo(std::size_t least) : least_(least) {}

  /// `make` returns a shared pointer. Two threads may each call it for one key.
  template <typename Make>
  std::shared_ptr<const Value> get(const Key& key, Make&& make) const {
    std::unique_lock lock(mutex_);
    if (const auto found = young_.find(key); found != young_.end()) return found->second;
    std::shared_ptr<const Value> value;
    if (const auto found = old_.find(key); found != old_.end()) {
      value = found->second;
    } else {
      lock.unlock();
      value = make();
      lock.lock();
    }
    if (young_.size() >= least_) old_ = std::exchange(young_, {});
    young_.emplace(key, value);
    return value;
  }

 private:
  using Map = absl::flat_hash_map<Key, std::shared_ptr<const Value>>;

  std::size_t least_;
  mutable std::mutex mutex_;
  mutable Map young_;
  mutable Map old_;
};

}  // namespace terrella
