#include <fmt/format.h>

#include "base/text.hpp"
#include "game/authority.hpp"
#include "game/commands.hpp"
#include "game/entities/aiming.hpp"
#include "sim/attachments.hpp"
#include "sim/body.hpp"
#include "world/cells/box_cells.hpp"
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

Simulation::~Simulation() {
  if (state_ && state_->decides()) state_->authority().saved().finish();
}

Simulation::Simulation(const Game& game, World& world)
    : state_(
          std::make_unique<SimulationState>(*this, Rules::of(game), world, nullptr, SimulationState::Part::decides)) {
  Authority& authority = state_->authority();
  const std::optional<double> sun = authority.saved().clock_at_start().sun_longitude;
  state_->sun_longitude = sun ? *sun : authority.spawn().sun_longitude;
  authority.mailroom().is_alone = true;
  authority.start();
}

entt::registry& Simulation::registry() { return state_->registry(); }
World& Simulation::world() { return state_->world(); }
std::uint64_t Simulation::ticks() const { return state_->ticks(); }
double Simulation::gravity() const { return gravity_on(state_->terrain().planet()); }
entt::entity Simulation::local_player() const { return state_->local_player; }

double Simulation::hour_at(const Vec3& place) const { return terrella::hour_at(place, state_->sun_longitude); }
std::uint64_t Simulation::age() const { return state_->age(); }
bool Simulation::is_new_world() const { return state_->authority().saved().is_new_world(); }

void Simulation::tick() { state_->authority().tick(); }

void Simulation::keep_known(const std::string& name, const Vec3& centre, double radius) {
  require_range("a kept place's distance from the centre", glm::length(centre), 0, 1e9);
  require_range("a kept place's radius", radius, 0, as_printed(widest_watch * world().cell_size()));
  std::map<std::string, Sphere>& places = state_->kept_places;
  places.erase(name);
  if (radius == 0) return;
  if (!state_->decides() && places.size() >= most_watched_places)
    throw UsageError(fmt::format("a client may keep at most {} places known", most_watched_places));
  const Sphere sphere = places[name] = {centre, std::min(radius, widest_watch * world().cell_size())};
  if (EntityKeeper* keeper = state_->decides() ? state_->authority().saved().keeper() : nullptr)
    keeper->wake_around("place " + name, sphere);
}

entt::entity Simulation::world_entity() {
  entt::entity entity = registry().view<TheWorld>().front();
  if (entity != entt::null || !state_->decides()) return entity;
  entity = registry().create();
  registry().emplace<TheWorld>(entity);
  registry().emplace<Replicated>(entity);
  return entity;
}

entt::entity Simulation::find_cell_entity(const CellAddress& cell) {
  if (state_->decides() && is_cell_of(state_->terrain().lattice(), cell_of(cell))) {
    SavedGame& saved = state_->authority().saved();
    if (saved.keeper() != nullptr) saved.keeper()->wake_chunk(cell_of(cell).chunk());
    saved.cells().settle();
  }
  return state_->anchors().find(cell);
}

entt::entity Simulation::cell_entity(const CellAddress& cell) { return state_->authority().saved().cells().make(cell); }

bool Simulation::wake(entt::entity entity) {
  EntityKeeper* keeper = state_->authority().saved().keeper();
  return registry().valid(entity) && (keeper == nullptr || keeper->wake_entity(entity));
}

EntityAxes Simulation::axes_of(entt::entity entity) {
  if (!registry().all_of<Pose>(existing(registry(), entity))) throw UsageError("that entity has no Pose");
  return terrella::axes_of(registry(), entity);
}

void Simulation::set_axes(entt::entity entity, const EntityAxes& axes) {
  terrella::set_axes(registry(), existing(registry(), entity), axes);
}

std::optional<AimHit> Simulation::cast_ray(const Vec3& origin, const Vec3& direction, double max_distance,
                                           entt::entity ignored) {
  require_range("the length of a ray's direction", glm::length(direction), 1e-100, 1e100);
  require_range("a point's distance from the centre", glm::length(origin), 0, 1e9);
  const double limit = glm::length(origin) + 8 * world().planet().radius + 256 * world().cell_size();
  return first_hit(*state_, {origin, glm::normalize(direction)}, std::min(max_distance, limit), ignored);
}

std::optional<AimHit> Simulation::aim_of(entt::entity player) {
  const std::optional<Ray> gaze = gaze_of(*state_, existing(registry(), player));
  const double reach = reach_of(state_->avatar(player).abilities(), state_->terrain().lattice());
  return gaze ? first_hit(*state_, *gaze, reach, player) : std::nullopt;
}

std::vector<entt::entity> Simulation::entities_within(const Vec3& centre, double radius) {
  return state_->finder().within({centre, radius});
}

void Simulation::play_sound(const std::string& name, const Vec3& place, float volume, float pitch) {
  require_range("the length of a sound's name", double(name.size()), 0, 100);
  const Cue cue = {Cue::Kind::sound, name, entt::null, place, volume, pitch};
  state_->decides() ? state_->authority().send_cue(entt::null, cue) : state_->add_cue(cue);
}

void Simulation::show_particles(const ParticleBurst& burst) {
  const Cue cue = {.kind = Cue::Kind::particles, .place = burst.place, .burst = burst};
  state_->decides() ? state_->authority().send_cue(entt::null, cue) : state_->add_cue(cue);
}

void Simulation::open_screen(entt::entity player, const std::string& name, entt::entity subject) {
  require_range("the length of a screen's name", double(name.size()), 0, 100);
  const Cue cue = {Cue::Kind::screen, name, subject};
  player == local_player() ? state_->add_cue(cue) : state_->authority().send_cue(player, cue);
}

std::string Simulation::command(const std::string& line, entt::entity by) {
  return run_game_command(deciding(*state_), CommandLine(line), by, true);
}

std::vector<std::string> Simulation::take_announcements() {
  return state_->authority().mailroom().take_announcements();
}

entt::entity Simulation::add_player(const std::string& name) {
  Authority& authority = state_->authority();
  const entt::entity player = authority.create_player(name, authority.spawn(), "computer/" + name);
  authority.welcome(player, "computer/" + name);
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
  const auto [refusal, made] = state_->authority().edit({.brush = brush, .is_by_tool = false}, author);
  return refusal ? std::nullopt : std::optional(made.tally());
}

void Simulation::announce(const std::string& text) { state_->authority().announce(text); }

void Simulation::post_request(entt::entity from, const entt::type_info& type, Bytes bytes) {
  GameMessage request = game_message(state_->rules().requests, type, std::move(bytes), largest_request);
  if (from == entt::null && state_->send_request) return state_->send_request(request);
  Authority& authority = state_->authority();
  if (from == entt::null) from = local_player() != entt::null ? local_player() : authority.first_computer_player();
  if (from == entt::null)
    throw UsageError("there is no player here to send a request from; add one, or use request_from");
  authority.mailroom().post_request(existing(registry(), from), std::move(request));
}

void Simulation::post_update(const entt::type_info& type, SharedValues::Change change, SharedValues::Then then) {
  state_->authority().saved().shared().update(type, std::move(change), std::move(then));
}

void Simulation::post_event(entt::entity to, const entt::type_info& type, Bytes bytes) {
  state_->authority().send_event(to, game_message(state_->rules().events, type, std::move(bytes), largest_event));
}

}  // namespace terrella
