#include "game/entities/routes.hpp"

#include "sim/attachments.hpp"
#include "sim/walker.hpp"
#include "voxel/terrain/terrain_view.hpp"

namespace terrella {
namespace {

// In metres.
constexpr double widest_small_solid = 3;
// Walkers keep this many times their two radii apart.
constexpr double personal_space = 1.5;

}  // namespace

Routes::Routes(Terrain& terrain, entt::registry& registry, EntityFinder& finder)
    : terrain_(terrain), registry_(registry), finder_(finder), planner_(terrain), crowd_(4) {
  terrain_.add_observer(*this);
}

void Routes::cells_changed(const ChunkKey& key, const CellBox& cells) {
  constexpr std::size_t most_changes = 4096;
  if (key.level > 0) return;
  if (changes_.size() < most_changes) return changes_.push_back(terrain_.lattice().bounds(key, cells));
  changes_.back().radius = HUGE_VAL;
}

// Walkers make way for each other as they go, so only other solids bar a path.
void Routes::notice_solids() {
  std::map<entt::entity, PlacedShape> now;
  for (const auto [entity, shape, pose] : registry_.view<EntityShape, Pose>(entt::exclude<Walker>).each()) {
    if (shape.is_solid && !registry_.all_of<Walker>(root_of(registry_, entity)))
      now.try_emplace(entity, shape, axes_of(registry_, entity));
  }
  const std::size_t changes_before = changes_.size();
  for (const auto& [one, other] : {std::pair(&now, &solids_), std::pair(&solids_, &now)}) {
    for (const auto& [entity, solid] : *one) {
      const auto found = other->find(entity);
      if (found == other->end() || found->second.axes.origin != solid.axes.origin ||
          found->second.axes.forward != solid.axes.forward || found->second.size != solid.size)
        changes_.push_back(solid.bounds());
    }
  }
  if (changes_.size() == changes_before) return;
  solids_ = std::move(now);
  small_solids_.clear();
  large_solids_.clear();
  for (const auto& [entity, solid] : solids_)
    solid.bounds().radius > widest_small_solid ? large_solids_.push_back(&solid)
                                               : small_solids_.add(solid.axes.origin, &solid);
}

bool Routes::is_blocked(const Vec3& from, const Vec3& to) const {
  const Vec3 knee = up_at(to) * 0.7;
  bool is_held = false;
  const auto try_one = [&](const PlacedShape* solid) {
    is_held = is_held || ((solid->holds(to + knee, 0.25) || solid->holds((from + to) / 2.0 + knee, 0.25)) &&
                          !solid->holds(from + knee));
  };
  small_solids_.for_each_near({to, widest_small_solid + 1}, try_one);
  std::ranges::for_each(large_solids_, try_one);
  return is_held;
}

std::optional<PathGoal> Routes::goal_of(Route& route) const {
  if (const auto* pose = registry_.valid(route.target) ? registry_.try_get<Pose>(route.target) : nullptr)
    route.place = pose->position;
  if (route.place) {
    if (!(glm::length(*route.place) < 1e9 && route.within >= 0)) return std::nullopt;
    return PathGoal{*route.place, std::nullopt, route.within};
  }
  if (route.target != entt::null || terrain_.lattice().columns() == nullptr) return std::nullopt;
  return PathGoal{planner_.map().position({route.goal}), route.goal};
}

std::optional<RouteFollower::Traveller> Routes::traveller(entt::entity entity) {
  const auto [pose, walker, dweller] = registry_.try_get<Pose, Walker, CellDweller>(entity);
  if (dweller != nullptr && terrain_.lattice().columns() != nullptr) {
    const Vec3 floor = planner_.map().position({dweller->cell()});
    return RouteFollower::Traveller{{floor, {}}, dweller, 0};
  }
  if (pose == nullptr || walker == nullptr) return std::nullopt;
  return RouteFollower::Traveller{*pose, nullptr, Walker::height * size_of(*walker)};
}

Input Routes::steer_dweller(entt::entity entity, const Route& route, RouteFollower& follower) {
  const auto& dweller = registry_.get<CellDweller>(entity);
  const std::optional<Footing> next = follower.next();
  if (!next || dweller.busy > 1 || dweller.falling > 0) return {};
  const WalkingMap& map = planner_.map();
  Footing chosen = *next;
  if (route.keeps_apart && taken_cells_.contains(chosen.key())) {
    // It steps round whoever is in the way, if that takes it nearer.
    const Footing here = {dweller.cell()};
    const Vec3 goal = route.place.value_or(map.position(*next));
    double nearest = glm::distance(map.position(here), goal);
    step_on_view(
        terrain_,
        [&](TerrainView& view) {
          for (const Column column : map.grid().neighbours(here.cell.column)) {
            const std::optional<Footing> aside = map.step(view, here, {}, column, {}, {0, 1});
            if (!aside || taken_cells_.contains(aside->key()) || glm::distance(map.position(*aside), goal) >= nearest)
              continue;
            chosen = *aside;
            nearest = glm::distance(map.position(chosen), goal);
          }
        },
        chosen, nearest);
    if (chosen.cell == next->cell) return {};
  }
  const Input input = input_towards(map.grid(), dweller, chosen.cell.column);
  if (input.forward > 0) taken_cells_.insert(chosen.key());
  return input;
}

Vec3 Routes::separation_for(entt::entity entity, const Pose& pose, double radius) const {
  Vec3 push(0);
  crowd_.for_each_near({pose.position, personal_space * (radius + widest_member_)}, [&](const Member& other) {
    const double room = personal_space * (radius + other.radius);
    const Vec3 offset = pose.position - other.feet;
    if (other.entity == entity || glm::dot(offset, offset) >= room * room) return;
    const Vec3 level = flatten(offset, pose.up());
    const double distance = glm::length(level);
    // Two on one spot part in directions of their own.
    const Vec3 away =
        distance > 1e-3 ? level / distance : LocalFrame::at(pose.position).bearing(137.5 * entt::to_entity(entity));
    push += away * (4 * (1 - distance / room));
  });
  return push;
}

void Routes::tick() {
  for (const entt::entity entity : registry_.view<RouteFollower>(entt::exclude<Route>)) {
    registry_.remove<RouteFollower>(entity);
    registry_.emplace_or_replace<Input>(entity);
  }
  const auto routes = registry_.view<Route>();
  if (!routes.empty() && (finder_.has_shapes() || !solids_.empty())) notice_solids();
  for (const Sphere& change : changes_) planner_.touch(change);
  crowd_.clear();
  taken_cells_.clear();
  widest_member_ = 0;
  for (const auto [entity, route] : routes.each()) {
    const std::optional<RouteFollower::Traveller> where = traveller(entity);
    const std::optional<PathGoal> goal = where ? goal_of(route) : std::nullopt;
    if (!where || !goal) {
      route.status = Route::Status::no_path;
      if (registry_.remove<RouteFollower>(entity) > 0) registry_.emplace_or_replace<Input>(entity);
      continue;
    }
    registry_.get_or_emplace<RouteFollower>(entity).plan(planner_, *where, *goal, route.limits, changes_);
    const double radius = where->height * Walker::radius / Walker::height;
    widest_member_ = std::max(widest_member_, radius);
    if (where->dweller != nullptr) taken_cells_.insert(Footing{where->dweller->cell()}.key());
    if (where->dweller == nullptr) crowd_.add(where->pose.position, {entity, where->pose.position, radius});
  }
  changes_.clear();
  planner_.advance(solids_.empty() ? PathPlanner::Obstruction()
                                   : [this](const Vec3& from, const Vec3& to) { return is_blocked(from, to); });

  for (const auto [entity, route, follower] : registry_.view<Route, RouteFollower>().each()) {
    const std::optional<RouteFollower::Traveller> where = traveller(entity);
    if (!where) continue;
    follower.update(planner_.map(), *where, route);
    auto& input = registry_.get_or_emplace<Input>(entity);
    if (where->dweller != nullptr) {
      input = steer_dweller(entity, route, follower);
      continue;
    }
    const Vec3 heading = follower.heading(planner_.map(), where->pose.position);
    const Vec3 push = route.keeps_apart
                          ? separation_for(entity, where->pose, where->height * Walker::radius / Walker::height)
                          : Vec3(0);
    const Vec3 moving = heading + push;
    const Vec3 facing =
        heading != Vec3(0) || !route.place ? heading : flatten(*route.place - where->pose.position, where->pose.up());
    steer_walker(where->pose, facing,
                 glm::length(moving) > 0.15 ? moving / std::max(glm::length(moving), 1.0) : Vec3(0), input);
    input.jump = (follower.is_stuck() && push == Vec3(0)) || registry_.get<Walker>(entity).swimming;
    if (push != Vec3(0)) follower.be_patient();
  }
}

}  // namespace terrella
