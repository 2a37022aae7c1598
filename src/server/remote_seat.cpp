#include "server/remote_seat.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace terrella {
namespace {

// In metres, or in cells if they are larger.
constexpr double sight_range = 400;

}  // namespace

RemoteSeat::RemoteSeat(const ServerParts& server, LinkId link, std::string key, entt::entity player)
    : server_(server),
      link_(link),
      key_(std::move(key)),
      player_(player),
      terrain_(server.terrain, server.options.kilobytes_per_second * 1000),
      layers_(server.state.terrain().lattice(), server.state.layers()) {}

void RemoteSeat::send(const ServerMessage& message, Channel channel) const {
  server_.transport.send(link_, channel, encode_from_server(message));
}

bool RemoteSeat::receive(const Inputs& inputs) {
  detail_ = inputs.detail;
  return inputs_.receive(inputs);
}

bool RemoteSeat::receive(const ChunkQuery& query) {
  // A client waits for each answer before it asks again.
  if (query.keys.size() > most_keys || query_) return false;
  query_ = query;
  return true;
}

bool RemoteSeat::answer_query() {
  const std::optional<ChunkQuery> query = std::exchange(query_, std::nullopt);
  if (query) terrain_.answer(*query);
  return query.has_value();
}

void RemoteSeat::take_turns(std::vector<Turn>& turns) {
  for (const InputFrame& frame : inputs_.take_due()) turns.push_back(Turn::of(frame));
  if (inputs_.take_idle_tick()) turns.push_back(Turn::of({}));
}

void RemoteSeat::answer_edit(const Game::Veto& refusal) {
  refusal ? terrain_.refuse_command(*refusal) : terrain_.accept_command();
}

void RemoteSeat::kick(const std::string& reason) {
  dismissal_ = fmt::format("you were kicked: {}", clipped(reason, longest_chat));
}

bool RemoteSeat::absorb_fault(const Error& fault) {
  server_.log.write(fault.what());
  dismissal_ = fault_dismissal;
  return true;
}

Game::Veto RemoteSeat::protection_of(const Sphere& sphere) const {
  const std::optional<std::string> region = server_.records.region_at(sphere);
  if (!region || server_.records.account(key_).is_operator) return std::nullopt;
  return fmt::format("'{}' is protected", *region);
}

void RemoteSeat::send_materials() {
  const std::uint64_t revision = server_.state.world_state().materials().revision();
  if (std::exchange(palette_revision_, revision) == revision) return;
  Materials materials;
  for (const auto& [number, info] : server_.state.terrain().palette().own())
    materials.entries.push_back({number, info});
  send(materials);
}

void RemoteSeat::send_update() {
  SimulationState& state = server_.state;
  const Motion own = state.avatar(player_).motion();
  const Vec3& eye = own.pose.position;
  const double range = sight_range * std::max(1.0, state.terrain().lattice().cell_size());
  const bool behind = server_.transport.backlog(link_) > comfortable_backlog;
  send_materials();
  if (auto entities = behind && events_.empty() ? std::nullopt : entities_.take_update(server_.entities, eye, range))
    send(std::move(*entities));
  // Events follow the entities that they may name.
  for (GameMessage& event : std::exchange(events_, {})) send(std::move(event));
  terrain_.look_from(eye, detail_);
  const double now = state.authority().now();
  if (auto terrain = terrain_.take(now, behind)) send(std::move(*terrain));
  if (auto pieces = behind ? std::nullopt : layers_.take_update(eye, terrain_.budget(), now)) send(std::move(*pieces));
  send(PoseUpdate{state.ticks(), inputs_.received(), inputs_.done(), own, float(state.sun_longitude),
                  entities_.poses(server_.entities, player_, eye, range)},
       Channel::states);
}

}  // namespace terrella
