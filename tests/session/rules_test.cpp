// The rules of play, which hold alike for a seat in the process and for one across the network.

#include <terrella/engine/server.hpp>

#include "session/local_session.hpp"
#include "session/table.hpp"

namespace terrella {
namespace {

enum class Seating : std::uint8_t { local, remote };

struct Ping {
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

class SeatRules : public testing::TestWithParam<std::tuple<TerrainType, Seating>> {
 protected:
  void sit_down(Game game = Game()) {
    const Planet planet = scenes::ball(std::get<TerrainType>(GetParam()), 425);
    if (std::get<Seating>(GetParam()) == Seating::remote) {
      table_ = std::make_unique<Table>(planet, ServerOptions(), std::move(game));
      session_ = &table_->join({.name = "ada"});
    } else {
      world_ = std::make_unique<World>(World::create(folder_ / "w", planet));
      local_ = std::make_unique<LocalSession>(game, *world_, jobs_, "ada");
      session_ = local_.get();
    }
    run(30);
    // They hover, so that no hole moves them.
    input().toggle_flight = true;
    settle();
  }

  Session& session() { return *session_; }
  Simulation& deciding() { return table_ ? table_->server->simulation() : local_->simulation(); }
  World& world() { return deciding().world(); }
  Input& input() { return session().registry().get<Input>(session().player()); }
  Abilities& abilities() { return deciding().registry().get<Abilities>(session().player()); }
  Vec3 position() { return deciding().registry().get<Pose>(session().player()).position; }

  void run(int ticks) {
    if (table_) return table_->run(ticks);
    for (int i = 0; i < ticks; ++i) local_->advance(tick_seconds, {});
  }
  // Long enough for anything to get there and back, and for a limit on rate to recover.
  void settle() { run(ticks_per_second / 2); }

  // Holds a button, looking a little further round each time, and returns the world's hash.
  std::uint64_t press(bool Input::* button, int ticks = 1) {
    input().turn = 1;
    input().tilt = radians(-20) - session().registry().get<Walker>(session().player()).pitch;
    input().*button = true;
    run(ticks);
    input() = {};
    settle();
    return world().content_hash();
  }

  std::string undo(bool redo = false) {
    session().take_notice();
    session().undo(redo);
    settle();
    return session().take_notice();
  }

  Brush far_tower() { return {Tool::build, Shape::box, -position(), 2, Material::brick}; }

 private:
  ScratchFolder folder_;
  JobPool jobs_{1};
  std::unique_ptr<World> world_;
  std::unique_ptr<LocalSession> local_;
  std::unique_ptr<Table> table_;
  Session* session_ = nullptr;
};

INSTANTIATE_TEST_SUITE_P(Seats, SeatRules,
                         testing::Combine(testing::Values(TerrainType::hex, TerrainType::smooth),
                                          testing::Values(Seating::local, Seating::remote)),
                         [](const auto& chosen) {
                           return std::string(name_of(std::get<TerrainType>(chosen.param))) +
                                  (std::get<Seating>(chosen.param) == Seating::local ? "_local" : "_remote");
                         });

TEST_P(SeatRules, UndoAndRedoGoStrokeByStrokeAndANewStrokeEndsRedo) {
  sit_down();
  const std::vector<std::uint64_t> hashes = {world().content_hash(), press(&Input::dig, 40), press(&Input::use)};
  ASSERT_TRUE(hashes[0] != hashes[1] && hashes[1] != hashes[2]);
  for (const std::size_t left : {1U, 0U}) {
    EXPECT_EQ(undo(), "Undone");
    EXPECT_EQ(world().content_hash(), hashes[left]);
  }
  EXPECT_EQ(undo(), "Nothing to undo");
  EXPECT_EQ(undo(true), "Redone");
  EXPECT_EQ(world().content_hash(), hashes[1]);
  press(&Input::dig);
  EXPECT_EQ(undo(true), "Nothing to redo");
}

TEST_P(SeatRules, UndoNeedsTheAbilitiesToEditAndToUndo) {
  sit_down();
  const std::uint64_t dug = press(&Input::dig);
  for (const Abilities& may : {Abilities{.edit = false}, Abilities{.undo = false}}) {
    abilities() = may;
    EXPECT_EQ(undo(), "You cannot undo here");
    EXPECT_EQ(world().content_hash(), dug);
  }
  abilities() = {};
  EXPECT_EQ(undo(), "Undone");
}

TEST_P(SeatRules, UndoPassesOverTheGamesOwnEditsEvenInTheMiddleOfAStroke) {
  Game game;
  bool is_building = false;
  World expected(scenes::ball(std::get<TerrainType>(GetParam()), 425));
  game.add_system("builder", [&](Simulation& simulation) {
    if (!is_building) return;
    Brush tower = far_tower();
    tower.centre += up_at(tower.centre) * double(simulation.ticks() % 50);
    const std::uint64_t way = simulation.ticks() % 3;
    if (way == 0) simulation.world().apply(tower);
    if (way == 1) simulation.edit(tower, session().player());
    if (way == 2) simulation.world().write(tower);
    expected.apply(tower);
  });
  sit_down(std::move(game));
  is_building = true;
  ASSERT_NE(press(&Input::dig, 40), expected.content_hash());
  EXPECT_EQ(undo(), "Undone");
  EXPECT_EQ(world().content_hash(), expected.content_hash());
  EXPECT_EQ(undo(), "Nothing to undo");
  EXPECT_EQ(undo(true), "Redone");
  EXPECT_NE(world().content_hash(), expected.content_hash());
  EXPECT_EQ(undo(), "Undone");
  EXPECT_EQ(world().content_hash(), expected.content_hash());
  is_building = false;
}

TEST_P(SeatRules, UndoLeavesWhatHasBeenWrittenSinceAndThePlayerSeesIt) {
  sit_down();
  press(&Input::dig);
  world().write({Tool::build, Shape::box, position() * (417.0 / 425), 12, Material::gold});
  const std::uint64_t filled = world().content_hash();
  undo();
  EXPECT_EQ(world().content_hash(), filled);
  EXPECT_EQ(session().simulation().world().material_at(position() * (424.0 / 425)), Material::gold);
}

TEST_P(SeatRules, AbilitiesAndVetoesHoldAPlayerBack) {
  Game game;
  std::vector<entt::entity> authors;
  game.veto_edit([](Simulation&, entt::entity, const Brush& brush) {
    return brush.tool == Tool::build ? Game::Veto("no building") : std::nullopt;
  });
  game.on_edit([&authors](Simulation&, entt::entity author, const Brush&, const Tally&) { authors.push_back(author); });
  sit_down(std::move(game));
  const std::uint64_t untouched = world().content_hash();
  EXPECT_EQ(press(&Input::use), untouched);
  EXPECT_EQ(session().take_notice(), "no building");
  const std::uint64_t dug = press(&Input::dig);
  EXPECT_NE(dug, untouched);
  EXPECT_EQ(authors, std::vector{session().player()});
  EXPECT_EQ(undo(), "You cannot undo here");

  abilities() = {.move = false, .switch_mode = false, .edit = false};
  settle();
  const Vec3 before = position();
  input() = {.forward = 1, .toggle_cells = true};
  EXPECT_EQ(press(&Input::dig, 30), dug);
  EXPECT_LT(glm::distance(position(), before), 0.01);
  EXPECT_TRUE(deciding().registry().all_of<Walker>(session().player()));
}

TEST_P(SeatRules, ASecondOfInputMovesAPlayerAsFarAsAComputerPlayer) {
  sit_down();
  const entt::entity twin = deciding().add_player("twin");
  entt::registry& registry = deciding().registry();
  registry.replace<Pose>(twin, registry.get<Pose>(session().player()));
  registry.replace<Walker>(twin, registry.get<Walker>(session().player()));
  const Vec3 start = position();
  input().forward = registry.get<Input>(twin).forward = 1;
  run(ticks_per_second);
  input().forward = registry.get<Input>(twin).forward = 0;
  run(2 * ticks_per_second);
  EXPECT_GT(glm::distance(position(), start), 5);
  EXPECT_LT(glm::distance(position(), registry.get<Pose>(twin).position), 0.01);
}

TEST_P(SeatRules, RequestsEventsAndChatArriveAndASeatedPlayerCannotBeRemoved) {
  Game game;
  std::vector<int> heard;
  game.on_request<Ping>("ping", [](Simulation& simulation, entt::entity from, const Ping& ping) {
    simulation.send(from, ping.number + 1);
    simulation.announce("pinged");
  });
  game.on_event<int>("pong", [&heard](Simulation&, const int& number) { heard.push_back(number); });
  sit_down(std::move(game));
  session().simulation().request(Ping{6});
  settle();
  session().say("hello");
  settle();
  EXPECT_EQ(heard, std::vector{7});
  EXPECT_TRUE((session().take_chat() == std::vector<Chat>{{"", "pinged"}, {"ada", "hello"}}));
  EXPECT_THROW(deciding().remove_player(session().player()), UsageError);
}

}  // namespace

}  // namespace terrella
