// All that it takes to add a generator.

#include "session/table.hpp"
#include "store/sqlite/world_file.hpp"
#include "support/errors.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(OwnGenerator);

// A ball of gold that is higher in the north than in the south.
class Egg final : public Generator {
 public:
  Egg(const Lattice& lattice, double rise)
      : Generator(lattice, {.has_sea = true, .lowest = -rise, .highest = rise, .max_slope = rise / lattice.radius()}),
        rise_(rise) {}

  void sample(std::span<const Vec3> directions, double /*spacing*/, std::span<Surface> ground) const override {
    for (std::size_t i = 0; i < directions.size(); ++i) ground[i] = {rise_ * directions[i].y, Material::gold};
  }

 private:
  void fill(Block& block) const override {
    for_each_point(Int3(0), Int3(block.region.size - 1), [&](const Int3& at) {
      const Vec3 point = block.position(block.row(at.y, at.z), at.x);
      const double depth = radius() + rise_ * up_at(point).y - glm::length(point);
      const std::uint8_t density = encode_density(float(depth / block.spacing));
      block.density[Block::offset(at)] = density;
      block.material[Block::offset(at)] = std::uint8_t(is_solid(density) ? Material::gold : Material::air);
    });
  }

  double rise_;
};

// The second version makes it twice as long.
GeneratorType egg_type(int version) {
  return {"egg", version,
          [version](const Planet&, const Lattice& lattice, const GeneratorType::Parameters& parameters) {
            return std::make_unique<const Egg>(lattice, version * std::stod(parameters.at("rise")));
          }};
}

Planet egg_planet(TerrainType terrain, double radius, int version = 1, const std::string& rise = "20") {
  return {.terrain = terrain,
          .radius = radius,
          .generator = std::make_shared<GeneratorChoice>(GeneratorChoice{egg_type(version), {{"rise", rise}}})};
}

double polar_height(Terrain& terrain) {
  return find_ground(terrain, {0, 1, 0}).value_or(RayHit()).position.y - terrain.planet().radius;
}

TEST_P(OwnGenerator, MakesTheWorldThatStoredItWhateverVersionsHaveComeSince) {
  for (const double radius : {425.0, scenes::earth_radius}) {
    const ScratchFolder folder;
    std::uint64_t hash = 0;
    {
      World world = World::create(folder / "w", egg_planet(GetParam(), radius));
      const Tally dug = world.apply({Tool::dig, Shape::sphere, {radius, 0, 0}, 3});
      EXPECT_GT(dug.removed[std::size_t(Material::gold)], 10);
      hash = world.content_hash();
    }
    WorldState reopened(folder / "w", Access::write, {.types = {egg_type(2), egg_type(1)}});
    EXPECT_EQ(reopened.content_hash(), hash);
    EXPECT_NEAR(polar_height(reopened.terrain()), 20, 1);
    EXPECT_TRUE(reopened.check().faults.empty());
    WorldState later(egg_planet(GetParam(), radius, 2));
    EXPECT_NEAR(polar_height(later.terrain()), 40, 1);
  }
}

TEST_P(OwnGenerator, IsHashedAndIsRefusedAsNewerWhereItIsLacking) {
  const Planet planet = egg_planet(GetParam(), 425);
  EXPECT_NE(planet, egg_planet(GetParam(), 425, 2));
  EXPECT_NE(planet, egg_planet(GetParam(), 425, 1, "21"));
  EXPECT_NE(planet, (Planet{.terrain = GetParam(), .radius = 425}));

  const ScratchFolder folder;
  World::create(folder / "w", planet);
  const auto open_with = [&](int version) { WorldState(folder / "w", Access::read, {.types = {egg_type(version)}}); };
  EXPECT_TRUE(fails_with("newer Terrella, or from another game (generator 'egg', version 1)",
                         [&] { World::open(folder / "w"); }));
  EXPECT_TRUE(fails_with("(generator 'egg', version 1)", [&] { open_with(2); }));
  SqliteDatabase(folder / "w", "w", SqliteDatabase::Mode::open)
      .run("UPDATE planet SET value = 21 WHERE name = 'generator.rise'");
  EXPECT_TRUE(fails_with("fail their checksum", [&] { open_with(1); }));
}

TEST_P(OwnGenerator, IsWalkedOnAndDugByClientsThatHaveIt) {
  Game game;
  game.planet = egg_planet(GetParam(), 425);
  const Planet planet = game.planet;
  Table table(planet, {}, std::move(game));
  RemoteSession& ada = table.join({.name = "ada"});
  ASSERT_TRUE(table.until([&] { return ada.registry().get<Walker>(ada.player()).grounded; }));
  EXPECT_GT(glm::length(Table::position(ada)), 425);
  table.click(ada, &Input::dig);
  EXPECT_TRUE(table.agrees(ada));
  EXPECT_EQ(table.world.edit_count(), 1);
  const Game without;
  EXPECT_TRUE(mentions(table.join({.name = "bo"}, &without).problem(), "generator 'egg'"));
}

}  // namespace

}  // namespace terrella
