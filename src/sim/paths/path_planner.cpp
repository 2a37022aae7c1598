#include "sim/paths/path_planner.hpp"

#include "voxel/terrain/terrain_view.hpp"

namespace terrella {
namespace {

void give(PathOrder& order, std::vector<Footing> path) {
  order.path = std::move(path);
  ++order.revision;
}

void answer(PathOrder& order, std::vector<Footing> path, bool arrives, std::shared_ptr<PathFinding> finding) {
  give(order, std::move(path));
  order.is_answered = true;
  order.arrives = arrives;
  order.finding = std::move(finding);
}

std::shared_ptr<PathFinding> blank_finding(const PathGoal& goal, const Gait& gait, int limit, const Footing& start) {
  return std::make_shared<PathFinding>(PathFinding{goal, gait, limit, start, {}});
}

}  // namespace

bool touches_path(const WalkingMap& map, const Sphere& sphere, std::span<const Footing> path, const Gait& gait) {
  const double margin = gait.height + 1.5 * map.cell_size();
  for (std::size_t i = 0; i < path.size(); ++i) {
    const double away = sphere.distance_to(map.position(path[i])) - margin;
    // A drop is one step, however long.
    const double fall = i > 0 ? map.height(path[i - 1]) - map.height(path[i]) : 0;
    if (away <= std::max(fall, 0.0)) return true;
  }
  return false;
}

void PathPlanner::touch(const Sphere& sphere) {
  const Sphere grown = {sphere.centre, sphere.radius + 4 * map_.cell_size()};
  for (const std::weak_ptr<PathFinding>& entry : findings_) {
    const std::shared_ptr<PathFinding> finding = entry.lock();
    if (!finding || finding->is_touched || !finding->extent.touches(grown)) continue;
    finding->is_touched = !finding->arrives || touches_path(map_, sphere, finding->path, finding->gait);
  }
  if (latest_ && latest_->is_touched) latest_.reset();
  if (under_way_ && under_way_->search.extent().touches(grown)) under_way_->finding->is_touched = true;
}

std::optional<Footing> PathPlanner::start_of(const PathOrder& order) {
  std::optional<Footing> start;
  step_on_view(terrain_, [&](TerrainView& view) {
    start = order.dwelling ? map_.landing(view, *order.dwelling, INT_MAX) : map_.footing_under(view, order.feet);
  });
  return start;
}

// A failure serves until it has been checked again, and a trail until it is touched.
std::shared_ptr<PathFinding> PathPlanner::finding_for(const PathOrder& order, const Footing& start) {
  const PathGoal& goal = order.goal;
  for (const std::weak_ptr<PathFinding>& entry : findings_) {
    std::shared_ptr<PathFinding> found = entry.lock();
    if (!found || found->is_outdated || found->gait != order.gait ||
        found->goal.cell.has_value() != goal.cell.has_value())
      continue;
    const double moved = glm::distance(found->goal.point, goal.point) / map_.cell_size();
    if (found->arrives) {
      if (!found->is_touched && !goal.cell && moved < 1 && found->goal.within <= goal.within) return found;
      continue;
    }
    const bool was_reached = goal.cell ? std::ranges::binary_search(found->reached, Footing{*goal.cell}.key())
                                       : moved > 0.5 && glm::distance(map_.position(found->path.back()), goal.point) <
                                                            goal.within + moved * map_.cell_size() + 1;
    if (moved <= 3 && !was_reached && found->limit >= order.limit && found->goal.within >= goal.within &&
        std::ranges::binary_search(found->reached, start.key()))
      return found;
  }
  return nullptr;
}

std::shared_ptr<PathFinding> PathPlanner::record(std::shared_ptr<PathFinding> finding, const PathSearch& search) {
  finding->path = search.path();
  finding->arrives = search.arrives();
  finding->extent = search.extent();
  if (!finding->arrives) finding->reached = search.reached();
  for (std::size_t i = 0; finding->arrives && i < finding->path.size(); ++i) finding->trail[finding->path[i].key()] = i;
  findings_.emplace_back(finding);
  return finding;
}

int PathPlanner::search_shortly(PathOrder& order, const Footing& start, const Obstruction& is_blocked) {
  const std::shared_ptr<PathFinding> known = finding_for(order, start);
  const bool is_hopeless = known && !known->arrives;
  PathGoal goal = order.goal;
  PathSearch::Surroundings surroundings = {is_blocked};
  if (is_hopeless) {
    // Anywhere as near as the nearest will do, so that a crowd gathers all round.
    const Vec3 nearest = map_.position(known->path.back());
    const Vec3 up = up_at(nearest);
    goal = {goal.point - up * glm::dot(goal.point - nearest, up), std::nullopt,
            glm::length(flatten(goal.point - nearest, up)) + map_.cell_size() / 2};
  } else if (known) {
    surroundings.is_on_trail = [&known](std::uint64_t key) { return known->trail.contains(key); };
  }
  PathSearch search(map_, start, goal, order.gait, order.limit);
  const int work = search.advance(terrain_, short_search, surroundings);
  std::vector<Footing> path = search.path();
  if (is_hopeless) {
    answer(order, std::move(path), false, known);
  } else if (search.arrives()) {
    if (const std::uint64_t last = path.back().key(); known && known->trail.contains(last))
      path.insert(path.end(), known->path.begin() + std::ptrdiff_t(known->trail.at(last)) + 1, known->path.end());
    answer(order, std::move(path), true, known);
  } else if (search.is_done()) {
    answer(order, std::move(path), false, record(blank_finding(order.goal, order.gait, order.limit, start), search));
  } else {
    give(order, std::move(path));
  }
  return work;
}

int PathPlanner::begin_long_search(const Obstruction& is_blocked) {
  const auto begin = [this](const PathGoal& goal, const Gait& gait, int limit, const Footing& start) {
    under_way_ = std::make_unique<LongSearch>(
        LongSearch{{}, {}, blank_finding(goal, gait, limit, start), {map_, start, goal, gait, limit}});
  };
  for (auto entry = findings_.begin(); entry != findings_.end() && rest_ticks_ == 0; ++entry) {
    const std::shared_ptr<PathFinding> failure = entry->lock();
    if (!failure || failure->arrives || !failure->is_touched || failure->is_outdated) continue;
    const std::optional<Footing> start = start_of({.feet = map_.position(failure->start)});
    failure->is_outdated = !start;
    if (start) begin(failure->goal, failure->gait, failure->limit, *start);
    if (start) under_way_->renewing = failure;
    return 1;
  }
  if (long_.empty()) return 0;
  const std::shared_ptr<PathOrder> order = long_.front().lock();
  long_.pop_front();
  if (!order) return 1;
  const std::optional<Footing> start = start_of(*order);
  if (!start) answer(*order, {}, false, nullptr);
  const int work = start && finding_for(*order, *start) ? search_shortly(*order, *start, is_blocked) : 1;
  if (order->is_answered || !start) return work;
  give(*order, {});
  begin(order->goal, order->gait, order->limit, *start);
  under_way_->order = order;
  return work;
}

void PathPlanner::finish(const LongSearch& done) {
  const std::shared_ptr<PathFinding> finding = record(done.finding, done.search);
  if (const std::shared_ptr<PathOrder> order = done.order.lock())
    answer(*order, finding->path, finding->arrives, finding);
  const std::shared_ptr<PathFinding> earlier = done.renewing.lock();
  if (!earlier) return;
  // A search that fails is the dearest kind. Under constant digging, the next waits for the orders that this one held
  // up.
  rest_ticks_ = ticks_per_second / 2 + int(std::min<std::size_t>(long_.size(), 300));
  // Those who rest on a failure that still holds, with the same footings, need not hear of it.
  if (finding->arrives || finding->path.back().key() != earlier->path.back().key() ||
      finding->reached.size() < earlier->reached.size() * 9 / 10) {
    earlier->is_outdated = true;
  } else {
    *earlier = std::move(*finding);
  }
  latest_ = earlier->is_outdated ? finding : nullptr;
}

void PathPlanner::advance(const Obstruction& is_blocked) {
  rest_ticks_ = std::max(rest_ticks_ - 1, 0);
  std::erase_if(findings_, [](const auto& entry) { return entry.expired(); });
  const int budget = terrain_.lattice().has_partial_cells() ? work_per_tick / 2 : work_per_tick;
  int left = budget - debt_;
  const int kept_for_long = under_way_ || !long_.empty() ? budget / 2 : 0;
  for (; left > kept_for_long && !short_.empty(); short_.pop_front()) {
    const std::shared_ptr<PathOrder> order = short_.front().lock();
    if (!order) continue;
    const std::optional<Footing> start = start_of(*order);
    if (!start) answer(*order, {}, false, nullptr);
    left -= 4 + (start ? search_shortly(*order, *start, is_blocked) : 0);
    if (!order->is_answered) long_.emplace_back(order);
  }
  while (left > 0) {
    if (under_way_ && under_way_->order.expired() && under_way_->renewing.expired()) under_way_.reset();
    const int work =
        under_way_ ? under_way_->search.advance(terrain_, left, {is_blocked}) : begin_long_search(is_blocked);
    left -= work;
    if (under_way_ && under_way_->search.is_done()) finish(*std::exchange(under_way_, nullptr));
    if (work == 0) break;
  }
  debt_ = std::max(-left, 0);
}

}  // namespace terrella
