// The decoders of datagrams and messages, and the code that acts on what they give.

#include <terrella/world/liquids.hpp>

#include "game/authority.hpp"
#include "net/interest/liquid_feed.hpp"
#include "net/interest/terrain_feed.hpp"
#include "net/transport/datagram_check.hpp"
#include "packed.hpp"
#include "server/input_queue.hpp"
#include "session/entity_replica.hpp"
#include "session/terrain_replica.hpp"

namespace terrella {
namespace {

struct Stage {
  explicit Stage(bool hex)
      : world({.terrain = hex ? TerrainType::hex : TerrainType::smooth, .preset = Preset::ball, .radius = 32}) {
    state.avatar(player).restore({Pose::at({0, 32.1, 0}), Walker(), std::nullopt});
  }

  World world;
  Game game;
  JobPool jobs{0};
  std::unique_ptr<Simulation> simulation =
      SimulationState::make(Rules::of(game), world, jobs, SimulationState::Part::decides);
  SimulationState& state = SimulationState::of(*simulation);
  entt::registry& registry = simulation->registry();
  entt::entity player = registry.create();
};

struct QueuedSeat final : Seat {
  void take_turns(std::vector<Turn>& turns) override {
    for (const InputFrame& frame : queue.take_due()) turns.push_back(Turn::of(frame));
  }
  void answer_edit(const Game::Veto& /*refusal*/) override {}
  void notify(std::string /*notice*/) override {}
  void hear(const Chat& /*line*/) override {}
  void show_map(MapReport /*report*/) override {}
  void send_event(const GameMessage& /*event*/) override {}

  InputQueue queue;
};

void act_as_server(const ClientMessage& message, bool hex) {
  Stage stage(hex);
  if (const auto* inputs = std::get_if<Inputs>(&message)) {
    QueuedSeat seat;
    stage.state.authority().seat(stage.player, seat, {.record_name = "key", .edits_per_second = 40});
    for (int tick = seat.queue.receive(*inputs) ? 0 : 4; tick < 4; ++tick) stage.state.authority().take_turns();
  } else if (const auto* use = std::get_if<ClipboardUse>(&message)) {
    QueuedSeat seat;
    stage.state.authority().seat(stage.player, seat, {.record_name = "key"});
    for (const bool pastes : {false, true}) stage.state.authority().use_clipboard(stage.player, {pastes, use->at});
  } else if (const auto* query = std::get_if<ChunkQuery>(&message)) {
    TerrainSource source(stage.state.terrain());
    TerrainFeed feed(source, 1e5);
    feed.look_from({0, 32, 0}, 0);
    feed.answer(*query);
  }
}

void act_as_client(ServerMessage& message, bool hex) {
  Stage stage(hex);
  EntityReplica entities(stage.registry, stage.state.rules().components);
  if (auto* terrain = std::get_if<TerrainUpdate>(&message)) {
    for (ChunkChange& change : terrain->changes) {
      if (change.hash % 2 == 1) change.data = packed(change.data);
    }
    TerrainReplica(stage.state.terrain()).receive(*terrain);
  } else if (const auto* liquids = std::get_if<LiquidUpdate>(&message)) {
    receive(stage.state.world_state(), {.pieces = packed(liquids->pieces)});
    WorldLiquids(stage.world).at({0, 32.5, 0});
  } else if (const auto* update = std::get_if<EntityUpdate>(&message)) {
    entities.receive(*update, stage.player);
  } else if (const auto* poses = std::get_if<PoseUpdate>(&message)) {
    if (!stage.state.avatar(stage.player).restore(poses->own)) return;
    stage.state.avatar(stage.player).move({.forward = 1}, false);
    entities.receive(*poses, entt::null);
    entities.advance(1);
  }
}

}  // namespace
}  // namespace terrella

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace terrella;
  if (size == 0) return 0;
  const std::span bytes(data + 1, size - 1);
  check_datagram(bytes, largest_client_message);
  if (const std::optional<ClientMessage> message = decode_from_client(bytes)) act_as_server(*message, data[0] % 2 == 0);
  if (std::optional<ServerMessage> message = decode_from_server(bytes)) act_as_client(*message, data[0] % 2 == 0);
  return 0;
}
