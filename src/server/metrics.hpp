#pragma once

#include <memory>

#include "net/transport/address.hpp"

namespace terrella {

/// Serves `/metrics`, for Prometheus, and `/health`, over HTTP, on threads of its own.
class Metrics {
 public:
  /// After one tick. What is counted is the total so far.
  struct Sample {
    double tick_seconds = 0;
    std::size_t players = 0;
    std::uint64_t edits = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t saves = 0;
    std::uint64_t failed_saves = 0;
    std::size_t servers = 1;
    std::size_t leases = 0;
    std::uint64_t handed_in = 0;
    std::uint64_t handed_out = 0;
    const char* trouble = nullptr;  ///< A literal that says why it should be sent no players, if so.
  };

  /// Throws an Error if it cannot listen.
  explicit Metrics(const Endpoint& endpoint);
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  std::uint16_t port() const;
  void record(const Sample& sample);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace terrella
