#include "game/avatar.hpp"

#include "sim/dweller/dweller.hpp"
#include "sim/walker.hpp"
#include "voxel/terrain/terrain_view.hpp"

namespace terrella {

Avatar::Avatar(Terrain& terrain, entt::registry& registry, entt::entity entity)
    : terrain_(terrain), hex_(terrain.lattice().columns()), registry_(registry), entity_(entity) {}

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
          .flying = now.walker && now.walker->flying,
          .dwelling = now.dweller.has_value()};
}

Abilities Avatar::abilities() const {
  const auto* own = registry_.try_get<Abilities>(entity_);
  return own != nullptr ? *own : Abilities();
}

std::optional<BrushRequest> Avatar::step(const Input& input) {
  const Abilities may = abilities();
  auto* toolbox = may.edit && !input.toggle_cells ? registry_.try_get<Toolbox>(entity_) : nullptr;
  if (const auto* dweller = registry_.try_get<CellDweller>(entity_); dweller != nullptr && hex_ != nullptr) {
    std::optional<Brush> brush;
    if (toolbox != nullptr)
      step_on_view(terrain_,
                   [&](TerrainView& view) { brush = work_of(*hex_, view, *dweller, input, toolbox->material); });
    move(input, brush.has_value());
    return brush ? std::optional(BrushRequest{*brush}) : std::nullopt;
  }
  move(input, false);
  const auto* pose = registry_.try_get<Pose>(entity_);
  const auto* walker = registry_.try_get<Walker>(entity_);
  if (toolbox == nullptr || pose == nullptr || walker == nullptr) return std::nullopt;
  toolbox->radius = std::min(toolbox->radius, may.max_brush * terrain_.lattice().cell_size());
  std::optional<BrushRequest> request;
  step_on_view(
      terrain_, [&](TerrainView& view) { request = use_toolbox(view, *pose, *walker, *toolbox, input); }, *toolbox);
  return request;
}

void Avatar::move(Input input, bool works) {
  const Abilities may = abilities();
  if (!may.move) input = {.turn = input.turn, .tilt = input.tilt};
  if (input.toggle_cells && may.switch_mode) set_dwelling(!registry_.all_of<CellDweller>(entity_));
  auto* pose = registry_.try_get<Pose>(entity_);
  if (auto* dweller = registry_.try_get<CellDweller>(entity_); dweller != nullptr && hex_ != nullptr) {
    step_on_view(terrain_, [&](TerrainView& view) { move_dweller(*hex_, view, *dweller, input, works); }, *dweller);
    if (pose != nullptr) glide(*hex_, *dweller, *pose);
  } else if (auto* walker = registry_.try_get<Walker>(entity_); pose != nullptr && walker != nullptr) {
    if (!may.fly) input.toggle_flight = walker->flying;
    step_on_view(terrain_, [&](TerrainView& view) { move_walker(*pose, *walker, input, view); }, *pose, *walker);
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
  Pose& own = registry_.emplace_or_replace<Pose>(entity_, pose);
  if (auto* dweller = registry_.try_get<CellDweller>(entity_); dweller != nullptr && hex_ != nullptr) {
    *dweller = dweller_at(*hex_, pose);
    move_dweller(*hex_, terrain_, *dweller, {}, false);
    own = pose_of(*hex_, *dweller);
    return;
  }
  own.move_to(find_standing_room(terrain_, pose.position));
  if (auto* walker = registry_.try_get<Walker>(entity_)) *walker = {.pitch = walker->pitch, .flying = walker->flying};
  if (auto* body = registry_.try_get<Body>(entity_)) body->velocity = {};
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
  return motion;
}

bool Avatar::restore(const Motion& motion) {
  const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
  if (glm::length(motion.pose.position) > 1e9 || glm::length(motion.pose.forward) > 2) return false;
  if (motion.walker && (glm::length(motion.walker->velocity) > 1e9 || std::abs(motion.walker->step_lag) > 1e4))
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
  registry_.emplace_or_replace<Pose>(entity_, motion.pose);
  if (motion.walker) {
    registry_.emplace_or_replace<Walker>(entity_, *motion.walker);
  } else {
    registry_.remove<Walker>(entity_);
  }
  return true;
}

}  // namespace terrella
