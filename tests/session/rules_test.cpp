// The rules of play, which hold alike for a seat in the process and for one across the network.

#include "session/seated_player.hpp"

namespace terrella {
namespace {

struct Ping {
  int number = 0;
  void fields(auto& visit) { visit(number); }
};

TERRELLA_FOR_EACH_SEAT(SeatRules);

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
