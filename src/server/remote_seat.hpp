#pragma once

#include <terrella/engine/server.hpp>

#include "game/authority.hpp"
#include "net/interest/entity_feed.hpp"
#include "net/interest/layer_feed.hpp"
#include "net/interest/liquid_feed.hpp"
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
  JobPool& crew;  ///< Shares the work of a tick.
};

/// A player across the network: it turns their inputs into turns, and sends them what they should see.
class RemoteSeat final : public Seat {
 public:
  /// `key` is the player's fingerprint.
  RemoteSeat(const ServerParts& server, LinkId link, std::string key, entt::entity player);

  entt::entity player() const { return player_; }
  /// These are false for a message that no honest client sends.
  bool receive(const Inputs& inputs);
  bool receive(const ChunkQuery& query);
  bool receive(const GameMessage& request);
  bool receive(const Watch& watch);
  bool has_requests() const { return !requests_.empty(); }
  /// The next, if the limit on their rate allows.
  std::optional<GameMessage> take_request(double now);
  /// Returns whether there was one to answer.
  bool answer_query();
  /// An update is sent in two steps. Different seats may take the second at once, on any threads, while nothing else
  /// runs.
  void gather_update();
  void send_update();

  /// Why the player is to be sent away at the end of the tick; empty if they are not.
  const std::string& dismissal() const { return dismissal_; }

  void take_turns(std::vector<Turn>& turns) override;
  void answer_edit(const Game::Veto& refusal) override;
  void notify(std::string notice) override { terrain_.notify(std::move(notice)); }
  void hear(const Chat& line) override { send(line); }
  void send_event(const GameMessage& event) override { events_.push_back({event, server_.entities.tick()}); }
  void show_map(MapReport report) override { send(std::move(report)); }
  void kick(const std::string& reason) override;
  bool absorb_fault(const Error& fault) override;
  Game::Veto protection_of(const Sphere& sphere) const override;
  std::optional<std::size_t> predictor() const override { return terrain_.number(); }

 private:
  /// It waits for the entities that it may name.
  struct Event {
    GameMessage message;
    std::uint64_t after_snapshot;                ///< The tick of the last that was taken before it.
    std::optional<std::uint64_t> at_progress{};  ///< Of the entity feed.
  };

  void stage_entities(const Vec3& eye);
  void stage(const ServerMessage& message, Channel channel = Channel::events) const;
  void send(const ServerMessage& message, Channel channel = Channel::events) const;
  void send_materials();

  ServerParts server_;
  LinkId link_;
  std::string key_;
  entt::entity player_;
  InputQueue inputs_;
  TerrainFeed terrain_;
  LayerFeed layers_;
  LiquidFeed liquids_;
  EntityFeed entities_;
  std::vector<ServerMessage> gathered_;
  Motion own_;
  bool is_behind_ = false;
  std::optional<ChunkQuery> query_;
  std::optional<Watch> watch_;
  std::deque<Event> events_;
  std::deque<GameMessage> requests_;
  RateLimit request_rate_{20, 80};
  std::uint32_t requests_done_ = 0;
  std::string dismissal_;
  double detail_ = 0;
  std::uint64_t palette_revision_ = 0;
};

}  // namespace terrella
