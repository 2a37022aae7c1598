#include "generate/heightmap/heightmap.hpp"

#include "generate/classic/landscape.hpp"
#include "generate/heightmap/portable_angles.hpp"
#include "generate/planet_record.hpp"
#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/simd_targets.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(GivenLandscapes);

// White noise on a slope from west to east, which makes a cliff at the map's edge: as rough as a map can be.
HeightGrid noisy_grid(int width, int height, bool rows_on_poles = false) {
  HeightGrid grid = {width, height, -1000, 1, {}, rows_on_poles};
  for (int i = 0; i < width * height; ++i)
    grid.codes.push_back(std::uint16_t(i % width * 1500 / width + int(mix(5, std::uint64_t(i)) % 700)));
  return grid;
}

Planet mapped(Planet planet, HeightGrid grid, const MapPlacement& placement) {
  planet.heightmap = std::make_shared<const Heightmap>(std::move(grid), placement);
  return planet;
}

Planet with_ripples(Planet planet, const std::string& name = "ripples") {
  const auto ripples = [](const Vec3& up) {
    return Surface{200 * up.x * up.y + 6 * std::sin(40 * up.z), up.y > 0 ? Material::gold : Material::air};
  };
  planet.landscape = std::make_shared<const CustomLandscape>(CustomLandscape{name, -40, 60, 1.2, ripples});
  return planet;
}

TEST(PortableAngles, AgreeWithThePlatforms) {
  for (int i = -2000; i <= 2000; ++i) {
    const double angle = i * 0.00157;
    ASSERT_NEAR(portable_atan2(3 * std::sin(angle), 3 * std::cos(angle)), angle, 1e-11);
    ASSERT_NEAR(portable_sine(std::abs(angle)), std::sin(std::abs(angle)), 1e-11);
  }
}

TEST(Heightmap, PassesThroughItsSamplesAndNeverOvershoots) {
  for (const auto& [width, height] : {std::pair{48, 24}, {31, 40}, {100, 7}}) {
    const HeightGrid grid = noisy_grid(width, height);
    const Heightmap map(grid, {.height_scale = -2, .height_offset = 7, .left_longitude = 30});
    const auto height_at = [&](double x, double y) {
      const LatLon place = {90 - 180 * (y + 0.5) / grid.height, 30 + 360 * (x + 0.5) / grid.width};
      return map.read(map.locate(direction_of(place)), 0).height;
    };
    for (int y = 3; y < height - 3; ++y) {
      for (int x = 0; x < width; ++x) {
        ASSERT_NEAR(height_at(x, y), 7 - 2 * (grid.row(y)[std::size_t(x)] - 1000), 1e-4);
        const auto [low, high] =
            std::minmax({height_at(x, y), height_at(x + 1, y), height_at(x, y + 1), height_at(x + 1, y + 1)});
        const double between = height_at(x + 0.3, y + 0.8);
        ASSERT_TRUE(between > low - 1e-4 && between < high + 1e-4);
      }
    }
  }
}

TEST(Heightmap, HasNoStepAtTheDateLineOrThePolesAtAnyLevelOrShape) {
  for (const HeightGrid& grid :
       {noisy_grid(64, 32), noisy_grid(33, 77), noisy_grid(1, 1), noisy_grid(200, 1), noisy_grid(1, 50),
        noisy_grid(2, 2), noisy_grid(64, 33, true), noisy_grid(200, 2, true), noisy_grid(3, 50, true)}) {
    const Landscape landscape(mapped({.radius = 100'000}, grid, {}));
    for (const double resolution : {4.0, 20'000.0, 200'000.0}) {
      const auto height_at = [&](LatLon place) {
        const Vec3 up = direction_of(place);
        Ground ground;
        landscape.sample({&up, 1}, resolution, {&ground, 1});
        return ground.height;
      };
      for (int angle = -90; angle <= 90; angle += 5) {
        ASSERT_NEAR(height_at({double(angle), 179.999999}), height_at({double(angle), -179.999999}), 0.05);
        for (const double pole : {-90.0, 90.0})
          ASSERT_NEAR(height_at({pole * 0.99999999, 2.0 * angle}), height_at({pole, 0}), 0.05)
              << grid.width << "x" << grid.height;
      }
    }
  }
}

TEST(Heightmap, FarLevelsAverageWhatTheyCannotShow) {
  HeightGrid stripes = {510, 255, 0, 1, {}};
  for (int i = 0; i < 510 * 255; ++i) stripes.codes.push_back(i % 2 == 0 ? 0 : 1000);
  const Heightmap map(stripes, {});
  for (int i = 0; i < 100; ++i) ASSERT_NEAR(map.read({i * 0.00997, i * 0.01}, map.level_for(0.05)).height, 500, 1);
  EXPECT_NEAR(map.read({0.5 / 510, 0.5}, map.level_for(0.01)).height, 0, 1e-6);
}

TEST(Heightmap, WithRowsOnThePolesIsInPlaceAtEveryLevel) {
  HeightGrid slope = {360, 181, 0, 1, {}, true};
  for (int i = 0; i < 360 * 181; ++i) slope.codes.push_back(std::uint16_t(i / 360 * 100));
  const Heightmap map(slope, {});
  for (std::size_t level = 0; level < 4; ++level) {
    for (const double down : {0.2, 0.5, 0.77}) EXPECT_NEAR(map.read({0.3, down}, level).height, 18'000 * down, 5);
  }
}

TEST(Heightmap, IsFittedWithItsZeroOrMostOfItUnderTheSea) {
  HeightGrid grid = noisy_grid(64, 32);
  MapPlacement placement;
  fit_to_planet(grid, {.radius = scenes::earth_radius}, placement);
  EXPECT_EQ(placement.height_offset, 0);
  EXPECT_NEAR(Heightmap(grid, placement).highest(), 8000, 400);

  grid.base = 5000;
  for (const auto& [preset, share] : {std::pair{Preset::earthlike, 0.7}, {Preset::moon, 0.5}}) {
    fit_to_planet(grid, {.preset = preset, .radius = 32, .relief = 2}, placement);
    EXPECT_NO_THROW(validate(mapped({.radius = 32}, grid, placement)));
    const auto sunk = std::ranges::count_if(grid.codes, [&](std::uint16_t code) {
      return (5000 + code) * placement.height_scale + placement.height_offset < 0;
    });
    EXPECT_NEAR(double(sunk) / 2048, share, 0.03);
  }
}

TEST(HeightGrid, KeepsSixteenBitsExactlyAndFillsGaps) {
  const std::vector<float> whole = {-32'768, 32'767, 0, 1};
  EXPECT_TRUE(quantise_heights(2, 2, whole) == HeightGrid({2, 2, -32'768, 1, {0, 65'535, 32'768, 32'769}}));
  const HeightGrid real = quantise_heights(3, 1, std::vector{0.25F, 0.3F, 0.5F});
  EXPECT_NEAR(real.base + real.step * real.codes[1], 0.3, 0.25 / 65'535);

  std::vector<float> samples(400);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = std::floor(float(i) / 20);
  for (std::size_t i = 0; i < 25; ++i) samples[167 + i % 5 + i / 5 * 20] = i == 0 ? -3.4e38F : NAN;
  EXPECT_EQ(fill_gaps(20, 20, samples), 25);
  for (std::size_t i = 0; i < samples.size(); ++i) ASSERT_NEAR(samples[i], std::floor(float(i) / 20), 1.5);
  std::vector<float> nothing(6, NAN);
  EXPECT_TRUE(fails_with("has no heights", [&] { fill_gaps(3, 2, nothing); }));
}

TEST(HeightGrid, UnpacksWhatWasPackedAndNothingElse) {
  HeightGrid grid = noisy_grid(5, 70);
  grid.codes[7] = 65'535;
  std::vector<std::uint8_t> packed = pack_heights(grid);
  EXPECT_TRUE(unpack_heights(packed) == grid);
  for (std::size_t size = 0; size < packed.size(); ++size) ASSERT_FALSE(unpack_heights(std::span(packed).first(size)));
  for (std::uint8_t& byte : packed) {
    byte ^= 0x81;
    const std::optional<HeightGrid> changed = unpack_heights(packed);
    ASSERT_TRUE(!changed || changed->codes.size() == grid.codes.size());
    byte ^= 0x81;
  }
  packed.push_back(0);
  EXPECT_FALSE(unpack_heights(packed));
}

TEST(PlanetRecord, CarriesAHeightmapAndTrustsNoneOfIt) {
  const Planet planet = mapped({.seed = 3}, noisy_grid(40, 20), {0.1 / 3, -2, 11, 0.5});
  const PlanetRecord record = record_of(planet);
  EXPECT_EQ(record.attachment, planet.heightmap->packed());
  EXPECT_TRUE(planet_from(record, {}) == planet);
  EXPECT_FALSE(planet == Planet{.seed = 3});

  const auto refused = [&record](const std::string& words, auto&& change) {
    PlanetRecord changed = record;
    change(changed);
    EXPECT_THROW(planet_from(changed, {}), UsageError) << words;
    EXPECT_TRUE(fails_with(words, [&] { planet_from(changed, {}); }));
  };
  const auto attach = [](std::vector<std::uint8_t> bytes) {
    return [shared = std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes))](PlanetRecord& r) {
      r.attachment = shared;
    };
  };
  refused("is missing", [](PlanetRecord& r) { r.attachment.reset(); });
  refused("is damaged", attach(std::vector<std::uint8_t>(100, 255)));
  refused("heightmap fails its checksum", attach(pack_heights(noisy_grid(20, 40))));
  refused("heightmap fails its checksum", [](PlanetRecord& r) { r.values["height_offset"] = "1"; });
  refused("detail must be", [](PlanetRecord& r) { r.values["detail"] = "1e9"; });
  refused("not a finite number", [](PlanetRecord& r) { r.values["height_scale"] = "nan"; });
  refused("needs a radius of at least", [](PlanetRecord& r) { r.values["radius"] = "40"; });
  refused("fail their checksum", [](PlanetRecord& r) { r.values.erase("heightmap"); });
}

TEST(PlanetRecord, NamesALandscapeThatTheProgramMustHave) {
  const Planet planet = with_ripples({});
  PlanetRecord record = record_of(planet);
  EXPECT_EQ(planet_from(record, {planet.landscape}).landscape, planet.landscape);
  EXPECT_EQ(planet_from(record_of({}), {planet.landscape}).landscape, nullptr);
  EXPECT_FALSE(planet == with_ripples({}, "ripples 2"));
  EXPECT_TRUE(fails_with("needs the landscape 'ripples', and this program has none", [&] { planet_from(record, {}); }));
  EXPECT_TRUE(
      fails_with("this program has 'other'", [&] { planet_from(record, {with_ripples({}, "other").landscape}); }));
  const auto changed = std::make_shared<CustomLandscape>(*planet.landscape);
  changed->highest = 61;
  EXPECT_TRUE(fails_with("another version of the landscape", [&] { planet_from(record, {changed}); }));
  record.values["landscape"] = "ripplez";
  EXPECT_TRUE(fails_with("fail their checksum", [&] { planet_from(record, {planet.landscape}); }));

  EXPECT_TRUE(fails_with("lowest must be from -25", [] { validate(with_ripples({.radius = 100})); }));
  EXPECT_TRUE(fails_with("needs a name", [] { validate(with_ripples({}, "a\nb")); }));
  EXPECT_TRUE(fails_with("not both", [&] { validate(mapped(planet, noisy_grid(1, 1), {0})); }));
  changed->surface = nullptr;
  EXPECT_TRUE(fails_with("no surface function", [&] { validate(Planet{.landscape = changed}); }));
}

TEST_P(GivenLandscapes, TheGroundIsWhereACustomOneSays) {
  const Planet planet = with_ripples({.terrain = GetParam(), .radius = 425, .caves = 0});
  Terrain terrain(make_parts(planet));
  std::vector<LatLon> places = scenes::awkward_places();
  while (places.size() < 40) places.push_back(random_place());
  for (const LatLon place : places) {
    const Vec3 up = direction_of(place);
    const RayHit hit = find_ground(terrain, up).value_or(RayHit());
    ASSERT_NEAR(glm::length(hit.position) - 425, std::clamp(planet.landscape->surface(up).height, -40.0, 60.0), 1);
    if (std::abs(up.y) < 0.02) continue;
    ASSERT_EQ(hit.material, up.y > 0 ? Material::gold : Material::stone);
  }
}

// A chunk that is wrongly taken for air or rock is a hole in the planet.
TEST_P(GivenLandscapes, NoChunkThatHoldsTheSurfaceIsSkippedAtAnyLevel) {
  std::vector<Planet> planets = {with_ripples({.terrain = GetParam(), .radius = 425})};
  HeightGrid needles = {600, 300, 0, 1, std::vector<std::uint16_t>(180'000)};
  for (std::size_t i = 0; i < needles.codes.size(); i += 997) needles.codes[i] = 300;
  for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert, Preset::ball}) {
    const Planet plain = {.terrain = GetParam(), .preset = preset, .seed = 2};
    planets.push_back(mapped(plain, noisy_grid(300, 200), {.height_scale = 0.3, .detail = 2}));
    planets.push_back(mapped(plain, needles, {.detail = 0}));
  }
  planets.push_back(mapped(scenes::earthlike(GetParam(), scenes::earth_radius), noisy_grid(900, 450), {8}));
  planets.push_back(mapped({.terrain = GetParam()}, noisy_grid(300, 151, true), {.height_scale = 0.3}));
  for (const Planet& planet : planets) {
    const auto parts = make_parts(planet);
    for (int i = 0; i < 60; ++i) {
      const int needle = 997 * 3 * i;
      const int needle_row = needle / 600;
      const LatLon place = i % 3 == 0 ? LatLon{random(-1, 1) < 0 ? random(-90, -88) : random(88, 90), random(-180, 180)}
                           : i % 3 == 1 ? LatLon{89.7 - 0.6 * needle_row, needle % 600 * 0.6 - 179.7}
                                        : random_place();
      for (ChunkKey key = parts->lattice().cell_at(scenes::ground_at(*parts, place)).chunk();; key = key.parent()) {
        ASSERT_EQ(parts->generator().classify(key), Filling::mixed)
            << place.latitude << " " << place.longitude << " " << int{key.level};
        if (key.level == parts->lattice().root_level()) break;
      }
    }
  }
}

// Clients regenerate the terrain from the map, so this may never change.
TEST_P(GivenLandscapes, AHeightmapHasItsGoldenHashOnEveryTarget) {
  const auto hash_of_mapped_planets = [] {
    std::uint64_t total = 0;
    for (const Preset preset : {Preset::earthlike, Preset::moon, Preset::desert, Preset::ball}) {
      for (const auto& [radius, width] : {std::pair{100.0, 701}, {scenes::earth_radius, 90}}) {
        Planet planet = {.terrain = GetParam(), .preset = preset, .radius = radius, .seed = 11};
        HeightGrid grid = noisy_grid(width, 45);
        grid.base = preset == Preset::desert ? -1000 : 0;
        MapPlacement placement = {.left_longitude = 12.5};
        fit_to_planet(grid, planet, placement);
        const auto parts = make_parts(mapped(planet, grid, placement));
        total = mix(total, parts->planet().hash());
        for (std::uint64_t i = 0; i < 12; ++i) {
          const Vec3 aim(unit_interval(mix(9, i), 0), unit_interval(mix(9, i), 1), unit_interval(mix(9, i), 2));
          const Vec3 up = i == 0 ? Vec3(0, 1, 0) : glm::normalize(aim - 0.5);
          total = mix(total, parts->generator()
                                 .generate_chunk(
                                     parts->lattice().cell_at(up * (radius + parts->generator().height_at(up))).chunk())
                                 .hash());
        }
      }
    }
    return total;
  };
  const std::uint64_t golden = GetParam() == TerrainType::hex ? 0x2ac867e8b2d83737U : 0x740dd4fd216bd6adU;
  for_each_simd_target([&] { EXPECT_EQ(hash_of_mapped_planets(), golden); });
}

}  // namespace
}  // namespace terrella
