#include "server/hosted_server.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "server/server_state.hpp"

namespace terrella {
namespace {

void copy_place(World& world, const std::string& from, const std::string& to) {
  PlayerLayer& players = WorldState::of(world).players();
  std::optional<PlayerRecord> record = players.find(from);
  if (!record) return;
  record->name = to;
  players.remember(*record);
}

}  // namespace

HostedServer::HostedServer(const Game& game, World& world, const ServerOptions& options, std::string host)
    : world_(world),
      host_(std::move(host)),
      server_(std::make_unique<Server>(game, world, options)),
      endpoint_{options.address, server_->port()},
      fingerprint_(server_->fingerprint()) {
  copy_place(world_, single_player_record, host_);
  server_->command("operator " + host_);
  ServerState::of(*server_).lobby().owners_key = host_;
  thread_ = std::jthread([this](const std::stop_token& stopping) {
    try {
      server_->run([&stopping] { return !stopping.stop_requested(); });
      copy_place(world_, host_, single_player_record);
    } catch (const std::exception& failure) {
      std::fputs(fmt::format("the server failed: {}\n", printable(failure.what())).c_str(), stderr);
    }
    server_.reset();
  });
}

void HostedServer::stop() { thread_ = {}; }

}  // namespace terrella
