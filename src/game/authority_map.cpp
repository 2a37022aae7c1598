#include "game/authority.hpp"

namespace terrella {
namespace {

std::string tools_record(const std::string& key) { return "tools/" + key; }

std::vector<NamedPlace> nearest_players(entt::registry& registry, entt::entity player, const Vec3& from,
                                        std::span<const NamedPlace> elsewhere) {
  constexpr std::size_t most_players = 32;
  std::vector<std::pair<const std::string*, Vec3>> others;
  for (const auto [entity, who, pose] : registry.view<Player, Pose>().each()) {
    if (entity != player && is_on_maps(registry, entity)) others.emplace_back(&who.name, pose.position);
  }
  for (const auto& [name, position] : elsewhere) others.emplace_back(&name, position);
  std::vector<std::pair<const std::string*, Vec3>> nearest(std::min(others.size(), most_players));
  const auto distance = [&from](const auto& other) { return glm::distance(other.second, from); };
  std::ranges::partial_sort_copy(others, nearest, {}, distance, distance);
  std::vector<NamedPlace> places(nearest.size());
  std::ranges::transform(nearest, places.begin(),
                         [](const auto& other) { return NamedPlace{*other.first, other.second}; });
  return places;
}

}  // namespace

bool is_on_maps(const entt::registry& registry, entt::entity player) {
  const auto* look = registry.try_get<Appearance>(player);
  return look == nullptr || look->model != Model::invisible;
}

Markers* Authority::markers_of(entt::entity player) {
  const std::shared_ptr<Occupant> occupant = occupant_of(player);
  if (!occupant || !state_.avatar(player).abilities().map) return nullptr;
  if (!occupant->markers)
    occupant->markers = std::make_unique<Markers>(state_.world_state().records(), occupant->terms.own_key);
  return occupant->markers.get();
}

void Authority::show_map(entt::entity player, const MapQuery& query) {
  if (!state_.avatar(player).abilities().map) return;
  Occupant& occupant = *occupants_.at(player);
  MapReport report = {spawn().position, nearest_players(registry_, player, state_.avatar(player).motion().pose.position,
                                                        players_elsewhere)};
  try {
    const std::vector<NamedPlace>& markers = markers_of(player)->all();
    if (occupant.markers_shown != markers) report.markers = occupant.markers_shown = markers;
  } catch (const Error& failure) {
    // Damaged markers keep no one from playing.
    if (query.with_sites) occupant.seat->notify(failure.what());
  }
  if (query.with_sites) {
    survey_.begin();
    if (std::exchange(occupant.survey_shown, survey_.revision()) != survey_.revision()) report.sites = survey_.sites();
  }
  occupant.seat->show_map(std::move(report));
}

KeptTools Authority::kept_tools(entt::entity player) {
  try {
    return {state_.world_state().records().get(tools_record(occupants_.at(player)->terms.own_key))};
  } catch (const Error&) {
    // The player's next choice replaces the damaged one.
    return {};
  }
}

void Authority::keep_tools(entt::entity player, const KeptTools& tools) {
  state_.world_state().records().put(tools_record(occupants_.at(player)->terms.own_key), tools.bytes);
}

}  // namespace terrella
