#include "world/liquids/liquids.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

LiquidAmounts use_as(Tool tool, World& world, Brush brush) {
  brush.tool = tool;
  return WorldState::of(world).liquids().apply(brush);
}

}  // namespace

LiquidKind WorldLiquids::add(const LiquidInfo& info) const { return WorldState::of(*world_).nature().add(info); }
LiquidInfo WorldLiquids::info(LiquidKind kind) const { return WorldState::of(*world_).nature()[kind]; }

LiquidKind WorldLiquids::parse(std::string_view what, std::string_view name) const {
  return WorldState::of(*world_).nature().parse(what, name);
}

LiquidSample WorldLiquids::at(const Vec3& point) const {
  return WorldState::of(*world_).liquids().at(checked_point(point));
}

std::optional<Vec3> WorldLiquids::surface_at(const Vec3& point) const {
  return WorldState::of(*world_).liquids().surface_at(checked_point(point));
}

LiquidAmounts WorldLiquids::count(const Vec3& centre, double radius) const {
  WorldState& world = WorldState::of(*world_);
  return world.liquids().count(checked_sphere(world.lattice(), {centre, radius}));
}

LiquidAmounts WorldLiquids::pour(const Brush& brush) const { return use_as(Tool::pour, *world_, brush); }
LiquidAmounts WorldLiquids::drain(const Brush& brush) const { return use_as(Tool::drain, *world_, brush); }

}  // namespace terrella
