#include "sim/dweller/path_search.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <queue>

namespace terrella {
namespace {

// Where a dweller comes to rest, unless that is more than `drop` cells down.
std::optional<HexCell> landing(CellSource& cells, HexCell cell, int drop) {
  for (; HexLattice::material(cells, cell.column, cell.layer - 1) == Material::air; --cell.layer) {
    if (--drop < 0) return std::nullopt;
  }
  return cell;
}

}  // namespace

std::optional<std::vector<HexCell>> search_path(const HexLattice& lattice, CellSource& cells, const HexCell& from,
                                                const HexCell& to, const PathLimits& limits) {
  struct Visit {
    HexCell cell;
    int steps;
    std::size_t previous;
  };
  const std::optional<HexCell> start = landing(cells, from, lattice.layer_count());
  if (!start) return std::nullopt;
  const GeodesicGrid& grid = lattice.grid();
  const Vec3 target = grid.centre(to.column);
  // No step is longer than 1.2 times the mean, so this never overestimates.
  const auto steps_left = [&](const HexCell& cell) {
    return std::max<double>(glm::distance(grid.centre(cell.column), target) / (1.2 * grid.spacing()),
                            to.layer - cell.layer);
  };

  std::vector<Visit> visits;
  absl::flat_hash_map<std::array<int, 4>, int> fewest_steps;
  std::priority_queue<std::pair<double, std::size_t>> open;
  const auto reach = [&](const HexCell& cell, int steps, std::size_t previous) {
    const auto [best, added] =
        fewest_steps.try_emplace({cell.column.patch(), cell.column.x(), cell.column.y(), cell.layer}, steps);
    if (!added && best->second <= steps) return;
    best->second = steps;
    open.emplace(-(steps + steps_left(cell)), visits.size());
    visits.push_back({cell, steps, previous});
  };
  reach(*start, 0, 0);
  for (int looked = 0; !open.empty() && looked < limits.cells; ++looked) {
    const std::size_t index = open.top().second;
    open.pop();
    const Visit here = visits[index];
    if (here.cell == to) {
      std::vector<HexCell> path;
      for (std::size_t i = index; i != 0; i = visits[i].previous) path.push_back(visits[i].cell);
      std::ranges::reverse(path);
      return path;
    }
    for (const Column next : grid.neighbours(here.cell.column)) {
      const std::optional<int> layer = entry_layer(cells, next, here.cell.layer);
      if (const auto rest = layer ? landing(cells, {next, *layer}, limits.drop) : std::nullopt)
        reach(*rest, here.steps + 1, index);
    }
  }
  return std::nullopt;
}

Input RouteFollower::steer(const HexLattice& lattice, CellSource& cells, std::uint64_t revision,
                           const CellDweller& dweller, Route& route) {
  rest_ticks_ = std::max(rest_ticks_ - 1, 0);
  if (dweller.busy > 1 || !is_supported(cells, dweller)) return {};
  if (!rest_.empty() && rest_.back() == dweller.cell()) {
    here_ = dweller.cell();
    rest_.pop_back();
  }
  if (goal_ != route.goal || revision_ != revision || here_ != dweller.cell()) {
    // A search that fails is the dearest kind, so under constant digging it is tried only twice a second.
    if (rest_ticks_ > 0 && goal_ == route.goal) return {};
    goal_ = route.goal;
    revision_ = revision;
    here_ = dweller.cell();
    const std::optional<std::vector<HexCell>> path = search_path(lattice, cells, here_, route.goal, route.limits);
    has_path_ = path.has_value();
    rest_ = path.value_or(std::vector<HexCell>());
    std::ranges::reverse(rest_);
    rest_ticks_ = has_path_ ? 0 : ticks_per_second / 2;
  }
  route.status = !has_path_ ? Route::Status::no_path : rest_.empty() ? Route::Status::arrived : Route::Status::walking;
  if (rest_.empty()) return {};
  const Around<Column> around = lattice.grid().neighbours(dweller.heading.column);
  const int side = int(std::ranges::find(around, rest_.back().column) - around.begin());
  const int left_turns = (side - dweller.heading.side + around.size()) % around.size();
  return left_turns == 0 ? Input{.forward = 1} : Input{.right = 2 * left_turns <= around.size() ? -1.0 : 1.0};
}

}  // namespace terrella
