#pragma once

#include <absl/container/flat_hash_map.h>

#include "base/job_pool.hpp"
#include "base/mailbox.hpp"
#include "voxel/chunk.hpp"

namespace terrella {

/// Has workers make one thing for each of some chunks. Used from one thread; the jobs may outlive it.
template <typename Product>
class ChunkOrders {
 public:
  explicit ChunkOrders(JobPool& jobs) : jobs_(jobs) {}

  std::size_t size() const { return open_.size(); }
  bool contains(const ChunkKey& key) const { return open_.contains(key); }

  /// `make(key)` runs on any thread.
  template <typename Make>
  void place(const ChunkKey& key, double rank, Make make) {
    const std::weak_ptr ticket = open_[key] = std::make_shared<const ChunkKey>(key);
    jobs_.submit(rank, [ticket, mailbox = made_, make = std::move(make)] {
      if (const auto wanted = ticket.lock()) mailbox->post({*wanted, make(*wanted)});
    });
  }

  /// Its job is skipped, if it has not started.
  void cancel(const ChunkKey& key) { open_.erase(key); }

  /// Calls `take(key, product)` for each that is done and still wanted.
  template <typename Take>
  void collect(Take&& take) {
    while (std::optional<Made> made = made_->take()) {
      if (open_.erase(made->first) != 0) take(made->first, std::move(made->second));
    }
  }

 private:
  using Made = std::pair<ChunkKey, Product>;

  JobPool& jobs_;
  std::shared_ptr<Mailbox<Made>> made_ = std::make_shared<Mailbox<Made>>();
  absl::flat_hash_map<ChunkKey, std::shared_ptr<const ChunkKey>> open_;
};

}  // namespace terrella
