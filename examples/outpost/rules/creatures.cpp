// Crawlers, and fighting them. They are not saved: a night brings new ones.

#include <random>
#include <terrella/dweller/cells.hpp>

#include "rules/rules.hpp"

namespace outpost {
namespace {

Vec3 middle_of(Simulation& simulation, entt::entity crawler) {
  const auto [pose, walker] = simulation.registry().get<tl::Pose, tl::Walker>(crawler);
  return pose.position + pose.up() * walker.size;
}

// True at most once in so many seconds.
bool is_ready(Simulation& simulation, entt::entity entity, double seconds) {
  auto& cooldown = simulation.registry().get_or_emplace<Cooldown>(entity);
  if (simulation.ticks() < cooldown.until) return false;
  cooldown.until = simulation.ticks() + std::uint64_t(seconds * tl::ticks_per_second);
  return true;
}

bool is_under_siege(Simulation& simulation, const Vec3& place) {
  const Mission& mission = simulation.shared<Mission>();
  return mission.beacon && glm::distance(*mission.beacon, place) < 2 * beacon_range;
}

// How many there should be around a place.
int crawlers_wanted(Simulation& simulation, const Vec3& place) {
  if (simulation.shared<Mission>().rescued_at > 0) return 0;
  if (is_under_siege(simulation, place)) return 4 + int(6 * simulation.shared<Mission>().charge);
  const auto nights = int(simulation.age() / (7ULL * 60 * tl::ticks_per_second));
  if (is_night(simulation, place)) return std::min(2 + nights, 6);
  // Those in ruins leave players in peace until they have settled in.
  const bool has_settled = Bag{simulation.shared<Mission>().placed}.count(Item::chest) > 0;
  return has_settled && !lodes_near(simulation.world(), Item::crystal, place, 30).empty() ? 2 : 0;
}

void spawn(Simulation& simulation, const Vec3& place, bool is_brute) {
  entt::registry& registry = simulation.registry();
  const entt::entity crawler = registry.create();
  const double size = is_brute ? 0.95 : 0.55;
  registry.emplace<Crawler>(crawler, is_brute);
  registry.emplace<Health>(crawler, is_brute ? 110 : 30);
  registry.emplace<tl::Walker>(crawler);
  registry.emplace<tl::Input>(crawler);
  registry.emplace<tl::Abilities>(crawler, tl::Abilities{.move_speed = is_brute ? 0.6 : 0.85, .body_size = size});
  registry.emplace<tl::Appearance>(
      crawler, tl::Appearance{parts_of(simulation).crawler,
                              float(size / 0.55),
                              {255, std::uint8_t(is_brute ? 130 : 255), std::uint8_t(is_brute ? 110 : 255)}});
  registry.emplace<tl::ModelAnimation>(crawler, "walk");
  registry.emplace<tl::Replicated>(crawler);
  simulation.teleport(crawler, tl::Pose::at(place));
  simulation.play_sound("chitter", place, 3, is_brute ? 0.6F : 1);
}

void send_crawlers(Simulation& simulation) {
  entt::registry& registry = simulation.registry();
  auto& dice = registry.ctx().emplace<std::minstd_rand>();
  for (const entt::entity player : registry.view<tl::Player>()) {
    const Vec3 place = place_of(simulation, player);
    const bool is_siege = is_under_siege(simulation, place);
    if (!every(simulation, is_siege ? 3 : 9)) continue;
    const auto near = std::ranges::count_if(simulation.entities_within(place, 60),
                                            [&](entt::entity entity) { return registry.all_of<Crawler>(entity); });
    const int wanted = crawlers_wanted(simulation, place);
    if (near >= wanted) continue;
    const auto ground =
        simulation.world().ground_at(place + tl::LocalFrame::at(place).bearing(double(dice() % 360)) * 26.0);
    if (ground && !simulation.world().is_sea(ground->position))
      spawn(simulation, ground->position, wanted > 3 && dice() % 5 == 0);
  }
}

void fell(Simulation& simulation, entt::entity crawler) {
  entt::registry& registry = simulation.registry();
  registry.get<Crawler>(crawler).died_at = simulation.ticks();
  registry.remove<tl::Route>(crawler);
  registry.replace<tl::Input>(crawler);
  registry.replace<tl::ModelAnimation>(crawler, "die", 1.0F, false);
}

void hurt(Simulation& simulation, entt::entity crawler, int damage, entt::entity by) {
  entt::registry& registry = simulation.registry();
  const Vec3 place = place_of(simulation, crawler);
  registry.get<tl::Walker>(crawler).velocity +=
      tl::up_at(place - place_of(simulation, by)) * 6.0 + tl::up_at(place) * 2.5;
  simulation.play_sound("crunch", place);
  simulation.show_particles({.place = place + tl::up_at(place) * 0.5, .colour = {150, 70, 170}, .count = damage});
  int& points = registry.get<Health>(crawler).points;
  points -= damage;
  if (points > 0) return;
  fell(simulation, crawler);
  simulation.update_shared<Mission>([](Mission& mission) { ++mission.kills; });
  give(simulation, by, place, {{{Item::shell, 1}}});
}

// A brute that can find no way breaks down what players have built, a little at a time.
void batter(Simulation& simulation, entt::entity brute, const Vec3& goal) {
  const Vec3 middle = middle_of(simulation, brute);
  const auto wall = simulation.world().cast_ray(middle, tl::up_at(goal - middle), 2);
  if (!wall || (wall->material != tl::Material::planks && wall->material != tl::Material::brick)) return;
  if (!is_ready(simulation, brute, wall->material == tl::Material::planks ? 4 : 12)) return;
  const double radius = simulation.world().planet().terrain == tl::TerrainType::smooth ? 1 : 0;
  simulation.edit({.centre = wall->position - wall->normal * 0.2, .radius = radius}, brute);
}

void hunt(Simulation& simulation, entt::entity crawler) {
  entt::registry& registry = simulation.registry();
  const Mission& mission = simulation.shared<Mission>();
  const Vec3 place = place_of(simulation, crawler);
  entt::entity prey = entt::null;
  double distance = 120;
  for (const auto [player, who, pose] : registry.view<tl::Player, tl::Pose>().each()) {
    if (glm::distance(pose.position, place) >= distance) continue;
    prey = player;
    distance = glm::distance(pose.position, place);
  }
  if (prey == entt::null || crawlers_wanted(simulation, place_of(simulation, prey)) == 0)
    return fell(simulation, crawler);

  const bool wants_beacon = mission.beacon && distance > 7 && is_under_siege(simulation, place);
  const Vec3 goal = wants_beacon ? *mission.beacon : place_of(simulation, prey);
  auto& route = registry.get_or_emplace<tl::Route>(crawler, tl::Route::to(goal, 1.5));
  route.place = goal;
  const bool is_brute = registry.get<Crawler>(crawler).is_brute;
  if (is_brute && route.status == tl::Route::Status::no_path) batter(simulation, crawler, goal + tl::up_at(goal));

  const Vec3 middle = middle_of(simulation, crawler);
  const Vec3 way = goal + tl::up_at(goal) - middle;
  const auto met = glm::length(way) < 2.2 ? simulation.cast_ray(middle, tl::up_at(way), 2.2, crawler) : std::nullopt;
  const bool can_bite =
      met && (wants_beacon ? met->entity != entt::null && registry.all_of<tl::LoopingSound>(met->entity)
                           : met->entity == prey);
  const bool is_moving = glm::length(registry.get<tl::Walker>(crawler).velocity) > 0.5;
  registry.get<tl::ModelAnimation>(crawler).clip = can_bite ? "bite" : is_moving ? "walk" : "idle";
  if (!can_bite || !is_ready(simulation, crawler, 1)) return;
  simulation.play_sound("bite", place);
  if (wants_beacon)
    simulation.update_shared<Mission>([](Mission& now) { now.charge = std::max(now.charge - 0.006F, 0.0F); });
  if (!wants_beacon) registry.get<Health>(prey).points -= is_brute ? 18 : 7;
}

void move_crawlers(Simulation& simulation) {
  if (!every(simulation, 0.25)) return;
  for (const auto [entity, crawler] : simulation.registry().view<Crawler>().each()) {
    if (crawler.died_at == 0) {
      hunt(simulation, entity);
    } else if (simulation.ticks() > crawler.died_at + 2ULL * tl::ticks_per_second) {
      simulation.registry().destroy(entity);
    }
  }
}

// The button that digs also strikes whatever is roughly ahead.
void strike(Simulation& simulation) {
  entt::registry& registry = simulation.registry();
  for (const entt::entity player : registry.view<tl::Player>()) {
    const auto [input, pose, walker, bag] = registry.get<tl::Input, tl::Pose, tl::Walker, Bag>(player);
    if (!input.dig) continue;
    const bool has_blaster = bag.count(Item::blaster) > 0;
    const Vec3 eye = walker.eye(pose);
    const Vec3 gaze = pose.gaze(walker.pitch);
    const entt::entity target = crawler_in_sight(
        simulation, player, eye, has_blaster ? 30 : 3.6,
        [&gaze](const Vec3& way) { return glm::dot(way, gaze) > 0 && glm::length(tl::flatten(way, gaze)) < 1.3; });
    if (target == entt::null || !is_ready(simulation, player, 0.4)) continue;
    if (has_blaster) shoot(simulation, eye + gaze * 0.5 + (pose.right() - pose.up()) * 0.25, target, 18, player);
    if (!has_blaster) hurt(simulation, target, 10 + 3 * tool_level(bag), player);
  }
}

// Whoever faints keeps their tools, and must go back for the rest.
void heal_or_faint(Simulation& simulation) {
  entt::registry& registry = simulation.registry();
  for (const entt::entity player : registry.view<tl::Player>()) {
    auto& health = registry.get<Health>(player);
    if (health.points > 0 && every(simulation, 0.75)) health.points = std::min(health.points + 1, full_health);
    if (health.points > 0) continue;
    health.points = full_health;
    Bag dropped = registry.get<Bag>(player);
    std::erase_if(dropped.items, [](const auto& held) { return is_tool(held.first); });
    std::erase_if(registry.get<Bag>(player).items, [](const auto& held) { return !is_tool(held.first); });
    const Vec3 place = place_of(simulation, player);
    registry.replace<Goal>(player, Goal{.deed = Goal::Deed::fetch,
                                        .place = place,
                                        .pack = give(simulation, entt::null, place, dropped),
                                        .until = simulation.age() + 150ULL * tl::ticks_per_second});
    simulation.teleport(player, tl::Pose::at(simulation.shared<Mission>().pod.value_or(place)));
    simulation.announce(registry.get<tl::Player>(player).name + " fainted, and woke by the pod");
  }
}

}  // namespace

entt::entity crawler_in_sight(Simulation& simulation, entt::entity watcher, const Vec3& eye, double range,
                              const std::function<bool(const Vec3&)>& is_wanted) {
  for (const entt::entity entity : simulation.entities_within(eye, range)) {
    const auto* crawler = simulation.registry().try_get<Crawler>(entity);
    if (crawler == nullptr || crawler->died_at > 0) continue;
    const Vec3 way = middle_of(simulation, entity) - eye;
    if (is_wanted && !is_wanted(way)) continue;
    const auto met = simulation.cast_ray(eye, tl::up_at(way), glm::length(way), watcher);
    if (!met || (!met->cell && simulation.registry().any_of<Crawler, tl::Player>(met->entity))) return entity;
  }
  return entt::null;
}

void shoot(Simulation& simulation, const Vec3& from, entt::entity crawler, int damage, entt::entity shooter) {
  simulation.broadcast(Bolt{from, middle_of(simulation, crawler)});
  simulation.play_sound("zap", from);
  hurt(simulation, crawler, damage, shooter);
}

void add_creatures(tl::Game& game) {
  game.replicate<Crawler>("crawler");
  game.on_event<Bolt>("bolt", [](Simulation& simulation, Bolt bolt) {
    auto& bolts = simulation.registry().ctx().emplace<std::vector<Bolt>>();
    bolt.seen_at = simulation.ticks();
    std::erase_if(bolts, [&](const Bolt& old) { return old.seen_at + tl::ticks_per_second < bolt.seen_at; });
    bolts.push_back(bolt);
  });
  game.add_system("nests", send_crawlers);
  game.add_system("crawlers", move_crawlers, {.before = "routes"});
  game.add_system("strikes", strike);
  game.add_system("health", heal_or_faint);
}

}  // namespace outpost
