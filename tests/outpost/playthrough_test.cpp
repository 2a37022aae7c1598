#include <terrella/engine/connection.hpp>
#include <terrella/engine/server.hpp>
#include <thread>

#include "outpost/castaway.hpp"
#include "support/each_kind.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

using outpost::Bag;
using outpost::Mission;

/// A server on a world's file, with two clients.
class Expedition {
 public:
  Expedition(const Game& game, const ScratchFolder& folder)
      : world_(World::open_for(game.planet, folder / "w")),
        server_(game, world_,
                {.port = 0, .edits_per_second = 500, .kilobytes_per_second = 4000, .key_file = folder / "server.key"}) {
    for (const char* name : {"north", "south"})
      clients_.emplace_back(
          game,
          JoinOptions{.server = "127.0.0.1:" + std::to_string(server_.port()), .name = name, .folder = folder / name});
    while (!std::ranges::all_of(clients_,
                                [](Connection& client) { return client.status() != Connection::Status::joining; }))
      step(false);
  }

  /// Four ticks, and no faster than a server lets messages come.
  void step(bool plays) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(6);
    for (std::size_t i = 0; i < clients_.size(); ++i) {
      clients_[i].update(4 * tick_seconds, [&](Simulation& mirror) {
        mirror.registry().get<Input>(mirror.local_player()) = {};
        if (plays) crew_[i].act(mirror, mirror.local_player());
      });
    }
    for (int tick = 0; tick < 4; ++tick) server_.tick();
    std::this_thread::sleep_until(end);
  }

  testing::AssertionResult play_until(const std::function<bool()>& is_done) {
    for (; !is_done(); step(true)) {
      for (const Connection& client : clients_) {
        if (client.status() != Connection::Status::playing) return testing::AssertionFailure() << client.problem();
      }
      if (simulation().age() > (outpost::is_long_check() ? 90ULL : 30ULL) * 60 * ticks_per_second)
        return testing::AssertionFailure() << "time is up" << whereabouts();
    }
    return testing::AssertionSuccess();
  }

  Simulation& simulation() { return server_.simulation(); }
  const Mission& mission() { return simulation().shared<Mission>(); }
  std::vector<Connection>& clients() { return clients_; }
  std::map<std::string, outpost::Items> bags() {
    std::map<std::string, outpost::Items> found;
    for (const auto [entity, player, bag] : simulation().registry().view<Player, Bag>().each())
      found[player.name] = bag.items;
    return found;
  }

 private:
  std::string whereabouts() {
    std::ostringstream text;
    for (const auto [entity, goal, pose, walker] : simulation().registry().view<outpost::Goal, Pose, Walker>().each()) {
      text << "; one at a height of " << glm::length(pose.position) - world_.planet().radius
           << (walker.swimming ? ", swimming," : "") << " has deed " << int(goal.deed) << " with item "
           << int(goal.item) << ", " << glm::distance(goal.place.value_or(pose.position), pose.position) << " m away";
    }
    return text.str();
  }

  World world_;
  Server server_;
  std::vector<Connection> clients_;
  std::array<outpost::Castaway, 2> crew_;
};

TERRELLA_FOR_EACH_KIND(OutpostPlaythrough);

TEST_P(OutpostPlaythrough, TwoClientsAreRescuedAcrossARestart) {
  const Game game = outpost::make_game(GetParam(), !outpost::is_long_check());
  const ScratchFolder folder;
  World::create(folder / "w", game.planet);

  std::map<std::string, outpost::Items> bags;
  std::uint64_t age = 0;
  {
    Expedition first(game, folder);
    ASSERT_TRUE(first.play_until([&] { return Bag{first.mission().placed}.count(outpost::Item::chest) > 0; }));
    bags = first.bags();
    age = first.simulation().age();
  }
  Expedition second(game, folder);
  EXPECT_FALSE(second.simulation().is_new_world());
  EXPECT_GE(second.simulation().age(), age);
  EXPECT_EQ(second.bags(), bags);
  EXPECT_GE(second.simulation().registry().view<outpost::Device>().size(), 2U);

  ASSERT_TRUE(second.play_until([&] { return second.mission().rescued_at > 0; }));
  std::cout << "rescued after " << second.mission().rescued_at / ticks_per_second << " s of play, with "
            << second.mission().kills << " crawlers beaten\n";
  for (Connection& client : second.clients()) {
    std::optional<TerrainComparison> terrain;
    while (client.status() == Connection::Status::playing && !(terrain = client.compare_terrain())) second.step(false);
    EXPECT_GT(terrain.value_or(TerrainComparison()).compared, 0U);
    EXPECT_EQ(terrain.value_or(TerrainComparison()).mismatched, 0U);
    EXPECT_GT(client.simulation().shared<Mission>().rescued_at, 0U);
  }
}

}  // namespace
}  // namespace terrella
