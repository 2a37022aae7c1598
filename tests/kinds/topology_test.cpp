#include <set>

#include "support/each_kind.hpp"
#include "support/simd_targets.hpp"
#include "support/surface_sums.hpp"
#include "voxel/edits/overlay.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Topology);

ProtoMesh mesh_of(const PlanetParts& parts, const ChunkKey& key) {
  Block block;
  parts.generator().generate(parts.lattice().mesh_region(key), block);
  return parts.mesher().mesh(key, block, nullptr);
}

TEST_P(Topology, ABlockIsLaidOutWithTheVeryRowsThatItsLatticeGives) {
  const auto parts = make_parts(scenes::ball(GetParam(), 110));
  const Lattice& lattice = parts->lattice();
  Block block;
  for (const ChunkKey& key : scenes::all_chunks(*parts, 0)) {
    if (key.x != 0) continue;
    const Region region =
        key.y % 2 == 0 || lattice.extent(key).y == 1 ? lattice.mesh_region(key) : lattice.seam_region(key);
    lattice.lay_out(region, block);
    int wrong = 0;
    for_each_row(region.size, [&](int y, int z) {
      const auto parts_of = [](const Row& row) { return std::tuple(row.patch, row.y, row.z, row.origin, row.axis); };
      wrong += int(parts_of(block.row(y, z)) !=
                   parts_of(lattice.row(key.patch, region.level, region.first.y + y, region.first.z + z)));
    });
    ASSERT_EQ(wrong, 0);
  }
}

TEST_P(Topology, AMeshReadsOnlyNeighboursThatKnowOfIt) {
  const auto parts = make_parts(scenes::ball(GetParam(), 50));
  Block block;
  for (int level = 0; level <= parts->lattice().root_level(); ++level) {
    for (const ChunkKey& key : scenes::all_chunks(*parts, level)) {
      if (std::abs(key.x) > 1) continue;
      std::set<ChunkKey> around = {key};
      for (const Neighbour& next : parts->lattice().neighbours(key)) around.insert(next.key);
      parts->lattice().lay_out(parts->lattice().mesh_region(key), block);
      std::map<ChunkKey, std::vector<Int3>> read;
      for_each_run(block, [&](const ChunkKey& owner, int index, int /*offset*/, int count) {
        if (owner == key || !parts->lattice().contains(owner)) return;
        read[owner].insert(read[owner].end(), {cell_local(index), cell_local(index + count - 1)});
      });
      for (const auto& [owner, cells] : read) {
        ASSERT_TRUE(around.contains(owner));
        const std::vector<Neighbour> readers = parts->lattice().neighbours(owner);
        // The scheduler counts on these margins.
        const int margin = owner.patch == key.patch ? 2 : 4;
        for (const Int3& cell : cells) {
          ASSERT_TRUE(std::ranges::any_of(readers,
                                          [&](const Neighbour& back) {
                                            const Int3 beyond = cell + back.side * margin;
                                            return back.key == key && (beyond >> 4) == back.side;
                                          }))
              << int{owner.patch} << " from " << int{key.patch};
        }
      }
    }
  }
}

TEST_P(Topology, EveryPositionIsInOneCellWithinItsChunksBounds) {
  for (const double radius : {32.0, 300.0, scenes::earth_radius}) {
    const auto parts = make_parts(scenes::ball(GetParam(), radius));
    std::vector<LatLon> places = scenes::awkward_places();
    for (int i = 0; i < 300; ++i) places.push_back(random_place());
    for (const LatLon place : places) {
      const Vec3 position = direction_of(place) * radius * random(0.75, 1.6);
      const Cell cell = parts->lattice().cell_at(position);
      ASSERT_TRUE(parts->lattice().contains(cell.chunk()));
      ASSERT_TRUE(parts->lattice().cell_at(parts->lattice().centre(cell)) == cell);
      ASSERT_LT(glm::distance(parts->lattice().centre(cell), position), 1.3 * parts->lattice().cell_size());
      for (ChunkKey key = cell.chunk(); key.level <= parts->lattice().root_level(); key = key.parent()) {
        ASSERT_LE(parts->lattice().bounds(key).distance_to(position), 0);
      }
    }
  }
}

TEST_P(Topology, ChunksWithinASphereAreThoseThatTouchIt) {
  const auto parts = make_parts(scenes::ball(GetParam(), 50));
  const std::vector<ChunkKey> all = scenes::all_chunks(*parts, 0);
  for (const LatLon place : scenes::awkward_places()) {
    const Sphere sphere = {direction_of(place) * random(10, 110), random(1, 30)};
    const std::vector<ChunkKey> found = parts->lattice().chunks_within(sphere);
    for (int i = 0; i < 500; ++i) {
      const ChunkKey key =
          parts->lattice().cell_at(sphere.centre + random_direction() * random(0, sphere.radius)).chunk();
      ASSERT_EQ(std::ranges::count(found, key), std::ranges::count(all, key));
    }
  }
}

TEST_P(Topology, WholePlanetsAreClosedAndFaceOutwardAtEveryLevel) {
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert}) {
    const auto parts = make_parts({.terrain = GetParam(), .preset = preset, .radius = 40, .seed = 3});
    for (int level = 0; level <= parts->lattice().root_level(); ++level) {
      SurfaceSums sums;
      for (const ChunkKey& key : scenes::all_chunks(*parts, level)) {
        const Filling filling = parts->generator().classify(key);
        if (filling == Filling::air || filling == Filling::rock) continue;
        const ProtoMesh mesh = mesh_of(*parts, key);
        sums += SurfaceSums::of(mesh, ProtoMesh::body, mesh.step);
        const Sphere bounds = parts->lattice().bounds(key);
        for (const Vertex& vertex : mesh.vertices) ASSERT_LE(bounds.distance_to(mesh.position(vertex)), 0.01);
      }
      EXPECT_EQ(sums.open_edges, 0U) << level;
      EXPECT_NEAR(sums.volume / (4 * std::numbers::pi / 3 * 40 * 40 * 40), 1, 0.3) << level;
    }
  }
}

TEST_P(Topology, ABallHasASpheresVolumeAndNormals) {
  const auto parts = make_parts(scenes::ball(GetParam(), 48));
  for (const int level : {0, 1}) {
    SurfaceSums sums;
    for (const ChunkKey& key : scenes::all_chunks(*parts, level)) {
      if (parts->generator().classify(key) != Filling::mixed) continue;
      const ProtoMesh mesh = mesh_of(*parts, key);
      sums += SurfaceSums::of(mesh, ProtoMesh::body, mesh.step);
      for (const Vertex& vertex : mesh.vertices)
        ASSERT_GT(glm::dot(Vec3(vertex.normal()), up_at(mesh.position(vertex))), 0.999);
    }
    EXPECT_NEAR(sums.volume / (4 * std::numbers::pi / 3 * 48 * 48 * 48), 1, 0.005);
  }
}

TEST_P(Topology, EditedMeshesAreTheSameWithEveryInstructionSet) {
  Terrain terrain(make_parts(scenes::earthlike(GetParam(), 3400)));
  const PlanetParts& parts = terrain.parts();
  const OverlayLookup lookup = [&terrain](const ChunkKey& key) {
    const EditRecord* record = terrain.edits().find(key);
    return record != nullptr ? record->overlay.get() : nullptr;
  };
  Block block;
  Block parent;
  for (const LatLon place : scenes::awkward_places()) {
    const Vec3 middle = scenes::ground_at(parts, place);
    for (int i = 0; i < 5; ++i) stamp(terrain, random_brush(middle, 6));
    const ChunkKey finest = parts.lattice().cell_at(middle + LocalFrame::at(place).north * 2.0).chunk();
    for (const ChunkKey& key : {finest, finest.parent()}) {
      std::optional<ProtoMesh> first;
      for_each_simd_target([&] {
        parts.generator().generate(parts.lattice().mesh_region(key), block);
        parts.generator().generate(parts.lattice().seam_region(key), parent);
        for (Block* each : {&block, &parent}) apply_overlays(lookup, parts.lattice(), *each);
        const ProtoMesh mesh = parts.mesher().mesh(key, block, &parent);
        if (!first) first = mesh;
        EXPECT_FALSE(mesh.empty());
        EXPECT_TRUE(mesh == first);
      });
    }
  }
}

TEST(Prisms, HaveNormalsAtRightAnglesToTheirFaces) {
  for (const double radius : {100.0, scenes::earth_radius}) {
    const auto parts = make_parts(scenes::earthlike(TerrainType::hex, radius));
    for (const LatLon place : scenes::awkward_places()) {
      for (const ChunkKey& key : parts->lattice().chunks_within({scenes::ground_at(*parts, place), 2})) {
        const ProtoMesh mesh = mesh_of(*parts, key);
        mesh.for_each_triangle(ProtoMesh::body, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
          const Vec3 across = glm::cross(Vec3(b.steps() - a.steps()), Vec3(c.steps() - a.steps()));
          ASSERT_GT(glm::dot(glm::normalize(across), Vec3(a.normal())), 0.999) << radius << " " << place.latitude;
        });
      }
    }
  }
}

// An edge that only one triangle has must be at the rim of the patch of chunks, far from the place in its middle. Since
// vertices are compared as integers, that shows that borders agree exactly, not merely to 1% of a cell.
TEST_P(Topology, BorderVerticesAgreeOnPlanetsOfAnySize) {
  for (const double radius : {100.0, 100'000.0, scenes::earth_radius}) {
    const auto parts = make_parts(scenes::earthlike(GetParam(), radius));
    for (const LatLon place : scenes::awkward_places()) {
      const Vec3 middle = scenes::ground_at(*parts, place);
      std::map<std::array<std::int64_t, 6>, int> balance;
      for (const ChunkKey& key : parts->lattice().chunks_within({middle, 6})) {
        const ProtoMesh mesh = mesh_of(*parts, key);
        mesh.for_each_triangle(ProtoMesh::body, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
          for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
            if (glm::distance((mesh.position(from) + mesh.position(to)) / 2.0, middle) > 4) continue;
            const glm::i64vec3 p = mesh.steps(from);
            const glm::i64vec3 q = mesh.steps(to);
            ++balance[{p.x, p.y, p.z, q.x, q.y, q.z}];
            --balance[{q.x, q.y, q.z, p.x, p.y, p.z}];
          }
        });
      }
      ASSERT_FALSE(balance.empty());
      for (const auto& [edge, count] : balance) ASSERT_EQ(count, 0) << radius << " " << place.latitude;
    }
  }
}

}  // namespace
}  // namespace terrella
