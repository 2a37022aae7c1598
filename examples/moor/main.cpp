// A sandbox with its own biome, liquid and materials. Put a tiles.png where it runs, to see that on its tiles.

#include <terrella/client/app.hpp>
#include <terrella/sim/rigid_bodies.hpp>
#include <terrella/terrain/geography.hpp>

namespace tl = terrella;

namespace {

void add_moors(tl::App& app) {
  tl::Geography land = tl::geography_of(tl::Preset::continents);
  land.plants.push_back({.name = "cairn",
                         .form = tl::Geography::Form::prefab,
                         .prefab = {{2, 2, 3}, std::vector(12, tl::Material::slate)}});
  land.biomes.push_back({.name = "moor", .warmth = 0.3, .rain = 0.55, .stands = {{"cairn", 0.01}, {"juniper", 0.1}}});
  land.ores.push_back({.material = tl::Material::obsidian, .shallowest = 30, .deepest = 200});
  app.planet = tl::with_geography({.preset = tl::Preset::continents}, land);
}

void add_acid(tl::Game& game) {
  game.set_nature({.flow = true, .falling = true});
  const tl::LiquidKind acid = game.add_liquid({.name = "acid", .colour = {90, 220, 40}, .viscosity = 3, .glow = 1});
  game.on_enter_liquid([acid](tl::Simulation& simulation, entt::entity entity, tl::LiquidKind kind) {
    if (kind == acid && simulation.registry().all_of<tl::RigidBody>(entity)) simulation.registry().destroy(entity);
  });
}

void add_materials(tl::App& app) {
  const auto fungus =
      app.add_material({.name = "fungus", .colour = {90, 255, 140}, .glow = 0.6F, .textured_like = tl::Material::moss});
  const auto tiles = app.add_material({.name = "tiles", .colour = {40, 90, 160}});
  if (std::filesystem::exists("tiles.png")) app.set_images(tiles, {.colour = tl::read_png("tiles.png"), .cells = 2});
  app.hotbar = {fungus, tiles};
}

}  // namespace

int main(int argc, char** argv) {
  tl::App app("moor", "Moor");
  add_moors(app);
  add_acid(app);
  add_materials(app);
  return app.run(argc, argv);
}
