#include <bit>

#include "base/job_pool.hpp"
#include "support/each_kind.hpp"
#include "support/simd_targets.hpp"
#include "voxel/edits/overlay.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Generation);

std::uint64_t add_chunks(std::uint64_t total, const PlanetParts& parts, std::uint64_t count, JobPool& jobs,
                         bool backward) {
  const std::vector<ChunkKey> keys = scenes::sample_chunks(parts, count);
  std::vector<std::uint64_t> hashes(keys.size());
  jobs.for_each_index(keys.size(), [&](std::size_t turn) {
    const std::size_t i = backward ? keys.size() - 1 - turn : turn;
    hashes[i] = parts.generator().generate_chunk(keys[i]).hash();
  });
  for (const std::uint64_t hash : hashes) total = mix(total, hash);
  return total;
}

std::uint64_t hash_of_planets(TerrainType terrain, JobPool& jobs, bool backward) {
  std::uint64_t total = 0;
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert, Preset::ball, Preset::empty}) {
    for (const auto& [radius, cell] : {std::pair{60.0, 1.0}, {3400.0, 0.5}, {scenes::earth_radius, 1.0}}) {
      const auto parts =
          make_parts({.terrain = terrain, .preset = preset, .radius = radius, .cell_size = cell, .seed = 11});
      total = add_chunks(total, *parts, preset == Preset::earthlike ? 48 : 12, jobs, backward);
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

// Of the cells, and of the liquids along the largest river and in the rock under it.
std::uint64_t hash_of_geographies(TerrainType terrain, JobPool& jobs, bool backward) {
  std::uint64_t total = 0;
  for (const auto& [preset, radius, cell] : {std::tuple{Preset::continents, 1000.0, 1.0},
                                             {Preset::continents, scenes::earth_radius, 1.0},
                                             {Preset::islands, 1500.0, 0.5},
                                             {Preset::canyons, 2000.0, 1.0},
                                             {Preset::volcanic, 1000.0, 1.0},
                                             {Preset::volcanic, 60.0, 1.0}}) {
    const auto parts =
        make_parts({.terrain = terrain, .preset = preset, .radius = radius, .cell_size = cell, .seed = 11});
    total = add_chunks(total, *parts, 64, jobs, backward);
    for (const RiverCourse& river : parts->generator().rivers(1)) {
      for (std::size_t i = 0; i < river.course.size(); i += river.course.size() / 6 + 1) {
        for (const double depth : {0, 70}) {
          const Vec3 point = river.course[i] * (radius + parts->generator().height_at(river.course[i]) - depth);
          total = mix(total, parts->generator().generate_chunk(parts->lattice().cell_at(point).chunk()).hash());
          total = mix(total, std::bit_cast<std::uint32_t>(parts->generator().liquid_over(point).level));
        }
      }
    }
  }
  return total;
}

std::uint64_t golden_geographies(TerrainType terrain) {
  return terrain == TerrainType::hex ? 0xc05a9844ac364c8eU : 0x1c1ab8addf0c027fU;
}

TEST_P(Generation, HasTheGoldenHashOfItsGeographiesInAnyOrderOnAnyThreads) {
  JobPool several(3);
  EXPECT_EQ(hash_of_geographies(GetParam(), several, true), golden_geographies(GetParam()));
}

TEST_P(Generation, HasTheGoldenHashOfItsGeographiesOnEveryTarget) {
  JobPool none(0);
  for_each_simd_target(
      [&] { EXPECT_EQ(hash_of_geographies(GetParam(), none, false), golden_geographies(GetParam())); });
}

TEST_P(Generation, ASampleIsTheSameInEveryBlockThatHoldsIt) {
  Block block;
  Block other;
  for (const auto& [preset, radius] : {std::pair{Preset::earthlike, 45.0},
                                       {Preset::earthlike, 3400.0},
                                       {Preset::earthlike, scenes::earth_radius},
                                       {Preset::continents, 45.0},
                                       {Preset::continents, scenes::earth_radius},
                                       {Preset::canyons, 1000.0},
                                       {Preset::volcanic, 1000.0}}) {
    Planet planet = scenes::earthlike(GetParam(), radius);
    planet.preset = preset;
    planet.land = 0.3;
    planet.vegetation = 2;
    const auto parts = make_parts(planet);
    std::vector<ChunkKey> keys = scenes::sample_chunks(*parts, 40);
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
  for (const ChunkKey& key : scenes::sample_chunks(*parts, 300)) {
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
