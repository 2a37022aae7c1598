#include <set>
#include <terrella/terrain/geography.hpp>

#include "support/each_kind.hpp"
#include "support/errors.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Geographies);

int seeds_to_try() { return std::getenv("TERRELLA_LONG") != nullptr ? 40 : 2; }

// By material.
std::array<int, 256> census_within(const PlanetParts& parts, const Sphere& sphere) {
  std::array<int, 256> counts{};
  for (const ChunkKey& key : parts.lattice().chunks_within(sphere)) {
    const Chunk chunk = parts.generator().generate_chunk(key);
    for (int i = 0; i < chunk_cells; ++i) ++counts[std::size_t(chunk[i].material)];
  }
  return counts;
}

void expect_to_run_downhill_between_banks(const Generator& generator, const RiverCourse& river) {
  const double radius = generator.radius();
  double last = HUGE_VAL;
  for (const Vec3& up : river.course) {
    const double bed = generator.height_at(up);
    const NaturalLiquid water = generator.liquid_over(up * (radius + bed + 0.05));
    const double level = water.kind == LiquidKind::water ? water.level : 0;
    ASSERT_LT(bed, level) << "it is dry at " << testing::PrintToString(lat_lon_of(up).latitude);
    ASSERT_LE(level, last + 0.02);
    last = level;
    // Wherever its water is said to end, the ground stands above it, until the banks sink into the sea.
    const LocalFrame frame = LocalFrame::at(up);
    for (double heading = 0; heading < 360 && level > 0 && water.edge > -60; heading += 90) {
      const Vec3 beside = up_at(up * radius + frame.bearing(heading) * (2.0 - water.edge));
      const Vec3 ground = beside * (radius + generator.height_at(beside));
      NaturalLiquid near;
      generator.liquids_at({&ground, 1}, 0, {&near, 1});
      if (near.kind != LiquidKind::none && near.edge > 1 && near.level > 0.4) {
        ASSERT_GT(generator.height_at(beside), near.level);
      }
    }
  }
  EXPECT_LT(last, 0.05) << "it does not reach the sea";
}

TEST(Rivers, NeverRiseAndReachTheSeaBetweenTheirBanks) {
  for (const Preset preset : scenes::geographic_presets) {
    for (int seed = 0; seed < seeds_to_try(); ++seed) {
      const double radius = std::array{1000.0, preset == Preset::continents ? scenes::earth_radius : 3400,
                                       60'000.0}[std::size_t(seed % 3)];
      SCOPED_TRACE(testing::Message() << name_of(preset) << " " << radius << " " << seed);
      const auto parts = make_parts({.preset = preset, .radius = radius, .seed = std::uint64_t(seed)});
      const std::vector<RiverCourse> rivers = parts->generator().rivers(12);
      EXPECT_GE(rivers.size(), 3U);
      EXPECT_TRUE(std::ranges::is_sorted(rivers, std::greater(), &RiverCourse::basin));
      for (const RiverCourse& river : rivers) expect_to_run_downhill_between_banks(parts->generator(), river);
    }
  }
}

TEST(Biomes, NumberAtLeastTenAndFollowLatitude) {
  for (const double radius : {1000.0, scenes::earth_radius}) {
    const auto parts = make_parts({.preset = Preset::continents, .radius = radius, .seed = 3});
    std::map<std::string_view, std::pair<double, int>> latitudes;
    for (int i = 0; i < 500; ++i) {
      const LatLon place = spiral_place(i, 500, 1);
      auto& [sum, count] = latitudes[parts->generator().biome_at(direction_of(place))];
      sum += std::abs(place.latitude);
      ++count;
    }
    EXPECT_GE(latitudes.size(), 12U);
    const auto mean = [&](std::string_view name) { return latitudes[name].first / latitudes[name].second; };
    EXPECT_LT(mean("rainforest"), mean("forest"));
    EXPECT_LT(mean("forest"), mean("snowfield"));
  }
}

TEST(Spawns, AreOnDryLandByWater) {
  for (const Preset preset : scenes::geographic_presets) {
    for (int seed = 0; seed < seeds_to_try(); ++seed) {
      const auto parts =
          make_parts({.preset = preset, .radius = seed % 2 == 0 ? 1000.0 : 3400, .seed = std::uint64_t(seed)});
      const Generator& generator = parts->generator();
      const Vec3 foot = scenes::ground_at(*parts, generator.find_spawn().lat_lon, 0.1);
      EXPECT_FALSE(generator.is_sea(foot));
      EXPECT_EQ(generator.liquid_over(foot).kind, LiquidKind::none);
      int wet = 0;
      for (int i = 0; i < 400; ++i) {
        const Vec3 near =
            scenes::ground_at(*parts, lat_lon_of(foot + LocalFrame::at(foot).bearing(i * 137.5) * (i / 10.0)), 0.1);
        wet += int(generator.is_sea(near) || generator.liquid_over(near).kind == LiquidKind::water);
      }
      EXPECT_GT(wet, 0) << name_of(preset) << " " << seed;
    }
  }
}

TEST_P(Geographies, HaveNoSurfaceInWhatTheirBoundsRuleOut) {
  int ruled_out = 0;
  for (const Preset preset : scenes::geographic_presets) {
    for (const auto& [radius, cell] :
         {std::pair{32.0, 1.0}, {1000.0, 1.0}, {40'000.0, 30.0}, {scenes::earth_radius, 1.0}}) {
      if (radius > 1e6 && preset == Preset::islands) continue;
      const auto parts = make_parts({.terrain = GetParam(),
                                     .preset = preset,
                                     .radius = radius,
                                     .cell_size = cell,
                                     .seed = 5,
                                     .relief = 1.5,
                                     .land = 0.4});
      const Generator& generator = parts->generator();
      for (int i = 0; i < 6 * seeds_to_try(); ++i) {
        const Vec3 ground = scenes::ground_at(*parts, random_place());
        // Each chunk, at any level, that holds a point of a true surface must be kept.
        for (int step = 0; step < 6; ++step) {
          const Vec3 point = ground + up_at(ground) * (step == 0 ? 0 : cell * random(-std::min(radius / 5, 150.0), 25));
          const ChunkKey finest = parts->lattice().cell_at(point).chunk();
          const Chunk chunk = generator.generate_chunk(finest);
          int solid = 0;
          for (int at = 0; at < chunk_cells; ++at) solid += int(is_solid(chunk[at].density));
          for (ChunkKey key = finest; key.level <= parts->lattice().root_level(); key = key.parent()) {
            const Filling filling = generator.classify(key);
            ruled_out += int(filling == Filling::air || filling == Filling::rock);
            ASSERT_TRUE(filling != Filling::air || solid == 0) << name_of(preset) << radius << " " << int(key.level);
            ASSERT_TRUE(filling != Filling::rock || solid == chunk_cells || finest.patch >= 10)
                << name_of(preset) << radius << " " << int(key.level);
            ASSERT_TRUE(filling == Filling::mixed || step > 0) << name_of(preset) << radius << " " << int(key.level);
          }
        }
      }
    }
  }
  EXPECT_GT(ruled_out, 50);
}

TEST_P(Geographies, HaveOresByDepthAndCavernsWithCrystalsPoolsAndLava) {
  const auto parts = make_parts({.terrain = GetParam(), .preset = Preset::continents, .radius = 3400, .seed = 7});
  const LatLon place = parts->generator().find_spawn().lat_lon;
  const auto shallow = census_within(*parts, {scenes::ground_at(*parts, place, -10), 15});
  const auto deep = census_within(*parts, {scenes::ground_at(*parts, place, -120), 100});
  const auto deepest = census_within(*parts, {scenes::ground_at(*parts, place, -220), 30});
  using enum Material;
  EXPECT_GT(shallow[std::size_t(coal_ore)], 0);
  EXPECT_EQ(deepest[std::size_t(coal_ore)], 0);
  for (const Material material : {air, iron_ore, gold, crystal, slate, limestone})
    EXPECT_GT(deep[std::size_t(material)], 0) << Palette()[material].name;

  std::set<LiquidKind> pools;
  for (int i = 0; i < 40'000; ++i)
    pools.insert(parts->generator()
                     .liquid_over(scenes::ground_at(
                         *parts, {place.latitude + random(-5, 5), place.longitude + random(-5, 5)}, random(-170, -30)))
                     .kind);
  EXPECT_EQ(pools, (std::set{LiquidKind::none, LiquidKind::water, LiquidKind::lava}));
}

Geography town_of_towers() {
  const Geography::Prefab tower = {{3, 3, 6}, std::vector(54, Material::brick)};
  return {{{.name = "town", .cover = Material::snow, .patches = Material::snow, .stands = {{"tower", 0.1}}}},
          {{.name = "tower", .form = Geography::Form::prefab, .prefab = tower}},
          {{.material = Material::lamp, .share = 1}}};
}

TEST_P(Geographies, TakeAGamesOwnBiomesPrefabsAndOresWithNoSeamAtBorders) {
  const auto parts = make_parts(with_geography(
      {.terrain = GetParam(), .preset = Preset::continents, .radius = 1700, .seed = 2, .relief = 0.3, .caves = 0},
      town_of_towers()));
  const Vec3 middle = scenes::ground_at(*parts, parts->generator().find_spawn().lat_lon);
  EXPECT_EQ(parts->generator().biome_at(up_at(middle)), "town");
  const auto counts = census_within(*parts, {middle, 40});
  for (const Material material : {Material::brick, Material::snow, Material::lamp})
    EXPECT_GT(counts[std::size_t(material)], 100);
  for (const Material material : {Material::trunk, Material::grass, Material::coal_ore})
    EXPECT_EQ(counts[std::size_t(material)], 0);
}

TEST(OwnGeographies, AreRefusedByTheEntryAtFault) {
  const Planet planet = {.preset = Preset::canyons};
  const auto refusal = [&](const std::string& words, auto&& spoil) {
    Geography geography = town_of_towers();
    spoil(geography);
    return fails_with(words, [&] { with_geography(planet, geography); });
  };
  EXPECT_TRUE(refusal("needs a biome on land", [](Geography& own) { own.biomes.clear(); }));
  EXPECT_TRUE(refusal("'town' has a stand of 'tower'", [](Geography& own) { own.plants.clear(); }));
  EXPECT_TRUE(refusal("do not fill its size", [](Geography& own) { own.plants[0].prefab.cells.pop_back(); }));
  EXPECT_TRUE(refusal("warmth", [](Geography& own) { own.biomes[0].warmth = NAN; }));
  EXPECT_TRUE(refusal("the ore '1': radius", [](Geography& own) { own.ores[0].radius = 9; }));
  EXPECT_TRUE(fails_with("earthlike has no geography", [] { with_geography({}, town_of_towers()); }));
  for (const Preset preset : scenes::geographic_presets) EXPECT_NO_THROW(with_geography(planet, geography_of(preset)));
}

}  // namespace
}  // namespace terrella
