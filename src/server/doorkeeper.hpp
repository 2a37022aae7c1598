#pragma once

#include <terrella/engine/server.hpp>

#include "base/rate_limit.hpp"
#include "net/protocol.hpp"
#include "server/server_records.hpp"

namespace terrella {

/// Decides who may join, by a server's options and records.
class Doorkeeper {
 public:
  /// An address gets so many wrong passwords, and then one in so many seconds.
  static constexpr double password_tries = 5;
  static constexpr double password_pause = 20;

  struct Caller {
    std::string key;
    std::string address;
    int others = 0;  ///< On the server, under other keys.
    int others_at_address = 0;
  };

  /// All three must outlive it.
  Doorkeeper(const ServerOptions& options, const Rules& rules, const ServerRecords& records)
      : options_(options), rules_(rules), records_(records) {}

  /// `now` is in seconds.
  Game::Veto judge(const Hello& hello, const Caller& caller, double now);

 private:
  Game::Veto judge_versions(const Hello& hello) const;
  Game::Veto judge_password(const std::string& password, const std::string& address, double now);

  const ServerOptions& options_;
  const Rules& rules_;
  const ServerRecords& records_;
  RateLimits guessers_{1 / password_pause, password_tries};
  RateLimits newcomers_{1.0 / 600, 4.0 * options_.players_per_address};
};

}  // namespace terrella
