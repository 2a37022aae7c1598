// Sixteen computer players, each a real client, fight one round over loopback. It fails unless someone wins and every
// client ends with the server's terrain.

#include <chrono>
#include <cstdio>
#include <terrella/engine/connection.hpp>
#include <terrella/engine/server.hpp>
#include <thread>

#include "arena.hpp"

namespace arena {
namespace {

constexpr unsigned player_count = 16;
constexpr int most_ticks = 600 * ticks_per_second;
// A server takes a client that runs much faster than this for a flood.
constexpr double speed = 5;

struct Contender {
  Connection connection;
  Brain brain;
  std::optional<TerrainComparison> comparison{};
};

void play_match(TerrainType terrain, const std::filesystem::path& folder) {
  Game game("arena");
  const Action throw_grenade = add_rules(game, {.least_players = 0, .score_to_win = 6, .repeats = false}).throw_grenade;
  game.planet.terrain = terrain;
  World world(game.planet);
  Server server(game, world, {.port = 0, .key_file = folder / "server.key"});
  std::vector<Contender> contenders;
  contenders.reserve(player_count);
  for (unsigned i = 1; i <= player_count; ++i) {
    const JoinOptions options = {
        .server = "127.0.0.1:" + std::to_string(server.port()), .name = "bot" + std::to_string(i), .folder = folder};
    contenders.push_back({Connection(game, options), Brain(i)});
  }

  const auto play_until = [&](const std::function<bool()>& done) {
    for (int tick = 0; !done(); ++tick) {
      if (tick == most_ticks) throw Error("the match never ended");
      const auto next = std::chrono::steady_clock::now() + std::chrono::duration<double>(tick_seconds / speed);
      server.tick();
      for (Contender& contender : contenders) {
        contender.connection.update(tick_seconds, [&](Simulation& mirror) {
          mirror.registry().replace<Input>(mirror.local_player(),
                                           contender.brain.think(mirror, mirror.local_player(), throw_grenade));
        });
        if (contender.connection.status() == Connection::Status::ended) throw Error(contender.connection.problem());
      }
      std::this_thread::sleep_until(next);
    }
  };
  entt::registry& registry = server.simulation().registry();
  play_until([&] { return !round_in(registry)->winner.empty(); });
  const double seconds = double(server.simulation().ticks()) * tick_seconds;
  play_until([&] { return round_in(registry)->seconds_left == 0; });
  play_until([&] {
    for (Contender& contender : contenders) {
      if (!contender.comparison) contender.comparison = contender.connection.compare_terrain();
    }
    return std::ranges::all_of(contenders, [](const Contender& contender) { return contender.comparison.has_value(); });
  });

  std::uint64_t compared = 0;
  for (Contender& contender : contenders) {
    const TerrainComparison comparison = contender.comparison.value_or(TerrainComparison());
    if (comparison.compared == 0 || comparison.mismatched > 0)
      throw Error("a client's terrain differs from the server's");
    if (round_in(contender.connection.simulation().registry())->winner != round_in(registry)->winner)
      throw Error("a client has another winner");
    compared += comparison.compared;
  }
  std::printf("%s won after %.0f s and %lld edits; all %llu chunks on %u clients match\n",
              round_in(registry)->winner.c_str(), seconds, static_cast<long long>(world.edit_count()),
              static_cast<unsigned long long>(compared), player_count);
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) try {
  using terrella::TerrainType;
  const std::filesystem::path keys = "arena-match-" + std::to_string(std::random_device()());
  arena::play_match(argc > 1 && std::string(argv[1]) == "smooth" ? TerrainType::smooth : TerrainType::hex, keys);
  std::filesystem::remove_all(keys);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
