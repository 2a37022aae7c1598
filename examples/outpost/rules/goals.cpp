// Works out what each player should do next, and where.

#include <terrella/world/liquids.hpp>

#include "rules/rules.hpp"

namespace outpost {
namespace {

using Deed = Goal::Deed;

bool is_dry(tl::World& world, const Vec3& place) {
  return tl::WorldLiquids(world).at(place).kind == tl::LiquidKind::none;
}

// The nearest cell of an item at the nearest lode that still has one in the open.
std::optional<Vec3> find_ore(Simulation& simulation, Item item, const Vec3& from) {
  tl::World& world = simulation.world();
  const tl::WorldCells cells(world);
  const auto is_air = [&](const tl::CellAddress& cell) {
    return cells.material(cell) == tl::Material::air && is_dry(world, cells.centre(cell));
  };
  const std::vector<Vec3> lodes = lodes_near(world, item, from, 500);
  for (const Vec3& lode : lodes) {
    const auto ground = world.ground_at(lode);
    if (!ground || !is_dry(world, ground->position + ground->normal * 0.2)) continue;
    std::optional<Vec3> best;
    for (const tl::CellContent& cell : cells.read({ground->position, {7, 7, 12}})) {
      const bool is_built = cell.material == tl::Material::planks || cell.material == tl::Material::brick;
      if (is_built || parts_of(simulation).item_from(cell.material) != item) continue;
      const bool is_nearer = !best || glm::distance(cell.centre, from) < glm::distance(*best, from);
      if (is_nearer && std::ranges::any_of(cells.neighbours(cell.address), is_air)) best = cell.centre;
    }
    if (best) return best;
  }
  return std::nullopt;
}

std::optional<Vec3> find_crawler(Simulation& simulation, const Vec3& from) {
  for (const entt::entity entity : simulation.entities_within(from, 60)) {
    const auto* crawler = simulation.registry().try_get<Crawler>(entity);
    if (crawler != nullptr && crawler->died_at == 0) return place_of(simulation, entity);
  }
  // They nest in ruins.
  for (const Vec3& ruin : lodes_near(simulation.world(), Item::crystal, from, 500)) {
    const auto ground = simulation.world().ground_at(ruin);
    if (ground && is_dry(simulation.world(), ground->position + ground->normal * 0.2)) return ground->position;
  }
  return std::nullopt;
}

// The first step towards having a thing.
Goal goal_to_make(const Mission& mission, const Bag& bag, Item thing) {
  if (is_device(thing) && bag.count(thing) > 0) return {Deed::place, thing};
  for (const auto& [part, count] : mission.cost_of(thing)) {
    if (bag.count(part) < count)
      return {part == Item::shell ? Deed::hunt : Deed::mine, part, thing, bag.count(part), count};
  }
  return {Deed::craft, thing};
}

Goal next_goal(const Mission& mission, const Bag& bag) {
  using enum Item;
  if (mission.rescued_at > 0) return {};
  if (mission.beacon)
    return {.deed = Deed::defend, .have = int(100 * mission.charge), .need = 100, .place = mission.beacon};
  const Bag placed = {mission.placed};
  if (bag.count(beacon) > 0) return {Deed::place, beacon};
  if (tool_level(bag) < 1) return goal_to_make(mission, bag, flint_pick);
  if (const int left = mission.scaled(20) - placed.count(stone); left > 0) {
    // It is enough to start on.
    if (bag.count(stone) < (placed.count(stone) > 0 ? 4 : left))
      return {Deed::mine, stone, stone, bag.count(stone), std::max(left, 4)};
    return {Deed::build, stone, stone, placed.count(stone), mission.scaled(20)};
  }
  if (placed.count(door) == 0) return goal_to_make(mission, bag, door);
  if (placed.count(chest) == 0) return goal_to_make(mission, bag, chest);
  if (tool_level(bag) < 2) return goal_to_make(mission, bag, copper_pick);
  if (bag.count(blaster) == 0) return goal_to_make(mission, bag, blaster);
  if (placed.count(turret) == 0) return goal_to_make(mission, bag, turret);
  return goal_to_make(mission, bag, tool_level(bag) < 3 ? drill : beacon);
}

void update(Simulation& simulation, const tl::Pose& pose, const Bag& bag, Goal& goal) {
  if (simulation.registry().valid(goal.pack) && simulation.age() < goal.until) {
    if (const auto* pack = simulation.registry().try_get<tl::Pose>(goal.pack)) goal.place = pack->position;
    return;
  }
  Goal next = next_goal(simulation.shared<Mission>(), bag);
  if (next.deed == Deed::hunt) next.place = find_crawler(simulation, pose.position);
  if (next.deed == Deed::mine) {
    const bool is_still_there =
        goal.deed == Deed::mine && goal.place &&
        parts_of(simulation).item_from(simulation.world().material_at(*goal.place)) == next.item;
    next.place = is_still_there && !every(simulation, 5) ? goal.place
                                                         : find_ore(simulation, next.item, pose.position + pose.up());
  }
  if (next.deed != goal.deed || next.item != goal.item) simulation.play_sound("goal", pose.position, 0.5F);
  goal = next;
}

}  // namespace

void add_goals(tl::Game& game) {
  game.save<Goal>("goal");
  game.replicate<Goal>("goal");
  game.add_system("goals", [](Simulation& simulation) {
    if (!every(simulation, 0.25)) return;
    for (auto [player, pose, bag, goal] : simulation.registry().view<tl::Pose, Bag, Goal>().each())
      update(simulation, pose, bag, goal);
  });
}

}  // namespace outpost
