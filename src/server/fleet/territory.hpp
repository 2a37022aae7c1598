#pragma once

#include "game/simulation_state.hpp"

namespace terrella {

/// Keeps the land that a server may change within its leases. A region is given to the world only once it is leased,
/// and its lease is kept until all that was changed in it is saved.
class Territory {
 public:
  using Claims = std::map<ChunkKey, int>;

  /// It starts with none. The state must outlive it.
  explicit Territory(SimulationState& state);

  bool holds(const ChunkKey& region) const { return held_.contains(region); }
  std::size_t size() const { return held_.size(); }

  /// Adds those that are claimed. False if one that it must keep is not among them.
  bool take_leases(const std::set<ChunkKey>& leases, const Claims& claims);
  /// The regions that are no longer claimed, but for those that a player has only just left and nobody else wants.
  std::vector<ChunkKey> unwanted(const Claims& claims, const std::function<bool(const ChunkKey&)>& is_wanted_elsewhere);
  /// `batch` has the last of their changes.
  void give_up(std::span<const ChunkKey> regions, std::uint64_t batch);
  /// Those whose leases it needs, now that a batch is durable.
  std::set<ChunkKey> kept(std::uint64_t saved_batch);
  bool is_releasing() const { return !releasing_.empty(); }

 private:
  void tell_the_world();

  SimulationState& state_;
  std::map<ChunkKey, Stopwatch> held_;  ///< With the time since each was claimed.
  std::map<ChunkKey, std::uint64_t> releasing_;
};

}  // namespace terrella
