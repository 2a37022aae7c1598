#include "physics/nature.hpp"

#include <glm/gtc/quaternion.hpp>

#include "base/text.hpp"
#include "physics/part_shapes.hpp"
#include "physics/piece_hulls.hpp"
#include "sim/attachments.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/falling/loose_ground.hpp"
#include "world/liquids/liquids.hpp"
#include "world/nodes_near.hpp"
#include "world/world_state.hpp"

namespace terrella {

void Nature::attempt(const std::function<void()>& work) const {
  try {
    work();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& failure) {
    if (!on_fault) throw;
    on_fault(failure.what());
  }
}

std::vector<RigidContact> Nature::tick(bool is_paced) {
  if (world_.mode() != Backing::Mode::writable) return bodies_.tick();
  attempt([&] { world_.liquids().tick(is_paced); });
  attempt([this] {
    world_.loose_ground().tick([this](const LoosePiece& piece) {
      return vetoes_.fall && vetoes_.fall(piece.centre, {piece.counts(), piece.look});
    });
    embody_pieces();
  });
  std::vector<RigidContact> contacts;
  attempt([&] { contacts = bodies_.tick(); });
  attempt([this] { land_pieces(); });
  return contacts;
}

bool Nature::is_awake() {
  return world_.liquids().is_awake() || world_.loose_ground().is_awake() ||
         !world_.loose_ground().flights().all().empty();
}

void Nature::embody_pieces() {
  for (const auto& [number, flight] : world_.loose_ground().flights().all()) {
    if (in_flight_.contains(number)) continue;
    const auto& [piece, motion] = flight;
    const entt::entity entity = registry_.create();
    const glm::dmat3 turn = glm::mat3_cast(glm::normalize(motion.turn));
    set_axes(registry_, entity, {motion.position, turn[0], turn[1], turn[2]});
    registry_.emplace<RigidBody>(entity, body_of(world_.lattice(), piece));
    registry_.emplace<RigidMotion>(entity, motion.velocity, motion.spin);
    registry_.emplace<FallingPiece>(entity, piece.counts(), piece.look);
    registry_.emplace<InFlight>(entity);
    registry_.emplace<Replicated>(entity);
    // The world saves it.
    registry_.emplace<UnsavedEntity>(entity);
    in_flight_[number] = {entity};
    ++pieces_;
  }
}

bool Nature::follow(int number, Piece& piece) {
  // One that has yet to stop so long after it first touched anything is set down where it is.
  constexpr int longest_tumble = 30 * ticks_per_second;
  constexpr int shortest_rest = ticks_per_second / 2;
  // In cells: how far any part of it may stir meanwhile.
  constexpr double still = 0.2;
  const auto [moving, body] = registry_.try_get<RigidMotion, RigidBody>(piece.entity);
  if (moving == nullptr || body == nullptr || !registry_.all_of<Pose>(piece.entity)) return true;
  const Lattice& lattice = world_.lattice();
  const EntityAxes axes = axes_of(registry_, piece.entity);
  // It has left the planet's cells, or gone into the ground.
  const Vec3 core = axes.point(body->parts.front().centre);
  if (!lattice.contains(lattice.cell_at(core).chunk())) return true;
  const double reach = reach_of(*body);
  const bool is_held = bodies_.touches(piece.entity, entt::null) || glm::length(axes.origin) < reach;
  const int ticks = world_.loose_ground().flights().all().at(number).motion.ticks_since_touch;
  const bool has_touched = ticks > 0 || is_held || bodies_.touches_anything(piece.entity);
  world_.loose_ground().flights().move(
      number, {axes.origin, glm::quat_cast(glm::dmat3(axes.right, axes.forward, axes.up)), moving->velocity,
               moving->spin, has_touched ? ticks + 1 : 0});
  // Rubble and boughs do not roll as their hulls would.
  moving->spin *= 1 - 0.12 * ramp(2.5, 8.0, ticks * tick_seconds);
  const double stirred =
      glm::distance(axes.origin, piece.still.origin) +
      reach * std::max(glm::distance(axes.up, piece.still.up), glm::distance(axes.right, piece.still.right));
  piece.ticks_still = has_touched && stirred < still * lattice.cell_size() ? piece.ticks_still + 1 : 0;
  if (piece.ticks_still == 0) piece.still = axes;
  const bool is_sinking = has_touched && ticks % 4 == 0 && is_inside(world_.terrain(), core) &&
                          is_inside(world_.terrain(), core + up_at(core) * reach);
  // What lies on another piece waits for that to be set down.
  return is_sinking || piece.ticks_still > shortest_rest * (is_held ? 1 : 8) ||
         (ticks > longest_tumble && (bodies_.touches_anything(piece.entity) || is_held));
}

bool Nature::is_over_own_land(int number) const {
  return world_.holds(
      nearest_chunk(world_.lattice(), world_.loose_ground().flights().all().at(number).motion.position));
}

void Nature::land_pieces() {
  LooseGround& loose = world_.loose_ground();
  bool has_landed = false;
  for (auto next = in_flight_.begin(); next != in_flight_.end();) {
    auto& [number, piece] = *next;
    const entt::entity entity = piece.entity;
    // A checkpoint has put it back, or another server has it now.
    if (!loose.flights().all().contains(number)) {
      if (registry_.valid(entity)) registry_.destroy(entity);
      next = in_flight_.erase(next);
      continue;
    }
    // Only one is set down in a tick, since the next may be lying on it.
    if (registry_.valid(entity) &&
        (!follow(number, piece) || !is_over_own_land(number) || std::exchange(has_landed, true))) {
      ++next;
      continue;
    }
    const bool is_kept = registry_.valid(entity) && vetoes_.landing && vetoes_.landing(entity);
    if (is_kept || !registry_.valid(entity)) {
      loose.flights().remove(number);
      if (registry_.valid(entity)) registry_.remove<UnsavedEntity, InFlight>(entity);
    } else {
      loose.land(number);
      registry_.destroy(entity);
    }
    next = in_flight_.erase(next);
  }
}

SettleReport settle(World& world, double seconds, const std::function<void(double)>& progress) {
  require_range("the seconds to settle for", seconds, 0, 1e7);
  WorldState& state = WorldState::of(world);
  if (state.mode() != Backing::Mode::writable) throw UsageError("only a world that can be changed can be settled");
  if (state.ground().has_game()) throw UsageError("a game is running on this world, and its ticks settle it");
  entt::registry registry;
  Nature nature(state, registry);
  const std::int64_t most_ticks = std::llround(seconds * ticks_per_second);
  std::int64_t ticks = 0;
  for (; ticks < most_ticks && nature.is_awake(); ++ticks) {
    nature.tick(false);
    if (ticks % ticks_per_second != 0) continue;
    world.update();
    state.trim_memory();
    if (progress) progress(double(ticks) / double(most_ticks));
  }
  return {!nature.is_awake(), ticks, nature.pieces()};
}

}  // namespace terrella
