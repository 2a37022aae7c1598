#include "game/avatar.hpp"

#include <terrella/sim/rigid_bodies.hpp>

#include "game/mining.hpp"
#include "game/simulation_state.hpp"
#include "sim/attachments.hpp"
#include "sim/dweller/dweller.hpp"
#include "sim/walker.hpp"
#include "voxel/terrain/terrain_view.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {
namespace {

struct UnfinishedTeleport {};

}  // namespace

Avatar::Avatar(SimulationState& state, entt::entity entity)
    : state_(state),
      terrain_(state.terrain()),
      hex_(terrain_.lattice().columns()),
      registry_(state.registry()),
      entity_(entity) {}

void Avatar::equip() {
  const Lattice& lattice = terrain_.lattice();
  registry_.emplace<Input>(entity_);
  registry_.emplace<Toolbox>(entity_).radius = resize_brush(lattice, 0, lattice.has_partial_cells() ? 2 : 0);
}

void Avatar::embody(const PlayerRecord& record) {
  equip();
  registry_.emplace<Walker>(entity_, Walker{.pitch = record.pitch, .flying = record.flying});
  teleport({record.position, record.forward});
  if (record.dwelling) set_dwelling(true);
}

PlayerRecord Avatar::record() const {
  const Motion now = motion();
  return {.position = now.pose.position,
          .forward = now.pose.forward,
          .pitch = now.walker ? now.walker->pitch : 0,
          .flying = now.walker && (now.walker->flying || now.walker->landing),
          .dwelling = now.dweller.has_value()};
}

Abilities Avatar::abilities() const {
  const auto* own = registry_.try_get<Abilities>(entity_);
  return own != nullptr ? *own : Abilities();
}

std::optional<Brush> Avatar::work_as_dweller(const Input& input, Toolbox& toolbox) {
  const auto& dweller = registry_.get<CellDweller>(entity_);
  std::optional<Brush> brush;
  step_on_view(terrain_,
               [&](TerrainView& view) { brush = work_of(*hex_, view, dweller, input, material_of(toolbox)); });
  return brush ? work_through(terrain_, state_.rules(), *brush, abilities(), toolbox) : std::nullopt;
}

std::optional<BrushRequest> Avatar::work_as_walker(const Input& input, Toolbox& toolbox) {
  const auto [pose, walker] = registry_.try_get<Pose, Walker>(entity_);
  if (pose == nullptr || walker == nullptr) return std::nullopt;
  const Abilities may = abilities();
  toolbox.radius = radius_allowed(toolbox.radius, may, terrain_.lattice());
  std::optional<BrushRequest> request;
  step_on_view(
      terrain_,
      [&, &at = *pose, &who = *walker](TerrainView& view) {
        request = use_toolbox(view, at, who, toolbox, input, may);
      },
      toolbox);
  if (!request) return std::nullopt;
  const Ray gaze = gaze_of(*pose, *walker);
  if (is_for_liquids(request->brush.tool)) {
    request->brush = on_liquid(state_.world_state(), gaze, request->brush);
    return request;
  }
  const std::optional<AimHit> in_the_way =
      state_.finder().has_shapes()
          ? state_.finder().hit_by(gaze, glm::distance(gaze.origin, request->brush.centre), entity_, true)
          : std::nullopt;
  const bool is_shielded = in_the_way && !cast_ray(terrain_, gaze, in_the_way->distance);
  // A piece comes whole. Whoever decides refuses an opening that should have taken longer, and nothing hard is painted.
  if (toolbox.piece != Toolbox::Piece::none) {
    if (!state_.rules().hardness.empty()) toolbox.memory.next.reset();
    return is_shielded && request->brush.tool == Tool::dig ? std::nullopt : request;
  }
  const std::optional<Brush> brush =
      is_shielded ? std::nullopt : work_through(terrain_, state_.rules(), request->brush, may, toolbox);
  if (is_shielded) toolbox.progress = 0;
  // The stroke begins with the first brush that is let through.
  if (!brush && request->starts_stroke) toolbox.stroking = false;
  return brush ? std::optional(BrushRequest{*brush, request->starts_stroke}) : std::nullopt;
}

std::optional<BrushRequest> Avatar::step(const Input& input) {
  auto* toolbox = registry_.try_get<Toolbox>(entity_);
  const bool is_empty_handed = toolbox != nullptr && toolbox->material == Material::air && input.use && !input.dig;
  const bool can_work = toolbox != nullptr && abilities().edit && !input.toggle_cells && !is_empty_handed;
  if (toolbox != nullptr && (!can_work || (!input.dig && !input.use))) {
    toolbox->progress = 0;
    toolbox->too_hard = Material::air;
  }
  if (registry_.all_of<CellDweller>(entity_) && hex_ != nullptr) {
    const std::optional<Brush> brush = can_work ? work_as_dweller(input, *toolbox) : std::nullopt;
    move(input, brush.has_value());
    return brush ? std::optional(BrushRequest{*brush}) : std::nullopt;
  }
  move(input, false);
  return can_work ? work_as_walker(input, registry_.get<Toolbox>(entity_)) : std::nullopt;
}

void Avatar::move(Input input, bool works) {
  const Abilities may = abilities();
  if (!may.move) input = {.turn = input.turn, .tilt = input.tilt};
  if (registry_.all_of<AttachedTo>(entity_)) return ride(input);
  if (input.toggle_cells && may.switch_mode) set_dwelling(!registry_.all_of<CellDweller>(entity_));
  if (auto* dweller = registry_.try_get<CellDweller>(entity_); dweller != nullptr && hex_ != nullptr) {
    step_on_view(terrain_, [&](TerrainView& view) { move_dweller(*hex_, view, *dweller, input, works); }, *dweller);
    if (auto* pose = registry_.try_get<Pose>(entity_)) glide(*hex_, *dweller, *pose);
    return;
  }
  walk(input);
  const auto [carried, pose] = registry_.try_get<Carried, Pose>(entity_);
  if (carried != nullptr && carried->step != Vec3(0) && pose != nullptr && !state_.decides())
    pose->move_to(pose->position + carried->step);
}

std::optional<Stride> Avatar::stride_for(const Input& input) const {
  const auto [pose, walker, may] = registry_.try_get<Pose, Walker, Abilities>(entity_);
  if (pose == nullptr || walker == nullptr) return std::nullopt;
  Stride stride = {*pose, *walker, input, {}, {{}, may != nullptr ? may->move_speed : 1, may == nullptr || may->fly}};
  if (may != nullptr) stride.walker.size = may->body_size;
  if (may != nullptr && !may->fly) stride.input.toggle_flight = walker->flying;
  if (state_.finder().has_shapes()) {
    // It may step up, and speed up, within the tick.
    const double size = size_of(stride.walker);
    const double reach = 2 * glm::length(walker->velocity) * tick_seconds + 2 * size + terrain_.lattice().cell_size();
    stride.obstacles = state_.finder().obstacles_for(entity_, walker_capsule(pose->position, size), reach);
  }
  if (WorldState& world = state_.world_state(); world.nature().rules().flow || !world.liquids().store().empty()) {
    const LiquidSample liquid = walker->flying ? LiquidSample() : world.liquids().at(pose->position);
    if (liquid.depth > 0.2) stride.terms.speed /= std::sqrt(world.nature()[liquid.kind].viscosity);
    stride.terms.liquid = liquid;
  }
  return stride;
}

void Avatar::walk(const Input& input) {
  std::optional<Stride> stride = stride_for(input);
  if (!stride) return;
  state_.strides().take(entity_, *stride);
  registry_.get<Pose, Walker>(entity_) = std::tie(stride->pose, stride->walker);
}

entt::entity Avatar::steered() const {
  const AttachedTo* seat = attachment_of(registry_, entity_);
  // Nothing can predict a rigid body.
  return seat != nullptr && seat->steers && !registry_.all_of<RigidBody>(seat->parent) ? seat->parent : entt::null;
}

void Avatar::ride(const Input& input) {
  const entt::entity vehicle = steered();
  const bool is_mounted = vehicle != entt::null && registry_.all_of<Walker>(vehicle);
  if (auto& seat = registry_.get<AttachedTo>(entity_); !is_mounted)
    seat.heading = std::remainder(seat.heading + input.turn, radians(360));
  if (auto* walker = registry_.try_get<Walker>(entity_)) {
    *walker = {.pitch = std::clamp(walker->pitch + input.tilt, -Walker::max_pitch, Walker::max_pitch),
               .grounded = true,
               .size = walker->size};
  }
  if (is_mounted) {
    Input reins = input;
    reins.toggle_flight = input.toggle_flight && abilities().fly;
    Avatar(state_, vehicle).walk(reins);
  }
  if (vehicle != entt::null) Avatar(state_, vehicle).drive(input);
  place_on_parent(registry_, entity_);
}

void Avatar::drive(const Input& input) {
  for (const auto& [id, step] : state_.rules().vehicles) {
    const entt::sparse_set* storage = registry_.storage(id);
    if (storage != nullptr && storage->contains(entity_) && registry_.all_of<Pose>(entity_))
      step(state_.simulation(), entity_, input);
  }
}

bool Avatar::set_dwelling(bool dwelling) {
  if (hex_ == nullptr) return !dwelling;
  if (dwelling == registry_.all_of<CellDweller>(entity_)) return true;
  auto& pose = registry_.get_or_emplace<Pose>(entity_);
  if (dwelling) {
    // A dweller falls a cell at a time, which from a great height would take all day.
    const auto below = cast_ray(terrain_, {pose.position + pose.up() * 0.1, -pose.up()}, glm::length(pose.position));
    if (below && below->distance > 32 * hex_->cell_size()) pose.move_to(below->position);
    registry_.remove<Walker>(entity_);
    registry_.emplace<CellDweller>(entity_, dweller_at(*hex_, pose));
  } else {
    pose = pose_of(*hex_, registry_.get<CellDweller>(entity_));
    registry_.remove<CellDweller>(entity_);
    registry_.emplace_or_replace<Walker>(entity_);
  }
  return true;
}

void Avatar::teleport(const Pose& pose) {
  registry_.remove<AttachedTo>(entity_);
  Pose& own = registry_.emplace_or_replace<Pose>(entity_, pose);
  if (registry_.all_of<Seated>(entity_) && !state_.world_state().has_land_near(pose.position)) {
    registry_.emplace_or_replace<UnfinishedTeleport>(entity_);
    if (auto* dweller = registry_.try_get<CellDweller>(entity_)) *dweller = dweller_at(*hex_, pose);
    return;
  }
  if (auto* dweller = registry_.try_get<CellDweller>(entity_); dweller != nullptr && hex_ != nullptr) {
    *dweller = dweller_at(*hex_, pose);
    move_dweller(*hex_, terrain_, *dweller, {}, false);
    own = pose_of(*hex_, *dweller);
    return;
  }
  auto* walker = registry_.try_get<Walker>(entity_);
  own.move_to(find_standing_room(terrain_, pose.position, walker != nullptr ? size_of(*walker) : 1));
  if (walker != nullptr) *walker = {.pitch = walker->pitch, .flying = walker->flying, .size = walker->size};
  if (auto* body = registry_.try_get<Body>(entity_)) body->velocity = {};
  if (auto* motion = registry_.try_get<RigidMotion>(entity_)) *motion = {};
}

bool Avatar::has_land() {
  if (!state_.world_state().is_served_remotely()) return true;
  const auto* pose = registry_.try_get<Pose>(entity_);
  if (pose == nullptr) return true;
  if (!state_.world_state().has_land_near(pose->position)) return false;
  if (registry_.remove<UnfinishedTeleport>(entity_) > 0) teleport(Pose(*pose));
  return true;
}

Motion Avatar::motion() const {
  const auto [pose, walker, dweller] = registry_.try_get<Pose, Walker, CellDweller>(entity_);
  Motion motion = {pose != nullptr ? *pose : Pose()};
  if (dweller != nullptr) {
    const auto& [column, side, bear_left] = dweller->heading;
    motion.dweller = {column.patch(), column.x(),     column.y(),    side,
                      bear_left,      dweller->layer, dweller->busy, dweller->falling};
  } else if (walker != nullptr) {
    motion.walker = *walker;
  }
  if (const auto* carried = registry_.try_get<Carried>(entity_)) motion.carried = carried->step;
  if (const auto* seat = registry_.try_get<AttachedTo>(entity_)) motion.ride = {*seat};
  if (const entt::entity vehicle = steered(); vehicle != entt::null && motion.ride) {
    constexpr std::size_t largest_state = 200;
    motion.ride->placement = placement_of(registry_, vehicle);
    motion.ride->state = encode_components(registry_, vehicle, state_.rules().vehicle_states);
    for (const auto& [type, bytes] : motion.ride->state) {
      if (bytes.size() > largest_state)
        throw UsageError("the vehicle '" + state_.rules().vehicle_states[type].name + "' takes over 200 bytes");
    }
  }
  return motion;
}

// A vehicle that has yet to arrive is left for a later correction.
bool Avatar::restore_ride(const std::optional<Motion::Ride>& ride) {
  if (!ride) {
    registry_.remove<AttachedTo>(entity_);
    return true;
  }
  const entt::entity vehicle = registry_.emplace_or_replace<AttachedTo>(entity_, ride->seat).parent;
  if (ride->placement && registry_.valid(vehicle) && vehicle != entity_) {
    set_placement(registry_, vehicle, *ride->placement);
    if (!decode_components(registry_, vehicle, state_.rules().vehicle_states, ride->state)) return false;
  }
  place_on_parent(registry_, entity_);
  return true;
}

bool Avatar::restore(const Motion& motion) {
  const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
  if (!is_sensible({motion.pose, {}, motion.walker}) || glm::length(motion.carried) > 1e6) return false;
  if (const auto& ride = motion.ride;
      ride && (glm::length(ride->seat.offset) > 1e6 || (ride->placement && !is_sensible(*ride->placement))))
    return false;
  if (motion.dweller) {
    const auto& [patch, x, y, side, bear_left, layer, busy, falling] = *motion.dweller;
    if (hex_ == nullptr || !within(patch, 0, Column::south_pole_patch) ||
        !within(x, 0, hex_->grid().resolution() - 1) || !within(y, 1, hex_->grid().resolution()) ||
        !within(side, 0, 5) || !within(layer, 0, hex_->layer_count()) || !within(busy, 0, 1e6) ||
        !within(falling, 0, 1e6)) {
      return false;
    }
    registry_.emplace_or_replace<CellDweller>(entity_, Heading{hex_->grid().column(patch, x, y), side, bear_left},
                                              layer, busy, falling);
  } else {
    registry_.remove<CellDweller>(entity_);
  }
  set_placement(registry_, entity_, {motion.pose, {}, motion.walker});
  registry_.emplace_or_replace<Carried>(entity_, motion.carried);
  return restore_ride(motion.ride);
}

}  // namespace terrella
