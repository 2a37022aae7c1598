#include <list>
#include <ranges>
#include <set>

#include "server/server_state.hpp"
#include "session/bot.hpp"
#include "session/table.hpp"
#include "support/puppet.hpp"
#include "support/relay.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Crowds);

// Walks in curves, jumps, and digs under itself now and then. It presses an action once in every twelve turns.
class RestlessSeat final : public Seat {
 public:
  RestlessSeat(entt::registry& registry, entt::entity player) : registry_(registry), player_(player) {}

  void take_turns(std::vector<Turn>& turns) override {
    const std::uint64_t roll = mix(entt::to_entity(player_), ++taken);
    Turn turn = {{.forward = 1,
                  .jump = roll % 40 == 0,
                  .turn = 0.1 * unit_interval(roll, 0),
                  .actions = std::uint32_t{taken % 12 == 6}},
                 false};
    if (roll % 90 == 1) turn.brush = {{Tool::dig, Shape::sphere, registry_.get<Pose>(player_).position, 1.5}, true};
    turns.push_back(turn);
  }
  void answer_edit(const Game::Veto& /*refusal*/) override {}
  void notify(std::string /*notice*/) override {}
  void hear(const Chat& /*line*/) override {}
  void send_event(const GameMessage& /*event*/) override {}
  void show_map(MapReport /*report*/) override {}

  std::uint64_t taken = 0;

 private:
  entt::registry& registry_;
  entt::entity player_;
};

struct Romp {
  std::vector<Pose> poses;
  std::uint64_t hash = 0;
  std::uint64_t foreseen = 0;
};

// The players stand in groups of eight.
Romp romp_of(TerrainType terrain, int players, int helpers) {
  constexpr int ticks = 60;
  JobPool crew(helpers);
  World world(scenes::earthlike(terrain, 3400));
  Simulation simulation(Game(), world);
  SimulationState& state = SimulationState::of(simulation);
  state.authority().share_work_with(crew);
  std::list<RestlessSeat> seats;
  for (int i = 0; i < players; ++i) {
    const int group = i / 8;
    const PlayerRecord record = new_player(state.terrain(), Place{{10 + 0.02 * (i % 8), 3.0 * group}, {}});
    const entt::entity player = state.authority().create_player(std::to_string(i), record, std::to_string(i));
    state.authority().seat(player, seats.emplace_back(simulation.registry(), player),
                           {.record_name = std::to_string(i)});
  }
  int presses = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    simulation.tick();
    for (const auto [entity, input] : simulation.registry().view<Input>().each()) presses += int(input.presses);
  }
  EXPECT_EQ(presses, players * ticks / 12);
  for (const RestlessSeat& seat : seats) EXPECT_NEAR(double(seat.taken), ticks, ticks_per_update - 1);
  Romp romp = {{}, world.content_hash(), state.strides().foreseen()};
  for (const auto [entity, pose] : simulation.registry().view<Pose>().each()) {
    romp.poses.push_back(pose);
    state.authority().vacate(entity);
  }
  EXPECT_GT(world.edit_count(), players / 4);
  return romp;
}

TEST_P(Crowds, EndUpTheSameOnAnyNumberOfThreads) {
  for (const int players : {24, 104}) {
    const Romp alone = romp_of(GetParam(), players, 0);
    const Romp shared = romp_of(GetParam(), players, 3);
    EXPECT_EQ(shared.poses, alone.poses);
    EXPECT_EQ(shared.hash, alone.hash);
    EXPECT_EQ(alone.foreseen, 0U);
    EXPECT_GT(shared.foreseen, 100U);
  }
}

TEST(Crowd, MovesWithoutJerksThoughItsPosesMustTakeTurns) {
  Table table;
  RemoteSession& ada = table.join({.name = "ada"});
  const LocalFrame frame = LocalFrame::at(Table::position(ada));
  std::vector<entt::entity> crowd(300);
  for (int i = 0; entt::entity & entity : crowd) {
    table.registry().emplace<Replicated>(entity = table.registry().create());
    table.registry().emplace<Pose>(entity).move_to(Table::position(ada) + frame.bearing(137.5 * i) * std::sqrt(i));
    ++i;
  }
  std::map<entt::entity, Vec3> last;
  double longest = 0;
  table.each_tick = [&] {
    for (const entt::entity entity : crowd) {
      table.registry().get<Pose>(entity).position += frame.east * 0.05;
      if (!ada.registry().valid(entity)) continue;
      const Vec3 now = ada.registry().get<Pose>(entity).position;
      longest = std::max(longest, glm::distance(now, std::exchange(last[entity], now)));
    }
  };
  table.run(200);
  longest = 0;
  table.run(100);
  EXPECT_EQ(last.size(), crowd.size());
  EXPECT_GT(longest, 0.04);
  EXPECT_LT(longest, 0.12);
}

TEST(Crowd, IsServedInTurnsAndEveryEditIsAnswered) {
  Table table;
  std::list<Puppet> puppets;
  table.each_tick = [&] {
    for (Puppet& puppet : puppets) puppet.advance(1);
  };
  while (puppets.size() <= Authority::most_seats_in_step) {
    for (int i = 0; i < 13; ++i)
      puppets.emplace_back(table.server->port(), Rules::of(table.game).name, Rules::of(table.game).hash(),
                           int(puppets.size()));
    ASSERT_TRUE(table.until([&] { return std::ranges::all_of(puppets, &Puppet::is_playing); }));
  }
  RemoteSession& ada = table.join({.name = "ada"});
  for (Puppet& puppet : puppets) puppet.edits_per_second = 2;
  EXPECT_TRUE(
      table.until([&] { return std::ranges::min(puppets | std::views::transform(&Puppet::edits_accepted)) > 0; }));
  for (Puppet& puppet : puppets) puppet.edits_per_second = 0;
  table.run(30);
  EXPECT_TRUE(table.agrees(ada));
  EXPECT_EQ((ada.registry().view<Player, Pose>().size_hint()), puppets.size() + 1);
}

TEST_P(Crowds, APlayerWhoDigsAloneOnABadLinkIsCorrectedOnlyWhenPushedAndThenOnce) {
  Table table(scenes::ball(GetParam(), 425), {.edits_per_second = 1000});
  table.speed = 1;
  const Relay relay(table.server->port(), {});
  Bot bot(table.game, {.server = "127.0.0.1:" + std::to_string(relay.port()), .folder = table.folder.path()}, {0, 10},
          table.jobs);
  table.each_tick = [&] { bot.advance(tick_seconds, true); };
  ASSERT_TRUE(table.until([&] { return table.world.edit_count() > 15; }));
  EXPECT_EQ(bot.session().prediction().corrections(), 0U);
  table.registry().get<Walker>(bot.session().player()).pitch += 0.01;
  ASSERT_TRUE(table.until([&] { return table.world.edit_count() > 40; }));
  EXPECT_EQ(bot.session().prediction().corrections(), 1U);
}

struct Charm {
  int uses = 0;
  void fields(auto& visit) { visit(uses); }
};

TEST(EntitySnapshots, ListOnlyWhatHasChangedHoweverItWasWritten) {
  Game game;
  game.replicate<Charm>("charm");
  entt::registry registry;
  std::vector<entt::entity> all(3000);
  for (entt::entity& entity : all) {
    registry.emplace<Replicated>(entity = registry.create());
    registry.emplace<Charm>(entity);
    registry.emplace<FloatingLabel>(entity).text = "one of very many labels";
  }
  EntitySnapshot snapshot(Rules::of(game).components, 400);
  EntityFeed feed(snapshot);
  auto next = [&, tick = 0U]() mutable {
    snapshot.take(registry, ++tick);
    feed.look_from({});
    std::set<entt::entity> heard;
    while (const std::optional update = feed.take_update()) {
      heard.insert(update->gone.begin(), update->gone.end());
      for (const auto& change : update->changed) heard.insert(change.entity);
    }
    return heard;
  };
  EXPECT_EQ(next().size(), all.size());
  const std::uint64_t listed = snapshot.listed();
  EXPECT_TRUE(next().empty());
  EXPECT_EQ(snapshot.listed(), listed);

  ++registry.get<Charm>(all[1024]).uses;
  registry.get<FloatingLabel>(all[7]).text.back() = 'z';
  registry.remove<Charm>(all[20]);
  registry.remove<Replicated>(all[30]);
  registry.destroy(all[40]);
  const entt::entity reborn = registry.create();
  registry.emplace<Replicated>(reborn);
  EXPECT_EQ(next(), (std::set{all[1024], all[7], all[20], all[30], all[40], reborn}));
  EXPECT_LT(snapshot.listed() - listed, 12U);
}

}  // namespace
}  // namespace terrella
