#pragma once

#include <entt/entity/fwd.hpp>
#include <terrella/core/wire.hpp>
#include <terrella/sim/components.hpp>
#include <tuple>
#include <variant>

#include "voxel/chunk.hpp"

// Every message between a client and a server. docs/architecture.md says how they fit together.

namespace terrella {

/// Raise it with any change that an older peer would meet. Two things never change, so that a refusal always gets
/// through: Hello is the first client message and starts with this number, and Refusal is the first server message.
inline constexpr std::uint8_t protocol_version = 1;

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

struct WireKey {
  ChunkKey key;
  bool operator==(const WireKey&) const = default;
  void fields(auto& visit) { visit(key.patch, key.level, key.x, key.y, key.z); }
};

/// Without its outline, which each side knows from the shape.
struct WireBrush {
  Brush brush;

  auto tied() const {
    return std::tie(brush.tool, brush.shape, brush.centre, brush.radius, brush.material, brush.strength);
  }
  bool operator==(const WireBrush& other) const { return tied() == other.tied(); }
  void fields(auto& visit) {
    visit(brush.tool, brush.shape, brush.centre, brush.radius, brush.material, brush.strength);
  }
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

  Pose pose;
  std::optional<Walker> walker;
  std::optional<Dweller> dweller;

  bool operator==(const Motion&) const = default;
  void fields(auto& visit) { visit(pose, walker, dweller); }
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

  static InputFrame of(const Input& input);
  Input input() const;
  bool operator==(const InputFrame&) const = default;
  void fields(auto& visit) { visit(forward, right, buttons, turn, tilt, actions, command, starts_stroke); }
};

/// Of a type that the game has added.
struct GameMessage {
  std::uint16_t type = 0;
  Bytes bytes;
  bool operator==(const GameMessage&) const = default;
  void fields(auto& visit) { visit(type, bytes); }
};

// From a client.

struct Hello {
  std::uint8_t protocol = protocol_version;
  int generator = 1;  ///< Always 1, which older servers insist on. Welcome names the real generator.
  std::string game;
  std::uint64_t rules = 0;
  std::string name;
  std::string password;
  bool operator==(const Hello&) const = default;
  void fields(auto& visit) { visit(protocol, generator, game, rules, name, password); }
};

/// Asks for the planet's attachment.
struct Fetch {
  bool operator==(const Fetch&) const = default;
};

/// The client has made the planet, and wants its player.
struct Ready {
  bool operator==(const Ready&) const = default;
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

using ClientMessage = std::variant<Hello, Fetch, Ready, Inputs, Say, Undo, ChunkQuery, GameMessage>;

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
      visit(number, info.name, info.colour, info.roughness, info.bumpiness, info.on_cliffs, info.plant, info.metal);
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
  bool operator==(const Spawned&) const = default;
  void fields(auto& visit) { visit(player, motion, sun_longitude); }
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
  std::uint32_t queries = 0;  ///< So many more have been answered.
  std::string notice;         ///< For the player, such as why an edit was refused.
  bool complete = false;      ///< Nothing more is waiting to be sent.
  bool operator==(const TerrainUpdate&) const = default;
  void fields(auto& visit) { visit(changes, accepted, refused, queries, notice, complete); }
};

/// An entity's components, by the order in which the game added their types.
using ComponentBytes = std::vector<std::pair<std::uint8_t, Bytes>>;

struct EntityUpdate {
  std::vector<entt::entity> gone;
  std::vector<std::pair<entt::entity, ComponentBytes>> changed;
  bool operator==(const EntityUpdate&) const = default;
  void fields(auto& visit) { visit(gone, changed); }
};

struct EntityPose {
  enum class Stance : std::uint8_t { none, walking, flying };

  entt::entity entity{};
  glm::vec3 offset{};  ///< From the client's own player.
  std::array<std::int8_t, 3> forward{};
  std::int8_t pitch = 0;  ///< In degrees.
  Stance stance = Stance::none;
  bool operator==(const EntityPose&) const = default;
  void fields(auto& visit) { visit(entity, offset, forward, pitch, stance); }
};

/// Unreliable, and small enough for one datagram.
struct PoseUpdate {
  std::uint64_t tick = 0;
  std::uint32_t inputs_received = 0;
  std::uint32_t inputs_done = 0;
  Motion own;  ///< After those.
  float sun_longitude = 0;
  std::vector<EntityPose> others;
  bool operator==(const PoseUpdate&) const = default;
  void fields(auto& visit) { visit(tick, inputs_received, inputs_done, own, sun_longitude, others); }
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

using ServerMessage = std::variant<Refusal, Welcome, AttachmentPiece, Materials, Spawned, TerrainUpdate, EntityUpdate,
                                   PoseUpdate, Chat, GameMessage, LayerUpdate>;

// A message is a byte for its type, and then its fields. Decoders take any bytes at all.
Bytes encode_from_client(const ClientMessage& message);
Bytes encode_from_server(const ServerMessage& message);
std::optional<ClientMessage> decode_from_client(std::span<const std::uint8_t> bytes);
std::optional<ServerMessage> decode_from_server(std::span<const std::uint8_t> bytes);

}  // namespace terrella
