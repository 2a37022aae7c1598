#include <fmt/format.h>

#include "base/text.hpp"
#include "game/simulation_state.hpp"
#include "sim/body.hpp"
#include "world/place.hpp"

namespace terrella {
namespace {

GameMessage game_message(const std::vector<Rules::Named<Rules::MessageType>>& types, const entt::type_info& type,
                         Bytes bytes, std::size_t limit) {
  const auto found = std::ranges::find_if(types, [&type](const auto& known) { return known.value.id == type.hash(); });
  if (found == types.end())
    throw UsageError(fmt::format("the game has no handler for sending {} this way", type.name()));
  if (bytes.size() > limit)
    throw UsageError(fmt::format("the message '{}' takes {} bytes; the limit is {}", found->name, bytes.size(), limit));
  return {std::uint16_t(found - types.begin()), std::move(bytes)};
}

entt::entity existing(const entt::registry& registry, entt::entity entity) {
  if (!registry.valid(entity)) throw UsageError("there is no such entity");
  return entity;
}

}  // namespace

Simulation::Simulation() = default;
Simulation::~Simulation() = default;

Simulation::Simulation(const Game& game, World& world)
    : state_(std::make_unique<SimulationState>(*this, Rules::of(game), world, nullptr, SimulationState::Part::decides,
                                               nullptr)) {
  state_->start();
}

entt::registry& Simulation::registry() { return state_->registry_; }
World& Simulation::world() { return state_->world_; }
std::uint64_t Simulation::ticks() const { return state_->ticks_; }
double Simulation::gravity() const { return gravity_on(state_->terrain().planet()); }
entt::entity Simulation::local_player() const { return state_->local_player; }

void Simulation::tick() {
  state_->deciding().stream();
  for (const auto& system : state_->rules_.systems) system.value(*this);
  state_->pass_time();
}

entt::entity Simulation::add_player(const std::string& name) {
  const entt::entity player = state_->deciding().create_player(name, state_->spawn());
  state_->welcome(player);
  return player;
}

void Simulation::remove_player(entt::entity player) {
  if (registry().all_of<RemotePlayer>(existing(registry(), player)) || player == state_->deciding().local_player)
    throw UsageError("a player who is still playing cannot be removed");
  for (const auto& handler : state_->rules_.on_leave) handler(*this, player);
  if (registry().valid(player)) registry().destroy(player);
}

void Simulation::kick(entt::entity player, const std::string& reason) {
  state_->deciding().audience().kick(player, reason);
}

void Simulation::teleport(entt::entity entity, const Pose& pose) {
  require_range("a teleport's distance from the centre", glm::length(pose.position), 0,
                Planet::max_radius + max_altitude);
  state_->deciding().avatar(existing(registry(), entity)).teleport(pose);
}

bool Simulation::set_dwelling(entt::entity entity, bool dwelling) {
  return state_->deciding().avatar(existing(registry(), entity)).set_dwelling(dwelling);
}

void Simulation::set_time(const Vec3& place, double hour) {
  require_range("the hour", hour, 0, 24);
  state_->deciding().sun_longitude = sun_longitude_at(lat_lon_of(place), hour);
}

std::optional<Tally> Simulation::edit(const Brush& brush, entt::entity author) {
  const auto [refusal, made] = state_->deciding().apply({brush}, author);
  if (refusal) return std::nullopt;
  Tally tally;
  made.add_to(tally);
  return tally;
}

void Simulation::announce(const std::string& text) { state_->deciding().audience().announce(text); }

void Simulation::post_request(const entt::type_info& type, Bytes bytes) {
  state_->audience().send_request(game_message(state_->rules_.requests, type, std::move(bytes), largest_request));
}

void Simulation::post_event(entt::entity to, const entt::type_info& type, Bytes bytes) {
  state_->deciding().audience().send_event(to,
                                           game_message(state_->rules_.events, type, std::move(bytes), largest_event));
}

}  // namespace terrella
