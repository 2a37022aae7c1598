#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "game/rules.hpp"
#include "game/systems.hpp"
#include "voxel/edits/brush.hpp"
#include "world/nature/nature_settings.hpp"

namespace terrella {
namespace {

void require_plain_name(std::string_view what, const std::string& name) {
  if (!name.empty() && name.size() <= 32 &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos)
    return;
  throw UsageError(fmt::format("'{}' cannot name {}: use 1 to 32 of a-z, 0-9, - and _", name, what));
}

template <typename Entry>
void require_room(std::string_view what, const std::vector<Entry>& list, const std::string& name, std::size_t limit) {
  if (std::ranges::count(list, name, &Entry::name) != 0)
    throw UsageError(fmt::format("there is already {} called '{}'", what, name));
  if (list.size() >= limit) throw UsageError(fmt::format("'{}' is {} too many: the limit is {}", name, what, limit));
}

Model add_model_to(Rules& rules, const std::string& name, const AnimatedModel& model) {
  if (rules.models.size() >= 60'000) throw UsageError("a game may have at most 60000 models");
  rules.models.push_back({name, ModelData::of(model)});
  return Model(Rules::first_own_model + rules.models.size() - 1);
}

auto find_system(Rules& rules, const std::string& name) {
  const auto found = std::ranges::find_if(rules.systems, [&name](const auto& system) { return system.name == name; });
  if (found == rules.systems.end()) throw UsageError(fmt::format("there is no system called '{}'", name));
  return found;
}

}  // namespace

std::uint64_t Rules::hash() const {
  Bytes names = to_bytes(std::pair(hardness, day_seconds));
  const auto add = [&names](const auto& list) {
    names = to_bytes(list.size(), std::move(names));
    for (const auto& entry : list) names = to_bytes(entry.name, std::move(names));
  };
  add(models);
  add(vehicle_states);
  add(shapes);
  add(actions);
  add(components);
  add(requests);
  add(events);
  for (const auto& [number, material] : palette.own()) names = to_bytes(material.name, std::move(names));
  for (const LayerType& layer : layers) names = to_bytes(std::pair(layer.name, layer.version), std::move(names));
  return hash_bytes(0, names);
}

Brush Rules::completed(Brush brush) const {
  if (const std::size_t own = std::size_t(brush.shape) - first_own_shape; own < shapes.size())
    brush.outline = shapes[own].value;
  const Vec3 sides = brush.sides;
  return with_sides(std::move(brush), sides);
}

std::string_view Rules::shape_name(Shape shape) const {
  const std::size_t own = std::size_t(shape) - first_own_shape;
  return own < shapes.size() ? shapes[own].name : name_of(std::min(shape, Shape::ramp));
}

Shape Rules::next_shape(Shape shape) const {
  const std::size_t next = shape == Shape::cylinder || shape == Shape::ramp ? first_own_shape : std::size_t(shape) + 1;
  return next < first_own_shape + shapes.size() ? Shape(next) : Shape::sphere;
}

Game::Game(const std::string& name) : rules_(std::make_unique<Rules>()) {
  require_plain_name("a game", name);
  rules_->name = name;
  add_system("routes", follow_routes);
  add_system("movement", act_on_inputs);
  add_system("bodies", move_bodies);
  add_system("terrella::nature", run_nature);
  add_built_in_components(*this);
  rules_->first_own_saved = rules_->saved.size();
}

Game::Game(Game&& other) noexcept = default;
Game& Game::operator=(Game&& other) noexcept = default;
Game::~Game() = default;

const std::string& Game::name() const { return rules_->name; }

void Game::add_system(const std::string& name, std::function<void(Simulation&)> system, const Order& order) {
  require_room("a system", rules_->systems, name, SIZE_MAX);
  const auto earliest = order.after.empty() ? rules_->systems.begin() : find_system(*rules_, order.after) + 1;
  const auto latest = order.before.empty() ? rules_->systems.end() : find_system(*rules_, order.before);
  if (earliest > latest)
    throw UsageError(
        fmt::format("the system '{}' cannot run both after '{}' and before '{}'", name, order.after, order.before));
  rules_->systems.insert(order.after.empty() ? latest : earliest, {name, std::move(system)});
}

void Game::remove_system(const std::string& name) {
  if (name == "movement")
    throw UsageError("the system 'movement' takes in players' input; to stop them, set their Abilities");
  rules_->systems.erase(find_system(*rules_, name));
}

Material Game::add_material(const MaterialInfo& info) {
  const Material number = rules_->palette.number_for(info.name);
  if (rules_->palette.has(number)) throw UsageError(fmt::format("there is already a material called '{}'", info.name));
  rules_->palette.define(number, info);
  return number;
}

LiquidKind Game::add_liquid(const LiquidInfo& info) {
  const LiquidKind kind = kind_of(info);
  require_room("a liquid", rules_->liquids, info.name, NatureSettings::most_own_liquids);
  rules_->liquids.push_back(info);
  return kind;
}

Shape Game::add_shape(const std::string& name, Outline outline) {
  require_room("a shape", rules_->shapes, name, 64);
  rules_->shapes.push_back({name, std::move(outline)});
  return Shape(Rules::first_own_shape + rules_->shapes.size() - 1);
}

Action Game::add_action(const std::string& name, const std::string& label, const std::string& key) {
  require_plain_name("an action", name);
  require_room("an action", rules_->actions, name, 32);
  rules_->actions.push_back({name, {label, key}});
  return Action(rules_->actions.size() - 1);
}

Model Game::add_model(ModelMesh mesh) {  // NOLINT(performance-unnecessary-value-param): the signature is released.
  return add_model_to(*rules_, "", AnimatedModel(mesh));
}

Model Game::add_animated_model(const std::string& name, const AnimatedModel& model) {
  require_plain_name("a model", name);
  require_room("a model", rules_->models, name, SIZE_MAX);
  return add_model_to(*rules_, name, model);
}

void Game::add_command(GameCommand command) {
  require_plain_name("a command", command.name);
  require_room("a command", rules_->commands, command.name, 1000);
  if (!command.run || command.name == "help")
    throw UsageError(fmt::format("the command '{}' cannot be added", command.name));
  rules_->commands.push_back(std::move(command));
}

void Game::set_hardness(Material material, double seconds) {
  require_range("a material's hardness", seconds, 0, 1e6);
  rules_->hardness[material] = seconds;
}

void Game::set_day_length(double seconds) {
  require_range("the length of a day", seconds, 10, 1e12);
  rules_->day_seconds = seconds;
}

void Game::set_nature(const NatureRules& rules) { rules_->nature = rules; }

void Game::add_component(const std::string& name, Save write, Load load, entt::id_type id, std::size_t size,
                         Store store) {
  require_room("a replicated component", rules_->components, name, 240);
  rules_->components.push_back({name, write, load, {id, size, store}});
}

void Game::add_saved_type(const std::string& name, int version, entt::id_type id, Store store, Restore restore) {
  require_range("the length of a saved component's name", double(name.size()), 1, 100);
  require_range("a saved component's version", version, 1, 1'000'000);
  require_room("a saved component", rules_->saved, name, 10'000);
  if (const auto other = std::ranges::find(rules_->saved, id, &SavedType::id); other != rules_->saved.end())
    throw UsageError(fmt::format("the component '{}' is saved already, as '{}'", name, other->name));
  rules_->saved.push_back({name, version, id, store, restore});
}

void Game::add_shared_type(const std::string& name, int version, entt::id_type id, Restore restore) {
  require_range("a shared value's version", version, 1, 1'000'000);
  require_room("a shared value", rules_->shared, name, 200);
  rules_->shared.push_back({name, version, id, nullptr, restore});
}

void Game::allow_fleet() { rules_->allows_fleet = true; }

void Game::add_vehicle_type(const std::string& name, entt::id_type id, Save write, Load load, Drive drive) {
  require_room("a vehicle", rules_->vehicle_states, name, 200);
  rules_->vehicle_states.push_back({name, write, load});
  rules_->vehicles.push_back({id, std::move(drive)});
}

void Game::add_message(bool is_request, const std::string& name, const entt::type_info& type, Receive receive) {
  auto& list = is_request ? rules_->requests : rules_->events;
  require_room("a message", list, name, 60'000);
  if (std::ranges::any_of(list, [&type](const auto& other) { return other.value.id == type.hash(); }))
    throw UsageError(fmt::format("the message type {} has a handler already", type.name()));
  list.push_back({name, {type.hash(), std::move(receive)}});
}

void Game::on_world_start(std::function<void(Simulation&)> handler) {
  rules_->on_world_start.push_back(std::move(handler));
}
void Game::on_start(std::function<void(Simulation&)> handler) { rules_->on_start.push_back(std::move(handler)); }
void Game::on_join(std::function<void(Simulation&, entt::entity)> handler) {
  rules_->on_join.push_back(std::move(handler));
}
void Game::on_leave(std::function<void(Simulation&, entt::entity)> handler) {
  rules_->on_leave.push_back(std::move(handler));
}
void Game::on_edit(std::function<void(Simulation&, entt::entity, const Brush&, const Tally&)> handler) {
  rules_->on_edit.push_back(std::move(handler));
}
void Game::on_wake(std::function<void(Simulation&, entt::entity)> handler) {
  rules_->on_wake.push_back(std::move(handler));
}
void Game::add_hand_over(HandOver hand_over) { rules_->on_cell_lost.push_back(std::move(hand_over)); }
void Game::on_seen_edit(std::function<void(Simulation&, const SeenEdit&)> handler) {
  rules_->on_seen_edit.push_back(std::move(handler));
}
void Game::on_use(std::function<void(Simulation&, entt::entity, const AimHit&)> handler) {
  rules_->on_use.push_back(std::move(handler));
}
void Game::on_enter_liquid(std::function<void(Simulation&, entt::entity, LiquidKind)> handler) {
  rules_->on_enter_liquid.push_back(std::move(handler));
}
void Game::on_contact(std::function<void(Simulation&, const RigidContact&)> handler) {
  rules_->on_contact.push_back(std::move(handler));
}
void Game::veto_fall(std::function<bool(Simulation&, const Vec3&, const FallingPiece&)> judge) {
  rules_->veto_fall.push_back(std::move(judge));
}
void Game::veto_landing(std::function<bool(Simulation&, entt::entity)> judge) {
  rules_->veto_landing.push_back(std::move(judge));
}
void Game::veto_effect(std::function<Veto(Simulation&, entt::entity, const Brush&, const Tally&)> judge) {
  rules_->veto_effect.push_back(std::move(judge));
}
void Game::veto_join(std::function<Veto(Simulation&, const std::string&)> judge) {
  rules_->veto_join.push_back(std::move(judge));
}
void Game::veto_leave(std::function<bool(Simulation&, entt::entity)> judge) {
  rules_->veto_leave.push_back(std::move(judge));
}
void Game::veto_edit(std::function<Veto(Simulation&, entt::entity, const Brush&)> judge) {
  rules_->veto_edit.push_back(std::move(judge));
}

}  // namespace terrella
