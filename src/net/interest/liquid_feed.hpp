#pragma once

#include "base/rate_limit.hpp"
#include "net/protocol.hpp"
#include "world/world_state.hpp"

namespace terrella {

/// Decides what one client is told of the liquids. It holds a copy of all that it could see, so a lake shows from afar.
/// What is near is brought up to date five times a second, and what is far less often.
class LiquidFeed {
 public:
  static constexpr double most_bytes_per_second = 42'000;

  /// The world must outlive it.
  LiquidFeed(WorldState& world, double bytes_per_second);

  /// `now` is in seconds.
  std::optional<LiquidUpdate> take_update(const Vec3& eye, double now);

 private:
  struct Held {
    Vec3 centre{};
    std::uint64_t hash = 0;
    double sent_at = -1e3;
  };
  struct Copy {
    std::map<ChunkKey, Held> pieces;
    std::optional<std::uint64_t> changes;  ///< As LiquidStore::areas has it, if the client has all of that.
  };
  struct Due {
    double lateness;
    ChunkKey key;
    Held* held;
  };

  /// Lists what differs in the areas that are in range, and takes back the rest.
  std::vector<Due> compare(const Vec3& eye, double now, LiquidUpdate::Pieces& gone);

  WorldState& world_;
  RateLimit budget_;
  NatureRecord nature_;
  std::map<ChunkKey, Copy> copies_;  ///< By area.
  double looked_at_ = -1;
  double packing_ = 0.3;  ///< The share of their size that pieces have lately taken.
  /// The store's hash and the eye, when the client last had everything.
  std::optional<std::pair<std::uint64_t, Vec3>> whole_at_;
};

/// For a mirror. False if the server is at fault.
bool receive(WorldState& world, const LiquidUpdate& update);

}  // namespace terrella
