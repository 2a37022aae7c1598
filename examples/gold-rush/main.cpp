// The game that docs/tutorial.md builds.

#include <terrella/client/app.hpp>

namespace tl = terrella;

struct Purse {
  int ore = 0;
  void fields(auto& visit) { visit(ore); }
};

struct Beacon {
  std::uint64_t expires = 0;
};

struct Deposit {
  entt::entity chest = entt::null;
  int ore = 0;
  void fields(auto& visit) { visit(chest, ore); }
};

int main(int argc, char** argv) {
  tl::App app("gold-rush", "Gold rush");
  app.planet = {.preset = tl::Preset::desert, .radius = 106, .seed = 3};

  const tl::Material ore =
      app.add_material({.name = "ore", .colour = {255, 200, 60}, .roughness = 0.3F, .metal = true});
  const tl::Material chest = app.add_material({.name = "chest", .colour = {120, 70, 30}});
  app.hotbar = {tl::Material::planks, tl::Material::brick, chest};
  app.on_start([ore](tl::Simulation& simulation) {
    if (!simulation.is_new_world()) return;
    for (int i = 0; i < 400; ++i) {
      const tl::Vec3 up = tl::direction_of({tl::degrees(std::asin(i / 200.0 - 1)), 137.5 * i});
      const std::optional<tl::Hit> ground = simulation.world().ground_at(up);
      if (ground) simulation.world().apply({tl::Tool::paint, tl::Shape::sphere, ground->position - up, 1.6, ore});
    }
  });

  app.replicate<Purse>("purse");
  app.save<Purse>("purse");
  app.on_join([](tl::Simulation& simulation, entt::entity player) { simulation.registry().emplace<Purse>(player); });
  app.on_edit([ore](tl::Simulation& simulation, entt::entity author, const tl::Brush&, const tl::Tally& tally) {
    // An edit that the game makes has no author.
    if (auto* purse = simulation.registry().try_get<Purse>(author)) purse->ore += int(tally.removed[std::size_t(ore)]);
  });
  app.veto_effect([ore](tl::Simulation&, entt::entity, const tl::Brush&, const tl::Tally& tally) -> tl::Game::Veto {
    if (tally.added[std::size_t(ore)] > 0) return "Ore has to be found";
    return std::nullopt;
  });

  app.add_panel(0, 0.2, [](tl::Simulation& simulation, tl::Panel& panel) {
    for (const auto [entity, player, purse] : simulation.registry().view<tl::Player, Purse>().each()) {
      panel.text(player.name + ": " + std::to_string(purse.ore));
    }
  });

  const tl::Action mark = app.add_action("mark", "Plant a beacon", "G");
  const tl::Model beam = app.add_model(tl::ModelMesh().add_box({0, 0, 10}, {0.1, 0.1, 10}, {{120, 220, 255}, 2}));
  app.add_system("beacons", [mark, beam](tl::Simulation& simulation) {
    entt::registry& registry = simulation.registry();
    for (const auto [entity, beacon] : registry.view<Beacon>().each()) {
      if (simulation.ticks() > beacon.expires) registry.destroy(entity);
    }
    for (const auto [player, input, purse] : registry.view<tl::Input, Purse>().each()) {
      if (!input.pressed(mark) || purse.ore < 10) continue;
      purse.ore -= 10;
      const entt::entity beacon = registry.create();
      registry.emplace<Beacon>(beacon, simulation.ticks() + 30ULL * tl::ticks_per_second);
      registry.emplace<tl::Pose>(beacon, registry.get<tl::Pose>(player));
      registry.emplace<tl::Appearance>(beacon, beam);
      registry.emplace<tl::Replicated>(beacon);
      simulation.announce(registry.get<tl::Player>(player).name + " has struck it rich");
    }
  });

  app.on_use([chest](tl::Simulation& simulation, entt::entity player, const tl::AimHit& hit) {
    if (!hit.cell || hit.material != chest) return;
    const entt::entity cell = simulation.cell_entity(*hit.cell);
    if (!simulation.registry().all_of<Purse>(cell)) simulation.registry().emplace<Purse>(cell);
    simulation.open_screen(player, "chest", cell);
  });
  app.on_cell_lost<Purse>([](tl::Simulation& simulation, entt::entity author, const tl::Vec3&, Purse& inside) {
    if (auto* purse = simulation.registry().try_get<Purse>(author)) purse->ore += inside.ore;
  });

  app.add_screen("chest", [](tl::Simulation& simulation, tl::ScreenPage& page) {
    const auto* inside = simulation.registry().try_get<Purse>(page.subject());
    if (inside == nullptr) return;
    page.title("Chest");
    page.text("It holds " + std::to_string(inside->ore) + " ore");
    if (page.button("Put one in")) simulation.request(Deposit{page.subject(), 1});
    if (page.button("Take one out", inside->ore > 0)) simulation.request(Deposit{page.subject(), -1});
  });
  app.on_request<Deposit>("deposit", [](tl::Simulation& simulation, entt::entity player, const Deposit& deposit) {
    entt::registry& registry = simulation.registry();
    if (!registry.all_of<tl::CellAnchor, Purse>(deposit.chest)) return;
    const tl::Vec3 place = registry.get<tl::Pose>(deposit.chest).position;
    if (glm::distance(place, registry.get<tl::Pose>(player).position) > 10) return;
    int& own = registry.get<Purse>(player).ore;
    int& inside = registry.get<Purse>(deposit.chest).ore;
    const int moved = std::clamp(deposit.ore, -inside, own);
    own -= moved;
    inside += moved;
    if (moved != 0) simulation.play_sound("clink", place);
  });

  tl::SoundSamples clink;
  for (int i = 0; i < clink.rate / 2; ++i)
    clink.samples.push_back(float(0.5 * std::sin(0.3 * i) * std::exp(-i / 3000.0)));
  app.add_sound("clink", clink);

  return app.run(argc, argv);
}
