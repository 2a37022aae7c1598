#pragma once

#include <terrella/sim/falling.hpp>
#include <terrella/world/liquids.hpp>

#include "support/site.hpp"

namespace terrella {

/// A site on a world whose rules are on, where boxes are given by their middles and their sides.
class Yard : public Site {
 public:
  explicit Yard(World& world, LatLon place = {10, 20}, const NatureRules& rules = {true, true})
      : Site(world, place), world_(world), liquids_(world) {
    world.set_rules(rules);
  }

  Vec3 at(const Vec3& point) const { return (*this)(point.x, point.y, point.z); }
  Brush box(Tool tool, const Vec3& middle, const Vec3& sides, Material material = Material::brick) const {
    return {.tool = tool, .shape = Shape::box, .centre = at(middle), .material = material, .sides = sides};
  }
  Tally dig(const Vec3& middle, const Vec3& sides) const { return world_.apply(box(Tool::dig, middle, sides)); }
  Tally build(const Vec3& middle, const Vec3& sides, Material material = Material::brick) const {
    return world_.apply(box(Tool::build, middle, sides, material));
  }
  /// Gives how much that was.
  double pour(const Vec3& middle, const Vec3& sides, LiquidKind kind = LiquidKind::water) const {
    Brush brush = box(Tool::pour, middle, sides);
    brush.liquid = kind;
    return liquids_.pour(brush)[kind];
  }

  /// In metres above the site, or far below if there is no liquid.
  double level(double east, double north) const {
    return height_of(liquids_.surface_at((*this)(east, north)).value_or(Vec3(0)));
  }
  double liquid_within(double radius, LiquidKind kind = LiquidKind::water, const Vec3& middle = {}) const {
    return liquids_.count(at(middle), radius)[kind];
  }
  std::int64_t cells_within(double radius, Material material, const Vec3& middle = {}) const {
    return world_.count(at(middle), radius)[std::size_t(material)];
  }

 private:
  World& world_;
  WorldLiquids liquids_;
};

}  // namespace terrella
