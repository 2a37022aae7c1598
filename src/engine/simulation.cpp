#include "engine/simulation.hpp"

#include "dweller/systems.hpp"
#include "sim/systems.hpp"
#include "sim/tools.hpp"
#include "sim/walker.hpp"
#include "terrain/ray_cast.hpp"

namespace terrella {
namespace {

// In cells.
constexpr double loaded_radius = 32;

}  // namespace

Simulation::Simulation(OpenWorld& world, JobPool& jobs)
    : world_(world), hex_(dynamic_cast<const HexKind*>(&world.kind())), streamer_(world.terrain(), jobs) {}

entt::entity Simulation::add_player(const PlayerRecord& record) {
  const TerrainKind& kind = world_.kind();
  Pose pose = {record.position, record.forward};
  pose.move_to(find_standing_room(world_.terrain(), record.position));
  const entt::entity player = registry_.create();
  registry_.emplace<Pose>(player, pose);
  registry_.emplace<PreviousPose>(player, pose);
  registry_.emplace<Walker>(player, Walker{.pitch = record.pitch, .flying = record.flying});
  registry_.emplace<WalkerInput>(player);
  registry_.emplace<Toolbox>(player).radius = resize_brush(kind, 0, kind.has_blocks() ? 0 : 2);
  registry_.emplace<ToolInput>(player);
  if (record.dwelling) set_dwelling(player, true);
  return player;
}

PlayerRecord Simulation::record_of(entt::entity player) const {
  const auto& pose = registry_.get<Pose>(player);
  const auto* walker = registry_.try_get<Walker>(player);
  return {.position = pose.position,
          .forward = pose.forward,
          .pitch = walker != nullptr ? walker->pitch : 0,
          .flying = walker != nullptr && walker->flying,
          .dwelling = walker == nullptr};
}

bool Simulation::set_dwelling(entt::entity player, bool dwelling) {
  if (hex_ == nullptr) return !dwelling;
  if (dwelling == registry_.all_of<CellDweller>(player)) return true;
  auto& pose = registry_.get<Pose>(player);
  if (dwelling) {
    // A dweller falls a cell at a time, which from a great height would take all day.
    const auto below =
        cast_ray(world_.terrain(), {pose.position + pose.up() * 0.1, -pose.up()}, glm::length(pose.position));
    if (below && below->distance > 32 * hex_->cell_size()) pose.move_to(below->position);
    registry_.remove<Walker, WalkerInput>(player);
    registry_.emplace<CellDweller>(player, dweller_at(*hex_, pose));
    registry_.emplace<DwellerInput>(player);
  } else {
    pose = pose_of(*hex_, registry_.get<CellDweller>(player));
    registry_.remove<CellDweller, DwellerInput>(player);
    registry_.emplace<Walker>(player);
    registry_.emplace<WalkerInput>(player);
  }
  return true;
}

void Simulation::advance(double seconds, const std::function<void()>& before_tick) {
  std::vector<Sphere> viewers;
  registry_.view<const Pose>().each(
      [&](const Pose& pose) { viewers.push_back({pose.position, loaded_radius * world_.kind().cell_size()}); });
  streamer_.update(viewers);
  for (int due = clock_.advance(seconds); due > 0; --due) {
    if (before_tick) before_tick();
    tick();
  }
}

void Simulation::tick() {
  Terrain& terrain = world_.terrain();
  std::vector<BrushRequest> requests;
  remember_poses(registry_);
  move_walkers(registry_, terrain);
  use_toolboxes(registry_, terrain, requests);
  if (hex_ != nullptr) {
    control_dwellers(registry_, *hex_, terrain, requests);
    drop_dwellers(registry_, terrain);
    pose_dwellers(registry_, *hex_);
  }
  for (const auto& [brush, starts_stroke] : requests) {
    // A brush that changes nothing leaves no step to undo, so a stroke begins with the first that does.
    stroke_has_begun_ = stroke_has_begun_ && !starts_stroke;
    const Edit edit = resolve(terrain, brush);
    if (edit.empty()) continue;
    if (!stroke_has_begun_) stroke_tally_ = {};
    world_.apply(edit, {!std::exchange(stroke_has_begun_, true)});
    edit.add_to(stroke_tally_);
  }
  ++ticks_;
}

Pose Simulation::smooth_pose(entt::entity entity) const {
  const Pose& before = registry_.get<PreviousPose>(entity).pose;
  const Pose now = shown_pose(registry_, entity);
  Pose between = {before.position, glm::mix(before.forward, now.forward, clock_.fraction())};
  between.move_to(before.position + (now.position - before.position) * clock_.fraction());
  return between;
}

PlayerRecord new_player(Terrain& terrain, const std::optional<Place>& place) {
  const Spawn spawn = place ? Spawn{place->lat_lon, 0} : find_spawn(terrain.kind().landscape());
  const LocalFrame frame = LocalFrame::at(spawn.lat_lon);
  const bool flying = (place && place->height) || !find_ground(terrain, frame.up);
  return {.position = locate(terrain, place.value_or(Place{spawn.lat_lon, std::nullopt})) + frame.up * 0.02,
          .forward = frame.bearing(spawn.heading),
          .sun_longitude = sun_longitude_at(spawn.lat_lon, 9),
          .flying = flying};
}

}  // namespace terrella
