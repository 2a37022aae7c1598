#pragma once

#include "game/authority.hpp"
#include "session/session.hpp"

namespace terrella {

/// Single player: the one seat at an Authority in this process.
class LocalSession final : public Session, Seat {
 public:
  /// Turns where the player would start into where they do.
  using Arrival = std::function<void(PlayerRecord&)>;

  /// The player starts at a place or, without one, where they left off. The world and the pool must outlive it.
  LocalSession(const Game& game, World& world, JobPool& jobs, const std::string& name,
               const std::optional<Place>& place = std::nullopt, const Arrival& arrival = {});
  LocalSession(const LocalSession&) = delete;
  LocalSession& operator=(const LocalSession&) = delete;
  ~LocalSession() override;

  void advance(double seconds, const std::function<void()>& before_tick) override;
  void say(const std::string& text) override;
  void undo(bool redo) override { authority().undo(player(), redo); }
  void skip_hours(int hours) override;
  void autosave() override;

 private:
  Authority& authority() { return state().authority(); }

  void take_turns(std::vector<Turn>& turns) override;
  void answer_edit(const Game::Veto& refusal) override;
  void notify(std::string notice) override { notice_ = std::move(notice); }
  void hear(const Chat& line) override { add_chat(line); }
  void send_event(const GameMessage& event) override { events_.push_back(event); }

  // Messages wait for the end of a tick, as they would on a network.
  std::vector<GameMessage> requests_;
  std::vector<GameMessage> events_;
};

}  // namespace terrella
