#pragma once

#include "exchange/picture.hpp"
#include "server/hosted_server.hpp"
#include "session/remote_session.hpp"
#include "ui/view_request.hpp"

namespace terrella {

/// What a player has asked to play: a world, perhaps hosted for others, or else the server in `join`.
struct GameRequest {
  std::optional<World> world;
  std::optional<ServerOptions> hosting;
  JoinOptions join = {.server = ""};
  ViewRequest view;

  bool empty() const { return !world && join.server.empty(); }
};

/// The game that a player is in: their session, and any world or hosted server behind it.
class ActiveGame {
 public:
  /// The pool must outlive it. Throws an Error if it cannot even begin.
  ActiveGame(const Game& game, GameRequest request, JobPool& jobs);

  Session& session() { return *session_; }
  /// Null in single player.
  RemoteSession* remote() { return dynamic_cast<RemoteSession*>(session_.get()); }
  /// Null unless the player is the host.
  const HostedServer* hosted() const { return hosted_.get(); }
  /// Whether the game's world is saved, here or elsewhere.
  bool is_saved() const { return is_saved_; }

  bool has_own_world() const { return world_ && is_saved_; }
  /// To be saved with that world. It is twice as wide and high as a WorldPicture.
  void set_picture(const Picture& picture);

  /// Stops any server that is hosted here, and waits until all is durable. Throws an Error if that fails.
  void save();

 private:
  std::optional<World> world_;
  bool is_saved_;
  Bytes picture_;
  std::unique_ptr<HostedServer> hosted_;
  std::unique_ptr<Session> session_;
};

}  // namespace terrella
