#include "sim/paths/path_search.hpp"

#include <algorithm>

#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

bool PathGoal::is_reached_at(const Vec3& feet) const {
  constexpr double jump = 1.5;
  const Vec3 up = up_at(feet);
  return glm::length(flatten(point - feet, up)) <= within &&
         std::abs(glm::dot(point - feet, up)) <= std::max(within, jump);
}

PathSearch::PathSearch(const WalkingMap& map, const Footing& start, const PathGoal& goal, const Gait& gait, int limit)
    : map_(map),
      goal_(goal),
      goal_up_(goal.cell ? map.grid().centre(goal.cell->column) : up_at(goal.point)),
      gait_(gait),
      limit_(limit),
      extent_{map.position(start), 0} {
  // Every point is this near to some column.
  goal_.within = std::max(goal.within, 0.7 * map.cell_size());
  reach(start, map.grid().centre(start.cell.column), 0, 0);
}

void PathSearch::reach(const Footing& footing, const Vec3& up, int steps, std::size_t previous) {
  const auto [best, is_new] = fewest_steps_.try_emplace(footing.key(), steps);
  if (!is_new && (best->second <= steps || !goal_.cell)) return;
  best->second = steps;
  // No step is longer than 1.2 times the mean, so for a cell this never overestimates. For a place it does, which finds
  // a slightly longer path for a fraction of the work.
  const double across = glm::distance(up, goal_up_) / map_.grid().spacing();
  const double left = goal_.cell ? std::max<double>(across / 1.2, goal_.cell->layer - footing.cell.layer)
                                 : 1.5 * glm::distance(up * map_.height(footing), goal_.point) / map_.cell_size();
  open_.emplace(-(steps + left), visits_.size());
  visits_.push_back({footing, up, steps, previous});
}

int PathSearch::expand(Terrain& terrain, std::size_t index, const Surroundings& surroundings) {
  const Visit here = visits_[index];
  const Vec3 position = here.up * map_.height(here.footing);
  absl::InlinedVector<std::pair<Footing, Vec3>, 6> steps;
  step_on_view(terrain, [&](TerrainView& view) {
    steps.clear();
    for (const Column next : map_.grid().neighbours(here.footing.cell.column)) {
      // On level ground, most neighbours have been reached already.
      const auto known = fewest_steps_.find(Footing{{next, here.footing.cell.layer}}.key());
      if (known != fewest_steps_.end() && (known->second <= here.steps + 1 || !goal_.cell)) continue;
      const Vec3 up = map_.grid().centre(next);
      if (const auto footing = map_.step(view, here.footing, here.up, next, up, gait_))
        steps.emplace_back(*footing, up);
    }
  });
  for (const auto& [footing, up] : steps) {
    if (!surroundings.is_blocked || !surroundings.is_blocked(position, up * map_.height(footing)))
      reach(footing, up, here.steps + 1, index);
  }

  constexpr std::size_t tracts_at_hand = 12;
  constexpr int work_of_a_tract = 60;
  const Int3 tract = glm::floor(position / (chunk_size * map_.cell_size()));
  const bool is_new = tracts_.insert({tract.x, tract.y, tract.z}).second;
  return 1 + (is_new && tracts_.size() > tracts_at_hand ? work_of_a_tract : 0);
}

int PathSearch::advance(Terrain& terrain, int work, const Surroundings& surroundings) {
  int done = 0;
  while (done < work && !is_done()) {
    const std::size_t index = open_.top().second;
    open_.pop();
    ++looked_;
    const Footing footing = visits_[index].footing;
    const Vec3 position = visits_[index].up * map_.height(footing);
    extent_.radius = std::max(extent_.radius, glm::distance(extent_.centre, position));
    arrives_ = (goal_.cell ? footing.cell == *goal_.cell : goal_.is_reached_at(position)) ||
               (surroundings.is_on_trail && surroundings.is_on_trail(footing.key()));
    if (const double distance = glm::distance(position, goal_.point); arrives_ || distance < best_distance_)
      std::tie(best_, best_distance_) = std::pair(index, distance);
    done += arrives_ ? 1 : expand(terrain, index, surroundings);
  }
  return done;
}

std::vector<Footing> PathSearch::path() const {
  std::vector<Footing> footings = {visits_[best_].footing};
  for (std::size_t i = best_; i != 0;) footings.push_back(visits_[i = visits_[i].previous].footing);
  std::ranges::reverse(footings);
  return footings;
}

std::vector<std::uint64_t> PathSearch::reached() const {
  std::vector<std::uint64_t> keys;
  keys.reserve(fewest_steps_.size());
  for (const auto& [key, steps] : fewest_steps_) keys.push_back(key);
  std::ranges::sort(keys);
  return keys;
}

std::optional<std::vector<HexCell>> search_path(const HexLattice& lattice, Terrain& terrain, const HexCell& from,
                                                const HexCell& to, const PathLimits& limits) {
  const WalkingMap map(lattice);
  const std::optional<Footing> start = map.landing(terrain, from, lattice.layer_count());
  if (!start) return std::nullopt;
  PathSearch search(map, *start, {map.position({to}), to}, {0, limits.drop}, limits.cells);
  search.finish(terrain);
  if (!search.arrives()) return std::nullopt;
  std::vector<HexCell> cells;
  for (const Footing& footing : search.path()) cells.push_back(footing.cell);
  cells.erase(cells.begin());
  return cells;
}

}  // namespace terrella
