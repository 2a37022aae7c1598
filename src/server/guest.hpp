#pragma once

#include "net/interest/entity_feed.hpp"
#include "net/interest/terrain_feed.hpp"
#include "net/transport/transport.hpp"
#include "server/input_queue.hpp"
#include "server/remote_editor.hpp"

namespace terrella {

/// What a server keeps for a guest who has a player.
struct Seat {
  entt::entity player;
  RemoteEditor editor;
  TerrainFeed terrain;
  EntityFeed entities{};
  InputQueue inputs{};
  std::optional<ChunkQuery> query{};
  std::vector<GameMessage> events{};
  std::string dismissal{};  ///< Why the game has kicked the player, if it has.
  double detail = 0;
  std::uint64_t palette_revision = 0;
};

/// One connection to a server, from the end of its handshake.
struct Guest {
  enum class Stage : std::uint8_t { greeting, loading, playing, gone };

  LinkId link{};
  std::string key;
  std::string address;
  std::string name;
  Stage stage = Stage::greeting;
  double heard_at = 0;                    ///< When it last got any further.
  std::optional<std::size_t> downloaded;  ///< Of the planet's attachment, once it has asked for that.
  RateLimit chat{1, 8};
  RateLimit requests{20, 80};
  std::unique_ptr<Seat> seat;  ///< Set exactly while it is playing.
};

}  // namespace terrella
