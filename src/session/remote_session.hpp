#pragma once

#include <terrella/engine/connection.hpp>

#include "net/transport/transport.hpp"
#include "session/entity_replica.hpp"
#include "session/keyring.hpp"
#include "session/planet_download.hpp"
#include "session/prediction.hpp"
#include "session/relocation.hpp"
#include "session/session.hpp"
#include "session/terrain_replica.hpp"

namespace terrella {

/// A player on a server. Their own moves and edits are predicted, and all else follows the server.
///
/// Nothing that the server or the network does makes it throw: it ends, and `problem` says why. It has a simulation
/// from when it is first playing. In a fleet it moves from server to server by itself, with the same simulation:
/// remote_session_moves.cpp has that.
class RemoteSession final : public Session, Transport::Listener {
 public:
  using Status = Connection::Status;

  struct Setup {
    JoinOptions options;
    std::optional<Identity> identity{};  ///< Instead of the one in the keyring.
    std::string only_key{};              ///< If set, the one key to trust; nothing is pinned.
    bool is_drawn = false;               ///< If not, it keeps no coarse terrain.
  };

  /// Starts to join, and throws as Connection's constructor does. The pool must outlive it.
  RemoteSession(const Game& game, Setup setup, JobPool& jobs);
  RemoteSession(const RemoteSession&) = delete;
  RemoteSession& operator=(const RemoteSession&) = delete;
  ~RemoteSession() override;

  Status status() const { return !problem_.empty() ? Status::ended : playing_ ? Status::playing : Status::joining; }
  bool has_played() const { return playing_ != nullptr; }
  const std::string& problem() const { return problem_; }
  /// What it is waiting for while it joins.
  std::string progress() const;
  /// The server's new fingerprint, if it ended because that had changed.
  const std::string& changed_key() const { return changed_key_; }

  void advance(double seconds, const std::function<void()>& before_tick) override;
  std::optional<double> round_trip() const override { return transport_->round_trip(link_); }
  void say(const std::string& text) override;
  void undo(bool redo) override { send(Undo{redo}); }
  void skip_hours(int hours) override;
  void use_clipboard(const ClipboardUse& use) override { send(use); }
  void ask_for_map(const MapQuery& query) override { send(query); }
  void keep_tools(const KeptTools& tools) override { send(tools); }
  /// How finely the terrain is drawn, as DetailView::reach.
  void set_detail(double reach) { detail_ = std::uint8_t(std::clamp(reach, 0.0, 255.0)); }

  // These need it to have played.
  std::optional<TerrainComparison> compare_terrain();
  const TerrainReplica& terrain() const { return playing_->terrain; }
  const Prediction& prediction() const { return playing_->prediction; }
  std::uint64_t bytes_received() const { return earlier_bytes_ + transport_->bytes_received(); }

  /// Between the servers of a fleet, since it first played.
  struct Moves {
    std::vector<double> pauses{};  ///< Of each hand-over, in seconds.
    std::uint64_t reconnects = 0;
  };
  const Moves& moves() const { return moves_; }
  bool is_moving() const { return relocation_.has_value(); }
  const Endpoint& server() const { return server_; }

 private:
  struct Playing {
    TerrainReplica terrain;
    EntityReplica entities;
    Prediction prediction;
    std::optional<PoseUpdate> latest_poses{};  ///< The latest, until the next tick acts on it.
    std::uint64_t latest_tick = 0;
    Vec3 correction{};  ///< What is left of the last misprediction, which the picture eases out of.
    std::uint64_t queries_sent = 0;
    std::optional<std::vector<WireKey>> to_compare{};
    std::uint64_t compared_before = 0;
    std::deque<GameMessage> requests{};  ///< Held back.
    std::uint32_t requests_sent = 0;
    std::uint32_t requests_done = 0;
    std::uint64_t age_at_start = 0;  ///< The server's.
    Watch watch{};                   ///< As it was last sent.
    /// What the last server had sent of each layer, until the next has had time to send it again.
    std::vector<std::map<ChunkKey, PieceLayer::Piece>> old_pieces{};
    std::uint64_t moved_at = 0;  ///< The tick.
  };

  Vec3 shown_offset(entt::entity entity) override;
  /// The player, or else what they steer.
  entt::entity predicted();
  void send(const ClientMessage& message, Channel channel = Channel::events);
  void send_requests(Playing& playing);
  void send_watch(Playing& playing);
  Edit predict_edit(Playing& playing, const BrushRequest& request);
  void end(std::string_view problem);
  void play(Playing& playing, double seconds, const std::function<void()>& before_tick);
  void correct(Playing& playing);
  void tick(Playing& playing);
  void ask_about_chunks(Playing& playing);
  void make_world(PlanetDownload& download);
  void check_key(const std::string& fingerprint);
  void call_server();
  bool embody(const Spawned& spawned, Playing& playing);

  void relocate(const std::vector<std::string>& servers, const std::string& cause);
  /// False unless it is in a fleet.
  bool reconnect(const std::string& cause);
  void keep_looking(Relocation& relocation);
  bool resume(const Spawned& spawned, Playing& playing);
  void drop_old_pieces(Playing& playing);

  void linked(LinkId link, const std::string& fingerprint) override;
  void received(LinkId link, Channel channel, std::span<const std::uint8_t> bytes) override;
  void parted(LinkId link, const std::string& address, Parting parting, bool by_peer) override;
  // Each of these is false for a message that is malformed or out of place.
  bool take(const Refusal& refusal);
  bool take(const Welcome& welcome);
  bool take(const AttachmentPiece& piece);
  bool take(const Materials& materials);
  bool take(const Spawned& spawned);
  bool take(const TerrainUpdate& update);
  bool take(const EntityUpdate& update);
  bool take(const PoseUpdate& poses);
  bool take(const Chat& chat);
  bool take(const LayerUpdate& update);
  bool take(const LiquidUpdate& update);
  bool take(const MapReport& report);
  bool take(const FleetReport& report);
  bool take(const Redirect& redirect);
  bool take(const GameMessage& event) { return playing_ && state().handle_event(event); }

  Rules rules_;
  GeneratorCatalogue generators_;
  Setup setup_;
  JobPool& jobs_;
  Endpoint server_;
  Keyring keyring_;
  Identity identity_;
  std::unique_ptr<Transport> transport_;
  LinkId link_{};           ///< Unset until the handshake is done, and again once that server is left.
  std::string server_key_;  ///< Every server of a fleet has the same.
  Welcome welcome_;
  std::optional<Relocation> relocation_;
  Moves moves_;
  std::uint64_t earlier_bytes_ = 0;
  Stopwatch since_heard_;
  std::optional<PlanetDownload> download_;
  std::optional<World> world_;
  std::unique_ptr<Playing> playing_;
  std::uint8_t detail_ = 0;
  double unsent_seconds_ = 0;
  std::string problem_;
  std::string changed_key_;
};

}  // namespace terrella
