#include "shepherd.hpp"

namespace shepherd {
namespace {

constexpr int celebration_ticks = 3 * ticks_per_second;

struct Kit {
  Material hay;
  Model sheep;
  Model flag;
  Action restart;
};

// In the registry's context.
struct Attempt {
  int ticks_solved = 0;
};

ModelMesh sheep_mesh() {
  const Paint wool = {{245, 242, 232}};
  const Paint dark = {{52, 46, 46}};
  ModelMesh mesh;
  mesh.add_ellipsoid({0, -0.03, 0.42}, {0.25, 0.34, 0.23}, wool)
      .add_ellipsoid({0, 0.36, 0.54}, {0.11, 0.14, 0.12}, dark);
  mesh.add_ellipsoid({0, 0.3, 0.65}, {0.11, 0.1, 0.07}, wool).add_ellipsoid({0, -0.38, 0.48}, {0.06, 0.06, 0.07}, wool);
  for (const double side : {-1.0, 1.0}) {
    mesh.add_ellipsoid({side * 0.15, 0.31, 0.57}, {0.08, 0.03, 0.035}, dark)
        .add_ellipsoid({side * 0.06, 0.47, 0.58}, Vec3(0.025), wool);
    for (const double end : {-0.18, 0.14}) {
      mesh.add_box({side * 0.12, end, 0.13}, {0.035, 0.035, 0.13}, dark)
          .add_ellipsoid({side * 0.12, end, 0.5}, Vec3(0.17), wool);
    }
  }
  return mesh;
}

// Facing the level's centre.
Pose pose_at(const HexCells& cells, const Level& level, const Spot& spot) {
  const Vec3 place = cells.centre(cell_of(cells, level, spot));
  Pose pose = {place, cells.centre(cell_of(cells, level, {})) - place};
  pose.move_to(place - up_at(place) * 0.49);
  return pose;
}

void send_to_start(Simulation& simulation, entt::entity player) {
  const Level& level = levels()[progress_in(simulation.registry())->level];
  simulation.teleport(player, pose_at(HexCells(simulation.world()), level, level.start));
  simulation.registry().remove<Carrying>(player);
}

void start_level(Simulation& simulation, const Kit& kit, std::uint32_t number) {
  entt::registry& registry = simulation.registry();
  const HexCells cells(simulation.world());
  const Level& level = levels()[number];
  *progress_in(registry) = {number};
  registry.ctx().insert_or_assign(Attempt());
  simulation.world().set_checkpoint();
  for (const entt::entity old : registry.view<Appearance>(entt::exclude<Player>)) registry.destroy(old);
  const auto add = [&](Model model, const Spot& spot) {
    const entt::entity entity = registry.create();
    registry.emplace<Pose>(entity, pose_at(cells, level, spot));
    registry.emplace<Appearance>(entity, model);
    registry.emplace<Replicated>(entity);
    return entity;
  };

  add(kit.flag, level.home);
  const HexCell home = cell_of(cells, level, level.home);
  int stall = 0;
  for (const Spot& spot : level.sheep) {
    const entt::entity sheep = add(kit.sheep, spot);
    registry.emplace<Sheep>(sheep);
    registry.get<Pose>(sheep).turn(radians(130));
    simulation.set_dwelling(sheep, true);
    registry.emplace<Route>(sheep, HexCell{cells.grid().neighbours(home.column)[stall += 2], home.layer},
                            PathLimits{.drop = 1, .cells = 2000});
  }
  for (const entt::entity player : registry.view<Player>()) send_to_start(simulation, player);
}

void watch_flock(Simulation& simulation, const Kit& kit) {
  entt::registry& registry = simulation.registry();
  World& world = simulation.world();
  Progress& progress = *progress_in(registry);
  auto& attempt = registry.ctx().get<Attempt>();
  const Level& level = levels()[progress.level];
  const HexCells cells(world);
  simulation.set_time(cells.centre(cell_of(cells, level, {})), 10);

  for (const auto [player, who, input] : registry.view<Player, Input>().each()) {
    if (!input.holds(kit.restart) || progress.is_won) continue;
    world.restore_checkpoint();
    start_level(simulation, kit, progress.level);
    return;
  }
  progress.sheep_home = 0;
  for (const auto [sheep, route] : registry.view<Sheep, Route>().each())
    progress.sheep_home += route.status == Route::Status::arrived ? 1 : 0;
  if (progress.sheep_home < std::ssize(level.sheep) || progress.is_won || ++attempt.ticks_solved < celebration_ticks)
    return;
  progress.is_won = progress.level + 1 == levels().size();
  if (!progress.is_won) start_level(simulation, kit, progress.level + 1);
}

Game::Veto judge(Simulation& simulation, entt::entity player, const Brush& brush, Material hay) {
  const bool carries = simulation.registry().all_of<Carrying>(player);
  if (brush.tool == Tool::build && brush.material == hay)
    return carries ? Game::Veto() : "You have no bale to put down";
  if (brush.tool != Tool::dig || simulation.world().material_at(brush.centre) != hay) return "You can lift only hay";
  return carries ? "You can carry one bale at a time" : Game::Veto();
}

}  // namespace

Progress* progress_in(entt::registry& registry) {
  const auto view = registry.view<Progress>();
  return view.empty() ? nullptr : &view.get<Progress>(view.front());
}

Model add_rules(Game& game) {
  game.planet = {.preset = Preset::ball, .radius = 53};
  const Kit kit = {game.add_material({"hay", {236, 196, 84}, 0.9F, 1}), game.add_model(sheep_mesh()),
                   game.add_model(ModelMesh()
                                      .add_box({0, 0, 1.5}, {0.04, 0.04, 1.5}, {{240, 240, 240}})
                                      .add_box({0.45, 0, 2.65}, {0.42, 0.02, 0.28}, {{225, 55, 50}})),
                   game.add_action("restart", "Start the level again", "R")};
  game.replicate<Progress>("progress");
  game.replicate<Carrying>("carrying");
  game.on_start([kit, planet = game.planet](Simulation& simulation) {
    if (simulation.world().planet() != planet || simulation.world().edit_count() > 0)
      throw UsageError("Shepherd is played on its own planet, untouched");
    build_levels(simulation.world(), kit.hay);
    const entt::entity board = simulation.registry().create();
    simulation.registry().emplace<Progress>(board);
    simulation.registry().emplace<Replicated>(board);
    start_level(simulation, kit, 0);
  });
  game.on_join([kit](Simulation& simulation, entt::entity player) {
    simulation.set_dwelling(player, true);
    simulation.registry().get<Toolbox>(player).material = kit.hay;
    simulation.registry().replace<Abilities>(
        player, Abilities{.fly = false, .switch_mode = false, .undo = false, .change_time = false});
    send_to_start(simulation, player);
  });
  game.veto_edit([kit](Simulation& simulation, entt::entity player, const Brush& brush) {
    return judge(simulation, player, brush, kit.hay);
  });
  game.on_edit([](Simulation& simulation, entt::entity player, const Brush& brush, const Tally&) {
    simulation.registry().remove<Carrying>(player);
    if (brush.tool == Tool::dig) simulation.registry().emplace<Carrying>(player);
  });
  game.add_system("flock", [kit](Simulation& simulation) { watch_flock(simulation, kit); });
  return game.add_model(ModelMesh()
                            .add_box({0, 0, 1.16}, {0.3, 0.22, 0.18}, {{236, 196, 84}})
                            .add_box({0, 0, 1.16}, {0.03, 0.225, 0.185}, {{120, 80, 40}}));
}

}  // namespace shepherd
