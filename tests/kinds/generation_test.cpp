#include "base/job_pool.hpp"
#include "support/each_kind.hpp"
#include "support/simd_targets.hpp"
#include "voxel/edits/overlay.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Generation);

// Chunks from caves to treetops, in directions that need no trigonometry, so that they are the same on any platform.
std::vector<ChunkKey> sample_chunks(const PlanetParts& parts, std::uint64_t count) {
  std::vector<ChunkKey> keys;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t hash = mix(99, i);
    const Vec3 up = glm::normalize(Vec3(unit_interval(hash, 0), unit_interval(hash, 1), unit_interval(hash, 2)) - 0.5);
    const double height = parts.generator().has_ground() ? parts.generator().height_at(up) : 0;
    keys.push_back(parts.lattice().cell_at(up * (parts.planet().radius + height + 10 - 12 * double(i % 4))).chunk());
  }
  return keys;
}

std::uint64_t hash_of_planets(TerrainType terrain, JobPool& jobs, bool backward) {
  std::uint64_t total = 0;
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert, Preset::ball, Preset::empty}) {
    for (const auto& [radius, cell] : {std::pair{60.0, 1.0}, {3400.0, 0.5}, {scenes::earth_radius, 1.0}}) {
      const auto parts =
          make_parts({.terrain = terrain, .preset = preset, .radius = radius, .cell_size = cell, .seed = 11});
      const std::vector<ChunkKey> keys = sample_chunks(*parts, preset == Preset::earthlike ? 48 : 12);
      std::vector<std::uint64_t> hashes(keys.size());
      jobs.for_each_index(keys.size(), [&](std::size_t turn) {
        const std::size_t i = backward ? keys.size() - 1 - turn : turn;
        hashes[i] = parts->generator().generate_chunk(keys[i]).hash();
      });
      for (const std::uint64_t hash : hashes) total = mix(total, hash);
    }
  }
  return total;
}

// Worlds store only their edits, so these may never change: other terrain needs a new generator version.
TEST_P(Generation, HasItsGoldenHashOnEveryTargetInAnyOrderOnAnyThreads) {
  const std::uint64_t golden = GetParam() == TerrainType::hex ? 0xfceab194a965d910U : 0x1fb298ba756b65b2U;
  JobPool none(0);
  for_each_simd_target([&] { EXPECT_EQ(hash_of_planets(GetParam(), none, false), golden); });
  JobPool several(3);
  EXPECT_EQ(hash_of_planets(GetParam(), several, true), golden);
}

TEST_P(Generation, ASampleIsTheSameInEveryBlockThatHoldsIt) {
  Block block;
  Block other;
  for (const double radius : {45.0, 3400.0, scenes::earth_radius}) {
    Planet planet = scenes::earthlike(GetParam(), radius);
    planet.land = 0.3;
    planet.vegetation = 2;
    const auto parts = make_parts(planet);
    std::vector<ChunkKey> keys = sample_chunks(*parts, 40);
    for (const LatLon place : scenes::awkward_places())
      keys.push_back(parts->lattice().cell_at(scenes::ground_at(*parts, place)).chunk());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      ChunkKey key = keys[i];
      while (key.level < std::min(int(i % 5) - 1, parts->lattice().root_level() - 1)) key = key.parent();
      parts->generator().generate(i % 3 == 0 ? parts->lattice().seam_region(key) : parts->lattice().mesh_region(key),
                                  block);
      std::map<ChunkKey, Chunk> owners;
      for_each_run(block, [&](const ChunkKey& owner, int index, int offset, int count) {
        if (!parts->lattice().contains(owner)) return;
        if (!owners.contains(owner) && owner.level == 0) owners[owner] = parts->generator().generate_chunk(owner);
        if (!owners.contains(owner)) {
          parts->generator().generate({owner.patch, owner.level, owner.index() * chunk_size, chunk_size}, other);
          Cells cells{};
          for (int cell = 0; cell < chunk_cells; ++cell) {
            cells.density[std::size_t(cell)] = other.density[Block::offset(cell_local(cell))];
            cells.material[std::size_t(cell)] = other.material[Block::offset(cell_local(cell))];
          }
          owners[owner] = Chunk(cells);
        }
        for (int x = 0; x < count; ++x) {
          const Voxel voxel = owners[owner][index + x];
          ASSERT_EQ(voxel.density, block.density[offset + x]) << radius << " " << i;
          ASSERT_EQ(std::uint8_t(voxel.material), block.material[offset + x]) << radius << " " << i;
          ASSERT_EQ(is_solid(voxel.density), voxel.material != Material::air);
        }
      });
      if (HasFatalFailure()) return;
    }
  }
}

TEST_P(Generation, WhatTheBoundsRuleOutHasNoSurfaceAtAnyFinerLevel) {
  int ruled_out = 0;
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert}) {
    for (const double radius : {150.0, 3400.0, scenes::earth_radius}) {
      const auto parts =
          make_parts({.terrain = GetParam(), .preset = preset, .radius = radius, .seed = 5, .relief = 2, .land = 0.5});
      for (int i = 0; i < 150; ++i) {
        // Every chunk, at every level, that holds a point of the true surface must be kept.
        const Vec3 point = scenes::ground_at(*parts, random_place());
        for (ChunkKey key = parts->lattice().cell_at(point).chunk(); key.level <= parts->lattice().root_level();
             key = key.parent()) {
          ASSERT_EQ(parts->generator().classify(key), Filling::mixed);
        }
        ruled_out += int(parts->generator().classify(parts->lattice().cell_at(point + up_at(point) * 120.0).chunk()) ==
                         Filling::air);
      }
    }
  }
  EXPECT_GT(ruled_out, 1200);
}

TEST_P(Generation, GroundIsWhereTheGeneratorSays) {
  for (const double radius : {scenes::small_radius, scenes::earth_radius}) {
    Planet planet = scenes::earthlike(GetParam(), radius);
    planet.caves = planet.vegetation = 0;
    Terrain terrain(make_parts(planet));
    for (int i = 0; i < 60; ++i) {
      const Vec3 up = terrain.lattice().snap(random_direction());
      const double found = glm::length(find_ground(terrain, up).value_or(RayHit()).position) - radius;
      ASSERT_NEAR(found, terrain.generator().height_at(up), 0.7);
    }
  }
}

TEST_P(Generation, HasCavesStrataTreesAndUniformChunks) {
  Planet planet = scenes::earthlike(GetParam(), 3400);
  planet.land = 0.4;
  const auto parts = make_parts(planet);
  std::map<Material, int> counts;
  int cave_cells = 0;
  for (const ChunkKey& key : sample_chunks(*parts, 300)) {
    const Chunk chunk = parts->generator().generate_chunk(key);
    const Vec3 middle = parts->lattice().bounds(key).centre;
    const bool buried = glm::length(middle) < glm::length(scenes::ground_at(*parts, lat_lon_of(middle), -25));
    for (int i = 0; i < chunk_cells; ++i) {
      ++counts[chunk[i].material];
      cave_cells += int(buried && chunk[i].material == Material::air);
    }
  }
  EXPECT_GT(cave_cells, 100);
  using enum Material;
  for (const Material material : {grass, dirt, sand, snow, stone, limestone, slate, trunk, leaves, needles}) {
    EXPECT_GT(counts[material], 0) << Palette()[material].name;
  }
  EXPECT_EQ(parts->generator().generate_chunk(parts->lattice().cell_at({0, 4500, 0}).chunk()).heap_bytes(), 0U);
}

}  // namespace
}  // namespace terrella
