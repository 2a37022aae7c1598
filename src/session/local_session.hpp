#pragma once

#include "game/authority.hpp"
#include "server/server_records.hpp"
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
  void use_clipboard(const ClipboardUse& use) override { authority().use_clipboard(player(), use); }
  void skip_hours(int hours) override;
  void ask_for_map(const MapQuery& query) override { authority().show_map(player(), query); }
  void keep_tools(const KeptTools& tools) override { authority().keep_tools(player(), tools); }
  void autosave() override;

 private:
  Authority& authority() { return state().authority(); }

  void take_turns(std::vector<Turn>& turns) override;
  void answer_edit(const Game::Veto& refusal) override;
  void notify(std::string notice) override { notice_ = std::move(notice); }
  void hear(const Chat& line) override { add_chat(line); }
  void send_event(const GameMessage& event) override { events_.push_back(event); }
  void show_map(MapReport report) override { update_map(std::move(report)); }

  std::unique_ptr<ServerRecords> records_;  ///< Read when the first command is typed.
  std::shared_ptr<const GroundLayer::Listener> listening_;
  // They wait for the end of a tick, as they would on a network.
  std::vector<GameMessage> events_;
};

}  // namespace terrella
