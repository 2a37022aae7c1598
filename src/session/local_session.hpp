#pragma once

#include "session/session.hpp"

namespace terrella {

/// Single player: the same simulation as a server's, in process.
class LocalSession final : public Session {
 public:
  /// The world and the pool must outlive it.
  LocalSession(const Rules& rules, World& world, JobPool& jobs, const std::string& name, const PlayerRecord& record);
  LocalSession(const LocalSession&) = delete;
  LocalSession& operator=(const LocalSession&) = delete;
  ~LocalSession() override;

  void advance(double seconds, const std::function<void()>& before_tick) override;
  void say(const std::string& text) override;
  void undo(bool redo) override;
  void skip_hours(int hours) override;
  void autosave() override;

 private:
  void send_event(entt::entity to, const GameMessage& event) override;
  void send_request(const GameMessage& request) override { requests_.push_back(request); }
  void announce(const std::string& text) override { hear({"", text}); }
  void refuse(entt::entity refused, const std::string& reason) override;

  // Messages wait for the end of a tick, as they would on a network.
  std::vector<GameMessage> requests_;
  std::vector<GameMessage> events_;
};

}  // namespace terrella
