#include <fmt/format.h>

#include "base/text.hpp"
#include "game/authority.hpp"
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

// Throws a UsageError for a mirror.
SimulationState& deciding(SimulationState& state) {
  state.authority();
  return state;
}

entt::entity existing(const entt::registry& registry, entt::entity entity) {
  if (!registry.valid(entity)) throw UsageError("there is no such entity");
  return entity;
}

}  // namespace

Simulation::Simulation() = default;
Simulation::~Simulation() = default;

Simulation::Simulation(const Game& game, World& world)
    : state_(
          std::make_unique<SimulationState>(*this, Rules::of(game), world, nullptr, SimulationState::Part::decides)) {
  state_->authority().start();
}

entt::registry& Simulation::registry() { return state_->registry(); }
World& Simulation::world() { return state_->world(); }
std::uint64_t Simulation::ticks() const { return state_->ticks(); }
double Simulation::gravity() const { return gravity_on(state_->terrain().planet()); }
entt::entity Simulation::local_player() const { return state_->local_player; }

void Simulation::tick() { state_->authority().tick(); }

entt::entity Simulation::add_player(const std::string& name) {
  Authority& authority = state_->authority();
  const entt::entity player = authority.create_player(name, authority.spawn());
  authority.welcome(player);
  return player;
}

void Simulation::remove_player(entt::entity player) { state_->authority().remove_player(existing(registry(), player)); }

void Simulation::kick(entt::entity player, const std::string& reason) {
  if (Seat* seat = state_->authority().seat_of(player)) seat->kick(reason);
}

void Simulation::teleport(entt::entity entity, const Pose& pose) {
  require_range("a teleport's distance from the centre", glm::length(pose.position), 0,
                Planet::max_radius + max_altitude);
  deciding(*state_).avatar(existing(registry(), entity)).teleport(pose);
}

bool Simulation::set_dwelling(entt::entity entity, bool dwelling) {
  return deciding(*state_).avatar(existing(registry(), entity)).set_dwelling(dwelling);
}

void Simulation::set_time(const Vec3& place, double hour) {
  require_range("the hour", hour, 0, 24);
  deciding(*state_).sun_longitude = sun_longitude_at(lat_lon_of(place), hour);
}

std::optional<Tally> Simulation::edit(const Brush& brush, entt::entity author) {
  const auto [refusal, made] = state_->authority().edit({brush}, author);
  return refusal ? std::nullopt : std::optional(made.tally());
}

void Simulation::announce(const std::string& text) { state_->authority().announce(text); }

void Simulation::post_request(const entt::type_info& type, Bytes bytes) {
  const GameMessage request = game_message(state_->rules().requests, type, std::move(bytes), largest_request);
  if (state_->send_request) state_->send_request(request);
}

void Simulation::post_event(entt::entity to, const entt::type_info& type, Bytes bytes) {
  state_->authority().send_event(to, game_message(state_->rules().events, type, std::move(bytes), largest_event));
}

}  // namespace terrella
