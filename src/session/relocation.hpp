#pragma once

#include <deque>

#include "base/stopwatch.hpp"
#include "net/protocol.hpp"
#include "net/transport/address.hpp"

namespace terrella {

/// A client's search for the server of its fleet that will have it next.
class Relocation {
 public:
  /// In seconds: how long a server may be silent, how long one may take to answer a call, and how long all may take.
  static constexpr double silence = 3;
  static constexpr double call_patience = 2;
  static constexpr double patience = 90;

  /// `cause` is empty for a hand-over, and otherwise says how the last server was lost.
  explicit Relocation(std::string cause) : cause_(std::move(cause)) {}

  /// These are tried in turn, round and round, starting at once. One that listens on every address is taken to be on
  /// `usual_host`.
  void try_these(const std::vector<std::string>& servers, const std::string& usual_host) {
    servers_.clear();
    for (const std::string& text : servers) {
      Endpoint& server = servers_.emplace_back(Endpoint::parse("a server of the fleet", text, 0));
      if (server.host == "0.0.0.0") server.host = usual_host;
    }
    since_call_.reset();
  }
  /// The server to call now, if the last has failed, or has been silent for too long. `silent_for` is set once that has
  /// shaken hands.
  std::optional<Endpoint> next(std::optional<double> silent_for) {
    constexpr double shortest_try = 0.25;
    const double waited = since_call_ ? since_call_->seconds() : HUGE_VAL;
    const bool is_over = has_failed_  ? waited > shortest_try
                         : silent_for ? *silent_for > silence
                                      : waited > call_patience;
    if (servers_.empty() || (since_call_ && !is_over)) return std::nullopt;
    since_call_.emplace();
    has_failed_ = false;
    servers_.push_back(servers_.front());
    servers_.pop_front();
    return servers_.back();
  }
  void note_failure() { has_failed_ = true; }

  const std::string& cause() const { return cause_; }
  double seconds() const { return since_start_.seconds(); }

  /// What the player has said or chosen meanwhile.
  std::vector<ClientMessage> unsent;

 private:
  std::string cause_;
  std::deque<Endpoint> servers_;
  Stopwatch since_start_;
  std::optional<Stopwatch> since_call_;
  bool has_failed_ = false;
};

}  // namespace terrella
