// How often bots' predictions are corrected on a bad link.

#include <list>
#include <terrella/engine/server.hpp>
#include <thread>

#include "bench.hpp"
#include "session/bot.hpp"
#include "support/relay.hpp"
#include "support/scratch_folder.hpp"

namespace terrella::bench {

Figures corrections(const Setting& setting, bool are_together) {
  constexpr int seconds = 12;
  const int count = int(8 * setting.scale);
  const ScratchFolder folder;
  const Game game;
  Planet planet = setting.planet();
  planet.land = 1;
  World world(planet);
  Server server(game, world, {.port = 0, .key_file = folder / "key"});
  const Relay relay(server.port(), {});
  JobPool jobs(1);
  std::list<Bot> bots;
  for (int i = 0; i < count; ++i) {
    bots.emplace_back(game, JoinOptions{.server = "127.0.0.1:" + std::to_string(relay.port()), .folder = folder.path()},
                      Bot::Habits(), jobs);
  }
  const auto play = [&](int ticks, bool works) {
    const auto start = std::chrono::steady_clock::now();
    for (int tick = 1; tick <= ticks; ++tick) {
      std::this_thread::sleep_until(start + std::chrono::duration<double>(tick * tick_seconds));
      server.tick();
      for (Bot& bot : bots) {
        bot.advance(tick_seconds, works);
        if (bot.session().status() == RemoteSession::Status::ended) throw Error(bot.session().problem());
      }
    }
  };
  const auto total = [&bots] {
    double sum = 0;
    for (Bot& bot : bots) sum += double(bot.session().prediction().corrections());
    return sum;
  };
  while (!std::ranges::all_of(bots, [](Bot& bot) { return bot.session().status() == RemoteSession::Status::playing; }))
    play(1, false);
  entt::registry& registry = server.simulation().registry();
  for (int i = 0; const auto& [entity, player] : registry.view<Player>().each())
    server.command("teleport " + player.name + " 10," + std::to_string(4 * (are_together ? i++ / 8 : i++)));
  play(2 * ticks_per_second, false);
  const double before = total();
  play(seconds * ticks_per_second, true);
  return {{"corrections", total() - before}, {"edits", double(world.edit_count())}};
}

}  // namespace terrella::bench
