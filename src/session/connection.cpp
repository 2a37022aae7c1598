#include "session/remote_session.hpp"

namespace terrella {

struct Connection::Parts {
  Parts(const Game& game, const JoinOptions& options) : session(game, {options}, jobs) {}

  RemoteSession& played() {
    if (!session.has_played()) throw UsageError("the connection has not joined its game yet");
    return session;
  }

  JobPool jobs{1};
  RemoteSession session;
};

Connection::Connection(const Game& game, const JoinOptions& options) : parts_(std::make_unique<Parts>(game, options)) {}
Connection::Connection(Connection&& other) noexcept = default;
Connection& Connection::operator=(Connection&& other) noexcept = default;
Connection::~Connection() = default;

void Connection::update(double seconds, const std::function<void(Simulation&)>& before_tick) {
  parts_->session.advance(seconds, [&] {
    if (before_tick) before_tick(simulation());
  });
}

Connection::Status Connection::status() const { return parts_->session.status(); }
const std::string& Connection::problem() const { return parts_->session.problem(); }
Simulation& Connection::simulation() { return parts_->played().simulation(); }
void Connection::say(const std::string& text) { parts_->session.say(text); }

std::vector<std::string> Connection::take_chat() {
  std::vector<std::string> lines;
  for (auto& [from, text] : parts_->session.take_chat()) lines.push_back(from.append(from.empty() ? "" : ": ") + text);
  return lines;
}

std::optional<TerrainComparison> Connection::compare_terrain() { return parts_->played().compare_terrain(); }

}  // namespace terrella
