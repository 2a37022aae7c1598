#include "server/remote_seat.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace terrella {

RemoteSeat::RemoteSeat(const ServerParts& server, LinkId link, std::string key, entt::entity player)
    : server_(server),
      link_(link),
      key_(std::move(key)),
      player_(player),
      terrain_(server.terrain, server.options.kilobytes_per_second * 1000),
      layers_(server.state.terrain().lattice(), server.state.layers()),
      liquids_(server.state.world_state(), server.options.kilobytes_per_second * 1000),
      entities_(server.entities) {}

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

bool RemoteSeat::receive(const GameMessage& request) {
  requests_.push_back(request);
  return request.bytes.size() <= largest_request && requests_.size() <= most_requests_ahead;
}

std::optional<GameMessage> RemoteSeat::take_request(double now) {
  if (requests_.empty() || !request_rate_.take(now)) return std::nullopt;
  GameMessage request = std::move(requests_.front());
  requests_.pop_front();
  ++requests_done_;
  return request;
}

bool RemoteSeat::receive(const Watch& watch) {
  const double widest = 1.001 * widest_watch * server_.state.terrain().lattice().cell_size();
  watch_ = watch;
  return watch.places.size() <= most_watched_places &&
         std::ranges::all_of(watch.places, [widest](const WireSphere& place) {
           return glm::length(place.centre) <= 1e9 && place.radius >= 0 && place.radius <= widest;
         });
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
  if (Game::Veto hindrance = server_.state.authority().hindrance_in(sphere)) return hindrance;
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

void RemoteSeat::gather_update() {
  own_ = server_.state.avatar(player_).motion();
  const Vec3& eye = own_.pose.position;
  is_behind_ = server_.transport.backlog(link_) > comfortable_backlog;
  send_materials();
  if (std::optional<Watch> watch = std::exchange(watch_, std::nullopt)) terrain_.watch(std::move(watch->places));
  terrain_.look_from(eye, detail_);
  const double now = server_.state.authority().now();
  if (auto terrain = terrain_.take(now, is_behind_)) gathered_.emplace_back(std::move(*terrain));
  if (is_behind_) return;
  if (auto pieces = layers_.take_update(eye, terrain_.budget(), now)) gathered_.emplace_back(std::move(*pieces));
  if (auto liquids = liquids_.take_update(eye, now)) gathered_.emplace_back(std::move(*liquids));
}

void RemoteSeat::stage(const ServerMessage& message, Channel channel) const {
  server_.transport.stage(link_, channel, encode_from_server(message));
}

void RemoteSeat::stage_entities(const Vec3& eye) {
  entities_.look_from(eye);
  for (Event& event : events_) {
    if (!event.at_progress && event.after_snapshot < server_.entities.tick())
      event.at_progress = entities_.full_round();
  }
  if (auto entities = entities_.take_update()) stage(std::move(*entities));
  for (; !events_.empty() && events_.front().at_progress.value_or(UINT64_MAX) <= entities_.progress();
       events_.pop_front())
    stage(std::move(events_.front().message));
}

void RemoteSeat::send_update() {
  const Vec3& eye = own_.pose.position;
  if (!is_behind_ || !events_.empty()) stage_entities(eye);
  for (const ServerMessage& message : std::exchange(gathered_, {})) stage(message);
  stage(PoseUpdate{server_.state.ticks(), inputs_.received(), inputs_.done(), own_, float(server_.state.sun_longitude),
                   entities_.poses(player_, eye), requests_done_},
        Channel::states);
}

}  // namespace terrella
