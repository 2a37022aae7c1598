// Wins Shepherd as a player would, through nothing but an Input.

#include <algorithm>
#include <cstdio>

#include "shepherd.hpp"

namespace shepherd {
namespace {

class Solver {
 public:
  explicit Solver(Simulation& simulation)
      : simulation_(simulation),
        registry_(simulation.registry()),
        cells_(simulation.world()),
        player_(simulation.add_player("solver")) {}

  void carry(const Spot& from, const Spot& to) {
    work_on(from, {.dig = true});
    work_on(to, {.use = true});
  }

  void expect_stranded(int home) {
    for (int tick = 0; tick < 5 * ticks_per_second; ++tick) simulation_.tick();
    if (progress().sheep_home != home) fail("sheep came home unaided");
  }
  void wait_for_sheep(int home) {
    play_until("the sheep did not come home", [&] { return progress().sheep_home == home; });
  }
  void finish_level() {
    const std::uint32_t level = progress().level;
    play_until("the level did not end", [&] { return progress().level != level || progress().is_won; });
  }
  const Progress& progress() { return *progress_in(registry_); }

 private:
  [[noreturn]] void fail(const std::string& what) { throw Error(levels()[progress().level].name + ": " + what); }

  void play_until(const char* failure, const std::function<bool()>& done) {
    for (int tick = 0; !done(); ++tick) {
      if (tick > 60 * ticks_per_second) fail(failure);
      simulation_.tick();
    }
  }

  // Walks to the nearest cell beside a spot, faces the spot, and holds a button until it has changed.
  void work_on(const Spot& spot, const Input& button) {
    const HexCell target = cell_of(cells_, levels()[progress().level], spot);
    const auto& dweller = registry_.get<CellDweller>(player_);
    std::vector<std::pair<std::size_t, HexCell>> stands;
    for (const Column column : cells_.grid().neighbours(target.column)) {
      if (const auto path = cells_.find_path(dweller.cell(), {column, target.layer}, {.drop = 2, .cells = 2000}))
        stands.emplace_back(path->size(), HexCell{column, target.layer});
    }
    if (stands.empty()) fail("there is nowhere to stand");
    const auto& route = registry_.emplace<Route>(
        player_, std::ranges::min(stands, {}, [](const auto& stand) { return stand.first; }).second,
        PathLimits{.drop = 2});
    play_until("the shepherd got lost", [&] { return route.status == Route::Status::arrived; });
    registry_.remove<Route>(player_);

    const Material before = cells_.material(target);
    play_until("the bale would not move", [&] {
      const bool faces = cells_.grid().neighbours(dweller.heading.column)[dweller.heading.side] == target.column;
      registry_.replace<Input>(player_, faces ? button : Input{.right = 1});
      return cells_.material(target) != before;
    });
    registry_.replace<Input>(player_);
  }

  Simulation& simulation_;
  entt::registry& registry_;
  HexCells cells_;
  entt::entity player_;
};

void win() {
  Game game("shepherd");
  add_rules(game);
  World world(game.planet);
  Simulation simulation(game, world);
  Solver solver(simulation);

  solver.expect_stranded(0);
  solver.carry({1, 4}, {0, 2});
  solver.finish_level();

  solver.expect_stranded(0);
  solver.carry({1, 5}, {0, 2, -2});
  solver.finish_level();

  solver.carry({1, 6}, {0, 3});
  solver.expect_stranded(0);
  solver.carry({4, 5}, {0, 2, 1});
  solver.finish_level();

  solver.carry({1, 5}, {0, 4});
  solver.carry({1, 6}, {0, 3, 1});
  solver.expect_stranded(0);
  solver.carry({4, 6}, {0, 2, 2});
  solver.wait_for_sheep(2);
  solver.carry({0, 2, 2}, {2, 4});
  solver.carry({0, 3, 1}, {2, 5, 1});
  solver.finish_level();

  if (!solver.progress().is_won) throw Error("the game was not won");
  std::printf("won in %.0f s of play\n", double(simulation.ticks()) * tick_seconds);
}

}  // namespace
}  // namespace shepherd

int main() try {
  shepherd::win();
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
