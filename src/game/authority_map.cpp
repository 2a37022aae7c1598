#include "game/authority.hpp"

namespace terrella {
namespace {

std::string tools_record(const std::string& key) { return "tools/" + key; }

std::vector<NamedPlace> nearest_players(entt::registry& registry, entt::entity player, const Vec3& from) {
  constexpr std::size_t most_players = 32;
  std::vector<std::pair<double, entt::entity>> others;
  for (const auto [entity, who, pose] : registry.view<Player, Pose>().each()) {
    const auto* look = registry.try_get<Appearance>(entity);
    if (entity != player && (look == nullptr || look->model != Model::invisible))
      others.emplace_back(glm::distance(pose.position, from), entity);
  }
  std::ranges::sort(others);
  others.resize(std::min(others.size(), most_players));
  std::vector<NamedPlace> places(others.size());
  std::ranges::transform(others, places.begin(), [&registry](const auto& other) {
    return NamedPlace{registry.get<Player>(other.second).name, registry.get<Pose>(other.second).position};
  });
  return places;
}

}  // namespace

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
  MapReport report = {spawn().position,
                      nearest_players(registry_, player, state_.avatar(player).motion().pose.position)};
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
