#pragma once

#include <terrella/core/wire.hpp>
#include <terrella/sim/effects.hpp>
#include <terrella/sim/entities.hpp>
#include <tuple>
#include <variant>

#include "voxel/chunk.hpp"

// Every message between a client and a server. docs/architecture.md says how they fit together.

namespace terrella {

/// Raise it with any change that an older peer would meet. Two things never change, so that a refusal always gets
/// through: Hello is the first client message and starts with this number, and Refusal is the first server message.
inline constexpr std::uint8_t protocol_version = 2;

// In bytes.
inline constexpr std::size_t largest_client_message = 4 << 10;
inline constexpr std::size_t largest_server_message = 2 << 20;
inline constexpr std::size_t largest_request = 2000;
inline constexpr std::size_t largest_event = 64'000;
inline constexpr std::size_t largest_entity = 16'000;
inline constexpr std::size_t largest_attachment = std::size_t{1} << 30;
inline constexpr std::size_t longest_chat = 300;

/// A server sends to each client once in so many ticks.
inline constexpr int ticks_per_update = 3;
/// A client stands still while it is this many inputs ahead of the server.
inline constexpr std::size_t most_inputs_ahead = 180;
/// In one ChunkQuery.
inline constexpr std::size_t most_keys = 32;
/// A client holds back its requests while this many are unanswered.
inline constexpr std::size_t most_requests_ahead = 64;
/// That a client may keep known, and the largest radius of one, in cells.
inline constexpr std::size_t most_watched_places = 8;
inline constexpr double widest_watch = 256;

/// An entity's components, by the order in which the game added their types.
using ComponentBytes = std::vector<std::pair<std::uint8_t, Bytes>>;

struct WireSphere {
  Vec3 centre{};
  double radius = 0;
  bool operator==(const WireSphere&) const = default;
  void fields(auto& visit) { visit(centre, radius); }
};

struct WireKey {
  ChunkKey key;
  bool operator==(const WireKey&) const = default;
  void fields(auto& visit) { visit(key.patch, key.level, key.x, key.y, key.z); }
};

/// Without its outline, which each side knows from the shape.
struct WireBrush {
  Brush brush;

  auto tied() const {
    return std::tie(brush.tool, brush.shape, brush.centre, brush.radius, brush.material, brush.strength, brush.sides,
                    brush.turn, brush.liquid);
  }
  bool operator==(const WireBrush& other) const { return tied() == other.tied(); }
  void fields(auto& visit) {
    // Most brushes have neither sides nor a turn.
    auto form =
        brush.sides != Vec3(0) || brush.turn != 0 ? std::optional(std::pair(brush.sides, brush.turn)) : std::nullopt;
    visit(brush.tool, brush.shape, brush.centre, brush.radius, brush.material, brush.strength, form);
    if (brush.tool == Tool::pour) visit(brush.liquid);
    // Writing must change nothing.
    if (form && *form != std::pair(brush.sides, brush.turn)) std::tie(brush.sides, brush.turn) = *form;
  }
};

struct Placement {
  Pose pose;
  std::optional<PoseRotation> rotation{};
  std::optional<Walker> walker{};
  bool operator==(const Placement&) const = default;
  void fields(auto& visit) { visit(pose, rotation, walker); }
};

/// All of a player's state that their inputs change.
struct Motion {
  struct Dweller {
    int patch = 0;
    int x = 0;
    int y = 0;
    int side = 0;
    bool bear_left = false;
    int layer = 0;
    int busy = 0;
    int falling = 0;

    bool operator==(const Dweller&) const = default;
    void fields(auto& visit) { visit(patch, x, y, side, bear_left, layer, busy, falling); }
  };

  struct Ride {
    AttachedTo seat;
    // These two are of the vehicle, if they steer it.
    std::optional<Placement> placement{};
    ComponentBytes state{};

    bool operator==(const Ride&) const = default;
    void fields(auto& visit) { visit(seat, placement, state); }
  };

  Pose pose;
  std::optional<Walker> walker;
  std::optional<Dweller> dweller;
  std::optional<Ride> ride{};
  Vec3 carried{};  ///< How far the game has been moving them in each tick, by their Pose.

  /// A rider is wherever their client shows what they ride, so their pose is not compared.
  bool agrees_with(const Motion& other) const {
    return ride ? ride == other.ride && walker == other.walker : *this == other;
  }
  bool operator==(const Motion&) const = default;
  void fields(auto& visit) { visit(pose, walker, dweller, ride, carried); }
};

/// One tick of a player's wishes. Every value that it can hold is a legal Input.
struct InputFrame {
  std::int8_t forward = 0;
  std::int8_t right = 0;
  std::uint8_t buttons = 0;
  float turn = 0;
  float tilt = 0;
  std::uint32_t actions = 0;
  std::optional<WireBrush> command;  ///< An edit, to be made after the move.
  bool starts_stroke = false;
  std::uint8_t slot = 0;
  std::optional<entt::entity> target{};  ///< What they saw themselves use.

  static InputFrame of(const Input& input);
  Input input() const;
  bool operator==(const InputFrame&) const = default;
  void fields(auto& visit) {
    visit(forward, right, buttons, turn, tilt, actions, command, starts_stroke, slot, target);
  }
};

/// Of a type that the game has added.
struct GameMessage {
  static constexpr std::uint16_t cue_type = 65'535;

  std::uint16_t type = 0;
  Bytes bytes;
  bool operator==(const GameMessage&) const = default;
  void fields(auto& visit) { visit(type, bytes); }
};

/// Something for a player's machine to present. It travels as an event.
struct Cue {
  enum class Kind : std::uint8_t { sound, screen, particles };

  Kind kind = Kind::sound;
  std::string name;
  entt::entity subject = entt::null;
  Vec3 place{};
  float volume = 1;
  float pitch = 1;
  std::optional<ParticleBurst> burst{};
  void fields(auto& visit) { visit(kind, name, subject, place, volume, pitch, burst); }
};

// From a client.

struct Hello {
  std::uint8_t protocol = protocol_version;
  int generator = 1;  ///< Always 1, which older servers insist on. Welcome names the real generator.
  std::string game;
  std::uint64_t rules = 0;
  std::string name;
  std::string password;
  std::string invitation{};
  bool resumes = false;  ///< It comes from another server of the same fleet.
  bool operator==(const Hello&) const = default;
  void fields(auto& visit) { visit(protocol, generator, game, rules, name, password, invitation, resumes); }
};

/// Asks for the planet's attachment.
struct Fetch {
  bool operator==(const Fetch&) const = default;
};

/// The client has made the planet, and wants its player.
struct Ready {
  std::uint8_t detail = 0;  ///< As in Inputs.
  bool operator==(const Ready&) const = default;
  void fields(auto& visit) { visit(detail); }
};

/// Every input that the server has not acknowledged, or as many as fit, so that a lost message costs nothing.
struct Inputs {
  std::uint32_t first = 0;  ///< Inputs are numbered from 0.
  std::uint8_t detail = 0;  ///< As DetailView::reach.
  std::vector<InputFrame> frames;
  bool operator==(const Inputs&) const = default;
  void fields(auto& visit) { visit(first, detail, frames); }
};

/// Chat, or a console command after a slash.
struct Say {
  std::string text;
  bool operator==(const Say&) const = default;
  void fields(auto& visit) { visit(text); }
};

struct Undo {
  bool redo = false;
  bool operator==(const Undo&) const = default;
  void fields(auto& visit) { visit(redo); }
};

/// Asks for the hashes of some chunks of level 0 or, if they did not match, for the chunks.
struct ChunkQuery {
  bool resend = false;
  std::vector<WireKey> keys;
  bool operator==(const ChunkQuery&) const = default;
  void fields(auto& visit) { visit(resend, keys); }
};

/// All the places whose terrain it wants, besides its player's.
struct Watch {
  std::vector<WireSphere> places;
  bool operator==(const Watch&) const = default;
  void fields(auto& visit) { visit(places); }
};

/// Copies the cube around a brush, or pastes that at a brush's centre.
struct ClipboardUse {
  bool pastes = false;
  WireBrush at;
  bool operator==(const ClipboardUse&) const = default;
  void fields(auto& visit) { visit(pastes, at); }
};

/// Asks for a MapReport.
struct MapQuery {
  bool with_sites = false;
  bool operator==(const MapQuery&) const = default;
  void fields(auto& visit) { visit(with_sites); }
};

/// A player's choice of tool, which is kept for their next visit. Only their own machine reads the bytes.
struct KeptTools {
  static constexpr std::size_t largest = 1000;

  Bytes bytes;
  bool operator==(const KeptTools&) const = default;
  void fields(auto& visit) { visit(bytes); }
};

using ClientMessage = std::variant<Hello, Fetch, Ready, Inputs, Say, Undo, ChunkQuery, GameMessage, Watch, ClipboardUse,
                                   MapQuery, KeptTools>;

// From a server.

/// The last message of a connection.
struct Refusal {
  std::string reason;
  bool operator==(const Refusal&) const = default;
  void fields(auto& visit) { visit(reason); }
};

struct Welcome {
  std::vector<std::pair<std::string, std::string>> planet;  ///< A PlanetRecord's values.
  std::string attachment_digest;                            ///< Its SHA-256.
  std::uint32_t attachment_size = 0;
  bool operator==(const Welcome&) const = default;
  void fields(auto& visit) { visit(planet, attachment_digest, attachment_size); }
};

struct AttachmentPiece {
  Bytes bytes;
  bool operator==(const AttachmentPiece&) const = default;
  void fields(auto& visit) { visit(bytes); }
};

/// The world's own materials, before any cell that is made of them.
struct Materials {
  struct Entry {
    Material number{};
    MaterialInfo info{};
    bool operator==(const Entry&) const = default;
    void fields(auto& visit) {
      visit(number, info.name, info.colour, info.roughness, info.bumpiness, info.on_cliffs, info.plant, info.metal,
            info.glow, info.clarity, info.textured_like);
    }
  };

  std::vector<Entry> entries;
  bool operator==(const Materials&) const = default;
  void fields(auto& visit) { visit(entries); }
};

struct Spawned {
  entt::entity player{};
  Motion motion;
  float sun_longitude = 0;
  std::uint64_t age_at_start = 0;  ///< Simulation::age at the server's tick 0.
  KeptTools tools{};
  bool operator==(const Spawned&) const = default;
  void fields(auto& visit) { visit(player, motion, sun_longitude, age_at_start, tools); }
};

struct ChunkChange {
  enum class Form : std::uint8_t {
    overlay,  ///< `data` is the chunk's whole overlay, and all below it are to be forgotten.
    writes,   ///< `data` is an Edit of this chunk alone.
    brush,    ///< Resolve this brush, or else the update's latest, in this chunk.
    check,    ///< The answer to a ChunkQuery: nothing changes.
  };

  WireKey where;
  Form form = Form::overlay;
  std::uint32_t hash = 0;  ///< Of the cells afterwards, for all but an overlay.
  Bytes data;
  std::optional<WireBrush> brush;
  bool operator==(const ChunkChange&) const = default;
  void fields(auto& visit) { visit(where, form, hash, data, brush); }
};

/// Changes and the verdicts on the client's own commands travel together, or predicted edits would flicker.
struct TerrainUpdate {
  std::vector<ChunkChange> changes;
  std::uint32_t accepted = 0;  ///< So many more commands, in order, have been accepted or refused.
  std::uint32_t refused = 0;
  std::uint32_t queries = 0;                       ///< So many more have been answered.
  std::string notice;                              ///< For the player, such as why an edit was refused.
  bool complete = false;                           ///< Nothing more is waiting to be sent.
  std::optional<std::vector<WireSphere>> known{};  ///< Where the client now has every edit, if that has changed.
  bool operator==(const TerrainUpdate&) const = default;
  void fields(auto& visit) { visit(changes, accepted, refused, queries, notice, complete, known); }
};

struct EntityUpdate {
  struct Change {
    entt::entity entity{};
    ComponentBytes components;
    /// Exactly, but for a player. While it is at rest, no PoseUpdate has it.
    std::optional<Placement> placement{};
    bool is_at_rest = false;
    bool operator==(const Change&) const = default;
    void fields(auto& visit) { visit(entity, components, placement, is_at_rest); }
  };

  std::vector<entt::entity> gone;
  std::vector<Change> changed;
  std::uint64_t tick = 0;
  bool operator==(const EntityUpdate&) const = default;
  void fields(auto& visit) { visit(gone, changed, tick); }
};

struct EntityPose {
  enum class Stance : std::uint8_t { none, walking, flying, swimming, working };

  entt::entity entity{};
  glm::vec3 offset{};                    ///< From the client's own player. It travels to a part in 30,000.
  std::array<std::int8_t, 3> forward{};  ///< Out of 127.
  std::int8_t pitch = 0;                 ///< In degrees.
  Stance stance = Stance::none;
  std::optional<std::array<std::int16_t, 4>> rotation{};  ///< w, x, y and z, out of 32767.
  bool operator==(const EntityPose&) const = default;
  /// On the wire, in bytes.
  std::size_t usual_size() const { return rotation ? 24 : 14; }
  void fields(auto& visit) {
    constexpr bool reads = std::is_base_of_v<detail::Fields<detail::Reader>, std::remove_cvref_t<decltype(visit)>>;
    Packed packed = reads ? Packed() : pack();
    visit(entity, packed);
    if constexpr (reads) unpack(packed);
    if (rotation) visit(*rotation);
  }

 private:
  using Packed = std::array<std::uint8_t, 11>;
  Packed pack() const;
  void unpack(const Packed& packed);
};

/// Unreliable, and small enough for one datagram.
struct PoseUpdate {
  std::uint64_t tick = 0;
  std::uint32_t inputs_received = 0;
  std::uint32_t inputs_done = 0;
  Motion own;  ///< After those.
  float sun_longitude = 0;
  std::vector<EntityPose> others;
  std::uint32_t requests_done = 0;
  bool operator==(const PoseUpdate&) const = default;
  void fields(auto& visit) { visit(tick, inputs_received, inputs_done, own, sun_longitude, others, requests_done); }
};

struct Chat {
  std::string from;  ///< Empty for the server itself.
  std::string text;
  bool operator==(const Chat&) const = default;
  void fields(auto& visit) { visit(from, text); }
};

/// Pieces of the game's layers. A game that has none is never sent one.
struct LayerUpdate {
  struct Piece {
    std::uint8_t layer = 0;  ///< By the order in which the game added them.
    WireKey where;
    Bytes bytes;  ///< Empty if it is gone, or now too far away.
    bool operator==(const Piece&) const = default;
    void fields(auto& visit) { visit(layer, where, bytes); }
  };

  std::vector<Piece> pieces;
  bool operator==(const LayerUpdate&) const = default;
  void fields(auto& visit) { visit(pieces); }
};

/// The world's rules and its own liquids, if they have changed, and some of its liquids' cells.
struct LiquidUpdate {
  /// An empty piece is gone, or now too far away.
  using Pieces = std::vector<std::pair<WireKey, Bytes>>;
  static constexpr std::size_t largest_unpacked = 1 << 20;

  std::optional<std::pair<NatureRules, std::vector<LiquidInfo>>> nature{};
  Bytes pieces{};  ///< Compressed, or empty.
  bool operator==(const LiquidUpdate&) const = default;
  void fields(auto& visit) { visit(nature, pieces); }
};

struct NamedPlace {
  std::string name;
  Vec3 position{};
  bool operator==(const NamedPlace&) const = default;
  void fields(auto& visit) { visit(name, position); }
};

/// What a player's map and compass show. The last two are left out if they are as they were.
struct MapReport {
  Vec3 spawn{};
  std::vector<NamedPlace> players{};  ///< The nearest others.
  std::optional<std::vector<NamedPlace>> markers{};
  std::optional<std::vector<Vec3>> sites{};  ///< Where the land has been changed.
  bool operator==(const MapReport&) const = default;
  void fields(auto& visit) { visit(spawn, players, markers, sites); }
};

/// From a server of a fleet: where else its world is served, for if it fails, and who plays there.
struct FleetReport {
  static constexpr std::size_t most_servers = 16;
  static constexpr std::size_t most_names = 200;

  std::vector<std::string> servers{};
  std::vector<std::string> names{};
  std::uint32_t players = 0;
  bool operator==(const FleetReport&) const = default;
  void fields(auto& visit) { visit(servers, names, players); }
};

/// The last message of a connection. The client goes on with the first of these servers that answers.
struct Redirect {
  std::vector<std::string> servers{};
  bool operator==(const Redirect&) const = default;
  void fields(auto& visit) { visit(servers); }
};

using ServerMessage =
    std::variant<Refusal, Welcome, AttachmentPiece, Materials, Spawned, TerrainUpdate, EntityUpdate, PoseUpdate, Chat,
                 GameMessage, LayerUpdate, MapReport, LiquidUpdate, FleetReport, Redirect>;

// Decoders take any bytes at all.
Bytes encode_from_client(const ClientMessage& message);
Bytes encode_from_server(const ServerMessage& message);
std::optional<ClientMessage> decode_from_client(std::span<const std::uint8_t> bytes);
std::optional<ServerMessage> decode_from_server(std::span<const std::uint8_t> bytes);

}  // namespace terrella
