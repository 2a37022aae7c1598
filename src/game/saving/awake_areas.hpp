#pragma once

#include <absl/container/flat_hash_set.h>

#include <functional>
#include <map>

#include "store/records.hpp"
#include "voxel/lattice.hpp"

namespace terrella {

/// Tracks the areas whose entities are awake: those near any of some viewers.
class AwakeAreas {
 public:
  /// In cells. An area that a player comes this near to is woken; it may sleep once they are a third further away.
  static constexpr double range = 144;

  /// The lattice must outlive it.
  explicit AwakeAreas(const Lattice& lattice) : lattice_(lattice) {}

  using Test = std::function<bool(const ChunkKey&)>;

  /// Adds a viewer or moves one, and returns the areas that it has woken. One that may not wake is asked about again.
  std::vector<ChunkKey> look_from(const std::string& viewer, const Sphere& sphere, const Test& may_wake);
  /// Forgets the areas that fail a test.
  void keep_only(const Test& test);
  /// Forgets the viewers that have not looked since the last call, and the areas that none is near.
  void let_the_rest_sleep();
  bool holds(const ChunkKey& chunk) const { return awake_.contains(chunk.ancestor(area_level)); }

 private:
  struct Viewer {
    Sphere sphere = {.radius = -1};
    std::vector<ChunkKey> kept;
    std::vector<ChunkKey> waiting;  ///< Near, and not yet awake.
    bool has_looked = true;
  };

  const Lattice& lattice_;
  std::map<std::string, Viewer> viewers_;
  absl::flat_hash_set<ChunkKey> awake_;
};

}  // namespace terrella
