#include "render/liquids/liquid_view.hpp"

#include "support/each_kind.hpp"
#include "support/yard.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

// As it is drawn for an eye.
class DrawnLiquid {
 public:
  DrawnLiquid(LiquidView& view, const Vec3& eye, double now) : eye_(eye) {
    view.update(eye, now, HUGE_VAL);
    view.collect(eye, 1e-3, [](const Sphere&) { return true; }, vertices_, indices_);
  }

  // Where a ray first meets it.
  std::optional<Vec3> hit(const Vec3& from, const Vec3& direction) const {
    double nearest = HUGE_VAL;
    for (std::size_t i = 0; i < indices_.size(); i += 3) {
      const auto corner = [&](std::size_t which) { return Vec3(vertices_[indices_[i + which]].position) + eye_; };
      const Vec3 found =
          glm::inverse(glm::dmat3(corner(1) - corner(0), corner(2) - corner(0), -direction)) * (from - corner(0));
      if (found.x >= -1e-6 && found.y >= -1e-6 && found.x + found.y <= 1 + 1e-6 && found.z > 0)
        nearest = std::min(nearest, found.z);
    }
    return nearest < HUGE_VAL ? std::optional(from + direction * nearest) : std::nullopt;
  }

 private:
  Vec3 eye_;
  std::vector<LiquidVertex> vertices_;
  std::vector<std::uint32_t> indices_;
};

TERRELLA_FOR_EACH_KIND(DrawnLiquids);

TEST_P(DrawnLiquids, ALakeIsLevelUpToItsBankIsSeenFromAfarAndGoesWhenDrained) {
  World world(scenes::ball(GetParam(), 3400));
  const Yard yard(world, {35, 50});
  world.apply({.centre = yard(0, 0, 4), .radius = 12});
  yard.pour({0, 0, -6}, {24, 24, 5});
  ASSERT_TRUE(settle(world).is_settled);
  LiquidView view(WorldState::of(world));
  const Vec3 down = -up_at(yard(0, 0));
  const double level = yard.level(0, 0);
  const DrawnLiquid near(view, yard(0, 0, 5), 0);
  for (int i = 0; i < 400; ++i) {
    const Vec3 above = yard(0, 0, 1) + LocalFrame::at(-down).bearing(137.5 * i) * (0.55 * std::sqrt(i));
    if (yard.height_of(world.ground_at(above).value_or(Hit()).position) > level - 0.15) continue;
    EXPECT_NEAR(yard.height_of(near.hit(above, down).value_or(Vec3(0))), level, 0.1) << i;
  }
  const DrawnLiquid far(view, yard(2000, 0, 900), 10);
  EXPECT_NEAR(yard.height_of(far.hit(yard(1, 1, 1), down).value_or(Vec3(0))), level, 0.5);
  WorldLiquids(world).drain(yard.box(Tool::drain, {}, Vec3(30)));
  EXPECT_FALSE(DrawnLiquid(view, yard(0, 0, 5), 20).hit(yard(1, 1, 1), down));
}

TEST_P(DrawnLiquids, AFallHidesTheCliffBehindItFromTopToBottom) {
  World world(scenes::ball(GetParam(), 3400));
  const Yard yard(world, {-15, -15});
  yard.dig({0, -15, -10}, {30, 30, 24});
  yard.dig({0, 14, -1}, {24, 20, 8});
  yard.dig({0, 2, -1}, {6, 8, 8});
  yard.pour({0, 14, -3}, {24, 20, 4});
  settle(world, 3);
  LiquidView view(WorldState::of(world));
  const DrawnLiquid drawn(view, yard(0, -20, -10), 0);
  for (int i = 0; i < 36; ++i) {
    int across = 0;
    for (int east = -12; east <= 12; ++east)
      across += int(drawn.hit(yard(0.5 * east, -8, -7 - 0.25 * i), yard(0, 1) - yard(0, 0)).has_value());
    EXPECT_GE(across, 8) << i;
  }
}

}  // namespace
}  // namespace terrella
