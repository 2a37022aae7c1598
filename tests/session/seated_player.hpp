#pragma once

#include "session/local_session.hpp"
#include "session/table.hpp"

namespace terrella {

enum class Seating : std::uint8_t { local, remote };

/// One player, seated in the process or across the network.
class SeatedPlayer : public testing::TestWithParam<std::tuple<TerrainType, Seating>> {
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

  /// Leaves, and comes back to the world as it was saved.
  void come_back() {
    if (table_) {
      table_->leave(*table_->clients.front());
      table_->restart();
      session_ = &table_->join({.name = "ada"});
    } else {
      local_->autosave();
      local_.reset();
      world_.reset();
      world_ = std::make_unique<World>(World::open(folder_ / "w"));
      local_ = std::make_unique<LocalSession>(Game(), *world_, jobs_, "ada");
      session_ = local_.get();
    }
    settle();
  }

  /// Null in single player.
  Table* table() { return table_.get(); }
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

  // Says a line, at a rate that a server allows, and returns all that is heard meanwhile.
  std::string say(const std::string& line) {
    session().take_chat();
    session().say(line);
    run(ticks_per_second);
    std::string heard;
    for (const Chat& chat : session().take_chat()) heard += (heard.empty() ? "" : "\n") + chat.text;
    return heard;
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

inline std::string name_of_seat(const testing::TestParamInfo<SeatedPlayer::ParamType>& chosen) {
  return std::string(name_of(std::get<TerrainType>(chosen.param))) +
         (std::get<Seating>(chosen.param) == Seating::local ? "_local" : "_remote");
}

}  // namespace terrella

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class's name.
#define TERRELLA_FOR_EACH_SEAT(Suite)                                                               \
  class Suite : public SeatedPlayer {};                                                             \
  INSTANTIATE_TEST_SUITE_P(Seats, Suite,                                                            \
                           testing::Combine(testing::Values(TerrainType::hex, TerrainType::smooth), \
                                            testing::Values(Seating::local, Seating::remote)),      \
                           name_of_seat)
// NOLINTEND(bugprone-macro-parentheses)
