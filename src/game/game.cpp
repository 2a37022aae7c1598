#include <fmt/format.h>

#include <algorithm>

#include "base/hash.hpp"
#include "game/rules.hpp"
#include "game/systems.hpp"
#include "voxel/edits/brush.hpp"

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

auto find_system(Rules& rules, const std::string& name) {
  const auto found = std::ranges::find_if(rules.systems, [&name](const auto& system) { return system.name == name; });
  if (found == rules.systems.end()) throw UsageError(fmt::format("there is no system called '{}'", name));
  return found;
}

}  // namespace

std::uint64_t Rules::hash() const {
  Bytes names = to_bytes(models.size());
  const auto add = [&names](const auto& list) {
    names = to_bytes(list.size(), std::move(names));
    for (const auto& entry : list) names = to_bytes(entry.name, std::move(names));
  };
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
  return brush;
}

std::string_view Rules::shape_name(Shape shape) const {
  const std::size_t own = std::size_t(shape) - first_own_shape;
  return own < shapes.size() ? shapes[own].name : name_of(std::min(shape, Shape::cylinder));
}

Shape Rules::next_shape(Shape shape) const {
  const std::size_t next = shape == Shape::cylinder ? first_own_shape : std::size_t(shape) + 1;
  return next < first_own_shape + shapes.size() ? Shape(next) : Shape::sphere;
}

Game::Game(const std::string& name) : rules_(std::make_unique<Rules>()) {
  require_plain_name("a game", name);
  rules_->name = name;
  add_system("routes", follow_routes);
  add_system("movement", act_on_inputs);
  add_system("bodies", move_bodies);
  replicate<Player>("terrella::Player");
  replicate<Abilities>("terrella::Abilities");
  replicate<Appearance>("terrella::Appearance");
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

Model Game::add_model(ModelMesh mesh) {
  if (mesh.vertices.size() % 3 != 0) throw UsageError("a model needs three vertices for each triangle");
  if (rules_->models.size() >= 60'000) throw UsageError("a game may have at most 60000 models");
  rules_->models.push_back(std::move(mesh));
  return Model(Rules::first_own_model + rules_->models.size() - 1);
}

void Game::add_component(const std::string& name, Save save, Load load) {
  require_room("a replicated component", rules_->components, name, 203);
  rules_->components.push_back({name, save, load});
}

void Game::add_message(bool is_request, const std::string& name, const entt::type_info& type, Receive receive) {
  auto& list = is_request ? rules_->requests : rules_->events;
  require_room("a message", list, name, 60'000);
  if (std::ranges::any_of(list, [&type](const auto& other) { return other.value.id == type.hash(); }))
    throw UsageError(fmt::format("the message type {} has a handler already", type.name()));
  list.push_back({name, {type.hash(), std::move(receive)}});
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
