#pragma once

#include <terrella/engine/server.hpp>

#include "game/authority.hpp"
#include "net/interest/entity_feed.hpp"
#include "net/interest/layer_feed.hpp"
#include "net/interest/terrain_feed.hpp"
#include "net/transport/transport.hpp"
#include "server/input_queue.hpp"
#include "server/server_log.hpp"
#include "server/server_records.hpp"

namespace terrella {

/// With more bytes than this on their way to a guest, it is sent only what cannot wait.
inline constexpr std::size_t comfortable_backlog = 96 << 10;

inline constexpr const char* fault_dismissal = "the server met a fault, which is in its log";

/// What all of a server's guests share. Its ServerState owns each part.
struct ServerParts {
  const ServerOptions& options;
  ServerLog& log;
  Transport& transport;
  SimulationState& state;
  ServerRecords& records;
  TerrainSource& terrain;
  const EntitySnapshot& entities;
};

/// A player across the network: it turns their inputs into turns, and sends them what they should see.
class RemoteSeat final : public Seat {
 public:
  /// `key` is the player's fingerprint.
  RemoteSeat(const ServerParts& server, LinkId link, std::string key, entt::entity player);

  entt::entity player() const { return player_; }
  /// These two are false for a message that no honest client sends.
  bool receive(const Inputs& inputs);
  bool receive(const ChunkQuery& query);
  /// Returns whether there was one to answer.
  bool answer_query();
  void send_update();

  /// Why the player is to be sent away at the end of the tick; empty if they are not.
  const std::string& dismissal() const { return dismissal_; }

  void take_turns(std::vector<Turn>& turns) override;
  void answer_edit(const Game::Veto& refusal) override;
  void notify(std::string notice) override { terrain_.notify(std::move(notice)); }
  void hear(const Chat& line) override { send(line); }
  void send_event(const GameMessage& event) override { events_.push_back(event); }
  void kick(const std::string& reason) override;
  bool absorb_fault(const Error& fault) override;
  Game::Veto protection_of(const Sphere& sphere) const override;
  std::optional<std::size_t> predictor() const override { return terrain_.number(); }

 private:
  void send(const ServerMessage& message, Channel channel = Channel::events) const;
  void send_materials();

  ServerParts server_;
  LinkId link_;
  std::string key_;
  entt::entity player_;
  InputQueue inputs_;
  TerrainFeed terrain_;
  LayerFeed layers_;
  EntityFeed entities_;
  std::optional<ChunkQuery> query_;
  std::vector<GameMessage> events_;
  std::string dismissal_;
  double detail_ = 0;
  std::uint64_t palette_revision_ = 0;
};

}  // namespace terrella
