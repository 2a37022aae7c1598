#include "support/each_kind.hpp"

namespace terrella {
namespace {

TEST(Chunks, GiveBackTheirCellsHoweverManyRowsAreAlike) {
  std::size_t last_bytes = 0;
  for (const std::uint64_t variety : {1U, 2U, 40U, 1'000'000U}) {
    Cells cells{};
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      const std::uint64_t hash = mix(mix(1, i / chunk_size) % variety, variety > 1 ? i % chunk_size : 0);
      cells.set(i, {std::uint8_t(hash), Material(hash >> 8 & 255)});
    }
    const Chunk chunk(cells);
    EXPECT_EQ(chunk.cells().density, cells.density);
    EXPECT_EQ(chunk.cells().material, cells.material);
    for (int i = 0; i < chunk_cells; ++i) ASSERT_EQ(chunk[i], cells[std::size_t(i)]);
    EXPECT_EQ(chunk.heap_bytes() == 0, variety == 1);
    EXPECT_GE(chunk.heap_bytes(), std::exchange(last_bytes, chunk.heap_bytes()) * 2);
  }
}

TEST(Chunks, TakeWritesWithoutGrowingPastAPlainCopy) {
  std::mt19937 random(1);
  Cells plain{};
  Chunk chunk;
  for (int round = 0; round < 400; ++round) {
    // Blocks come first, so that the chunk has to start keeping densities part of the way through.
    const bool blocks = round < 200;
    const std::uint32_t gap = round % 10 == 9 ? 20 : 2000;
    std::vector<CellWrite> writes;
    for (auto i = random() % gap; i < chunk_cells; i += 1 + random() % gap) {
      const auto material = Material(random() % 3);
      const Voxel after = {blocks ? std::uint8_t(material == Material::air ? 0 : 255) : std::uint8_t(random()),
                           material};
      if (after != plain[i]) writes.push_back({std::uint16_t(i), plain[i], after});
      plain.set(i, after);
    }
    const Chunk before = std::exchange(chunk, chunk.with(writes));
    ASSERT_EQ(chunk.hash(), Chunk(plain).hash()) << round;
    ASSERT_EQ(before.writes_to(chunk), writes) << round;
    ASSERT_LE(chunk.heap_bytes(), (blocks ? 1U : 2U) * (chunk_cells + 256));
  }
}

TERRELLA_FOR_EACH_KIND(Ranges);

TEST_P(Ranges, HoldEveryCellWithinTheirSphere) {
  int ranges = 0;
  for (const double radius : {50.0, scenes::small_radius, scenes::earth_radius}) {
    const auto parts = make_parts(scenes::ball(GetParam(), radius));
    for (int i = 0; i < 300; ++i) {
      const Vec3 near_a_pentagon = direction_of({scenes::pentagon_latitude, 0}) + random_direction() * (20 / radius);
      const Vec3 up = i % 2 == 0 ? random_direction() : up_at(near_a_pentagon);
      const Sphere sphere = {up * radius * random(0.75, 1.6), random(0, 9)};
      const std::optional<CellRange> range = parts->lattice().cells_within(sphere);
      ranges += int(range.has_value());
      for (int k = 0; range && k < 200; ++k) {
        const Cell cell = parts->lattice().cell_at(sphere.centre + random_direction() * sphere.radius);
        if (sphere.distance_to(parts->lattice().centre(cell)) > 0) continue;
        ASSERT_EQ(cell.patch, range->patch);
        ASSERT_EQ(glm::clamp(cell.at, range->low, range->high), cell.at);
      }
    }
  }
  EXPECT_GT(ranges, 400);
}

TEST_P(Ranges, ACapsuleGetsEveryTriangleThatComesWithinIt) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  int touching = 0;
  for (const LatLon place : scenes::awkward_places()) {
    const Vec3 middle = direction_of(place) * scenes::small_radius;
    for (int i = 0; i < 4; ++i) stamp(terrain, random_brush(middle, 3));
    std::vector<Triangle> all;
    terrain.parts().collider().collect_triangles(terrain, {middle, Vec3(0), 8}, all);
    for (int i = 0; i < 50; ++i) {
      const Capsule capsule = {middle + random_direction() * 2.0, random_direction() * random(0, 2), random(0.2, 1)};
      std::vector<Triangle> near;
      terrain.parts().collider().collect_triangles(terrain, capsule, near);
      for (const Triangle& triangle : all) {
        const auto is_within = [&capsule](const Vec3& corner) {
          return capsule.squared_distance_from_axis(corner) < capsule.radius * capsule.radius;
        };
        if (std::ranges::none_of(triangle.corners, is_within)) continue;
        ++touching;
        ASSERT_NE(std::ranges::find(near, triangle.corners, &Triangle::corners), near.end());
      }
    }
  }
  EXPECT_GT(touching, 500);
}

}  // namespace
}  // namespace terrella
