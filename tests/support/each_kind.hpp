#pragma once

#include <gtest/gtest.h>

#include <random>

#include "support/scenes.hpp"
#include "voxel/edits/brush.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// The base of the conformance suites, which run against every kind.
class EachKind : public testing::TestWithParam<TerrainType> {
 protected:
  double random(double low, double high) { return low + (high - low) * double(engine_() >> 11) * 0x1p-53; }
  LatLon random_place() { return {degrees(std::asin(random(-1, 1))), random(-180, 180)}; }
  Vec3 random_direction() { return direction_of(random_place()); }

  static Edit stamp(Terrain& terrain, const Brush& brush) {
    Edit edit = resolve(terrain, brush);
    terrain.apply(edit);
    return edit;
  }

  Brush random_brush(const Vec3& near, double spread) {
    return {Tool(int(random(0, 5))),
            Shape(int(random(0, 3))),
            near + random_direction() * random(0, spread),
            random(1, 5),
            Material(int(random(2, 24))),
            random(0.3, 1)};
  }

 private:
  std::mt19937_64 engine_{1};
};

}  // namespace terrella

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class's name.
#define TERRELLA_FOR_EACH_KIND(Suite)                                                            \
  class Suite : public EachKind {};                                                              \
  INSTANTIATE_TEST_SUITE_P(Kinds, Suite, testing::Values(TerrainType::hex, TerrainType::smooth), \
                           [](const auto& chosen) { return std::string(name_of(chosen.param)); })
// NOLINTEND(bugprone-macro-parentheses)
