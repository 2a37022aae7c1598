#include "server/fleet/territory.hpp"

#include "game/authority.hpp"

namespace terrella {

Territory::Territory(SimulationState& state) : state_(state) {
  if (state.world_state().is_shared()) tell_the_world();
}

void Territory::tell_the_world() {
  Regions regions;
  for (const auto& [region, idle] : held_) regions.insert(region);
  state_.world_state().set_territory(std::move(regions));
  if (EntityKeeper* keeper = state_.authority().saved().keeper()) keeper->follow_territory();
}

bool Territory::take_leases(const std::set<ChunkKey>& leases, const Claims& claims) {
  const auto is_leased = [&leases](const auto& entry) { return leases.contains(entry.first); };
  if (!std::ranges::all_of(held_, is_leased) || !std::ranges::all_of(releasing_, is_leased)) return false;
  const std::size_t before = held_.size();
  for (const ChunkKey& region : leases) {
    if (claims.contains(region) && !releasing_.contains(region)) held_.try_emplace(region);
  }
  if (held_.size() > before) tell_the_world();
  return true;
}

std::vector<ChunkKey> Territory::unwanted(const Claims& claims,
                                          const std::function<bool(const ChunkKey&)>& is_wanted_elsewhere) {
  constexpr double lingering_seconds = 2;
  std::vector<ChunkKey> regions;
  for (auto& [region, idle] : held_) {
    if (claims.contains(region)) {
      idle = {};
    } else if (idle.seconds() > lingering_seconds || is_wanted_elsewhere(region)) {
      regions.push_back(region);
    }
  }
  return regions;
}

void Territory::give_up(std::span<const ChunkKey> regions, std::uint64_t batch) {
  for (const ChunkKey& region : regions) {
    held_.erase(region);
    releasing_[region] = batch;
  }
  if (!regions.empty()) tell_the_world();
}

std::set<ChunkKey> Territory::kept(std::uint64_t saved_batch) {
  if (std::erase_if(releasing_, [saved_batch](const auto& entry) { return entry.second <= saved_batch; }) > 0)
    state_.world_state().autosave().forget_saved();
  std::set<ChunkKey> regions;
  for (const auto& [region, idle] : held_) regions.insert(region);
  for (const auto& [region, batch] : releasing_) regions.insert(region);
  return regions;
}

}  // namespace terrella
