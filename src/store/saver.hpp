#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "store/world_store.hpp"

namespace terrella {

/// Writes batches to a store on a thread of its own. One that fails stays in memory, joins those that follow, and is
/// tried again twice a second. Thread-safe.
class Saver {
 public:
  struct Status {
    std::uint64_t saved_batch = 0;  ///< This one and all before it are durable.
    std::uint64_t saves = 0;
    std::uint64_t failures = 0;
    std::string problem;  ///< Why the last attempt failed; empty if it did not.
  };

  explicit Saver(WorldStore& store);

  /// Batches are numbered upward from 1.
  void submit(std::uint64_t number, SaveBatch batch);
  Status status() const;
  /// Waits until a batch is durable or another attempt has failed.
  Status wait_for(std::uint64_t number) const;

 private:
  void run(const std::stop_token& stop);

  WorldStore& store_;
  mutable std::mutex mutex_;
  mutable std::condition_variable_any changed_;
  std::optional<SaveBatch> waiting_;
  std::uint64_t waiting_number_ = 0;
  Status status_;
  std::jthread thread_;
};

}  // namespace terrella
