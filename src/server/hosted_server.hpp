#pragma once

#include <terrella/engine/server.hpp>
#include <thread>

#include "net/transport/address.hpp"

namespace terrella {

/// A server on a thread of its own, for a player who hosts, so that their slow frames hold nobody else up.
class HostedServer {
 public:
  /// The world is the server's until it stops. The host, who is named by a key's fingerprint, is an operator, and
  /// carries on from their place, and with their saved components, in single player.
  HostedServer(const Game& game, World& world, const ServerOptions& options, std::string host);
  HostedServer(const HostedServer&) = delete;
  HostedServer& operator=(const HostedServer&) = delete;
  ~HostedServer() { stop(); }

  /// Where it listens, and how this machine reaches that.
  const Endpoint& endpoint() const { return endpoint_; }
  Endpoint local_endpoint() const {
    return {endpoint_.host == "0.0.0.0" ? "127.0.0.1" : endpoint_.host, endpoint_.port};
  }
  const std::string& fingerprint() const { return fingerprint_; }

  /// Sends the players away, and waits. The caller should then save the world, to hear of a failure.
  void stop();

 private:
  World& world_;
  std::string host_;
  std::unique_ptr<Server> server_;
  Endpoint endpoint_;
  std::string fingerprint_;
  std::jthread thread_;
};

}  // namespace terrella
