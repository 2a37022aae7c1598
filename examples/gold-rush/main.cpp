// The game that docs/tutorial.md builds.

#include <terrella/client/app.hpp>

using namespace terrella;

struct Purse {
  int ore = 0;
  void fields(auto& visit) { visit(ore); }
};

struct Beacon {
  std::uint64_t expires = 0;
};

int main(int argc, char** argv) {
  App app("gold-rush", "Gold rush");
  app.planet = {.preset = Preset::desert, .radius = 106, .seed = 3};

  const Material ore = app.add_material({.name = "ore", .colour = {255, 200, 60}, .roughness = 0.3F, .metal = true});
  app.hotbar = {Material::planks, Material::brick};
  app.on_start([ore](Simulation& simulation) {
    if (simulation.world().edit_count() > 0) return;  // A saved world has had its ore.
    for (int i = 0; i < 400; ++i) {
      const Vec3 direction = direction_of({degrees(std::asin(i / 200.0 - 1)), 137.5 * i});
      const std::optional<Hit> ground = simulation.world().ground_at(direction);
      if (ground) simulation.world().apply({Tool::paint, Shape::sphere, ground->position - direction, 1.6, ore});
    }
  });

  app.replicate<Purse>("purse");
  app.on_join([](Simulation& simulation, entt::entity player) { simulation.registry().emplace<Purse>(player); });
  app.on_edit([ore](Simulation& simulation, entt::entity author, const Brush&, const Tally& tally) {
    simulation.registry().get<Purse>(author).ore += int(tally.removed[std::size_t(ore)]);
  });
  app.veto_edit([ore](Simulation&, entt::entity, const Brush& brush) -> Game::Veto {
    if (brush.tool != Tool::dig && brush.material == ore) return "Ore has to be found";
    if (brush.tool == Tool::smooth || brush.tool == Tool::flatten) return "That could spread ore";
    return std::nullopt;
  });

  app.add_panel(0, 0.2, [](Simulation& simulation, Panel& panel) {
    for (const auto [entity, player, purse] : simulation.registry().view<Player, Purse>().each()) {
      panel.text(player.name + ": " + std::to_string(purse.ore));
    }
  });

  const Action mark = app.add_action("mark", "Plant a beacon", "G");
  const Model beam = app.add_model(ModelMesh().add_box({0, 0, 10}, {0.1, 0.1, 10}, {{120, 220, 255}, 2}));
  app.add_system("beacons", [mark, beam](Simulation& simulation) {
    entt::registry& registry = simulation.registry();
    for (const auto [entity, beacon] : registry.view<Beacon>().each()) {
      if (simulation.ticks() > beacon.expires) registry.destroy(entity);
    }
    for (const auto [player, input, purse] : registry.view<Input, Purse>().each()) {
      if (!input.holds(mark) || purse.ore < 10 || !registry.view<Beacon>().empty()) continue;
      purse.ore -= 10;
      const entt::entity beacon = registry.create();
      registry.emplace<Beacon>(beacon, simulation.ticks() + 30 * ticks_per_second);
      registry.emplace<Pose>(beacon, registry.get<Pose>(player));
      registry.emplace<Appearance>(beacon, beam);
      registry.emplace<Replicated>(beacon);
      simulation.announce(registry.get<Player>(player).name + " has struck it rich");
    }
  });

  return app.run(argc, argv);
}
