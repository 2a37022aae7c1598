#include "server/fleet/groups.hpp"

#include <absl/container/flat_hash_map.h>

#include <numeric>

namespace terrella {

std::vector<std::vector<std::size_t>> group_by_regions(std::span<const std::span<const ChunkKey>> regions) {
  // Union-find, with path halving.
  std::vector<std::size_t> parents(regions.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&parents](std::size_t player) {
    while (parents[player] != player) player = parents[player] = parents[parents[player]];
    return player;
  };
  absl::flat_hash_map<ChunkKey, std::size_t> first_in;
  for (std::size_t player = 0; player < regions.size(); ++player) {
    for (const ChunkKey& region : regions[player]) {
      const std::size_t other = root_of(first_in.try_emplace(region, player).first->second);
      parents[root_of(player)] = other;
    }
  }
  std::vector<std::vector<std::size_t>> groups(regions.size());
  for (std::size_t player = 0; player < regions.size(); ++player) groups[root_of(player)].push_back(player);
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  return groups;
}

}  // namespace terrella
