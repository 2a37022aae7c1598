// Commands for marking places, going to them and protecting them.

#include <fmt/format.h>

#include "base/text.hpp"
#include "game/authority.hpp"
#include "net/credentials.hpp"
#include "server/console/console.hpp"
#include "server/server_state.hpp"
#include "voxel/terrain/ray_cast.hpp"
#include "world/liquids/liquids.hpp"

namespace terrella {
namespace {

// The markers of the player who has typed a command that only those with a map are offered.
Markers& own_markers(const CommandCall& call) { return *call.state.authority().markers_of(call.typist()); }

std::optional<Vec3> marked_place(const CommandCall& call, entt::entity owner, const std::string& name) {
  if (folded_name(name) == Markers::spawn) return call.state.authority().spawn().position;
  const Markers* markers = call.state.authority().markers_of(owner);
  const NamedPlace* marker = markers != nullptr ? markers->find(name) : nullptr;
  return marker != nullptr ? std::optional(marker->position) : std::nullopt;
}

// A place at sea is on the water, unless it has a height.
Vec3 locate_afloat(const CommandCall& call, const Place& place) {
  const Generator& generator = call.state.terrain().generator();
  const Vec3 direction = direction_of(place.lat_lon);
  // Land that a remote store has yet to fetch is taken to be untouched. Whoever goes there is lifted clear later.
  Vec3 point = direction * (generator.radius() + generator.height_at(direction));
  if (place.height || call.state.world_state().has_land_near(point)) point = locate(call.state.terrain(), place);
  return !place.height && generator.is_sea(point) ? up_at(point) * generator.radius() : point;
}

// A guest chooses their own name and markers, so those do not hide the spawn or the markers of whoever has typed.
std::optional<Vec3> find_place(const CommandCall& call, const std::string& text, entt::entity subject = entt::null) {
  if (is_written_as_place(text)) return locate_afloat(call, parse_place("the place", text));
  if (const std::optional<Vec3> place = marked_place(call, call.by, text)) return place;
  if (const entt::entity player = call.find_player(text); player != entt::null) return call.position_of(player);
  if (const auto absentee = call.find_elsewhere(text)) return absentee->position;
  const auto region = call.records.regions().find(folded_name(text));
  return region != call.records.regions().end() ? std::optional(region->second.centre)
                                                : marked_place(call, subject, text);
}

Vec3 place_in(const CommandCall& call, const std::string& text, entt::entity subject = entt::null) {
  if (const std::optional<Vec3> place = find_place(call, text, subject)) return *place;
  throw UsageError(fmt::format(
      "'{}' is no marker, region or player here, nor a place such as 16.156 S 110.179 E or -16.156,110.179", text));
}

std::string teleport(const CommandCall& call) {
  const std::vector<std::string>& words = call.line.words;
  const auto absentee = call.find_elsewhere(words[1]);
  const bool is_alone = call.by != entt::null && (words.size() == 2 || find_place(call, call.typed(1)) ||
                                                  (call.find_player(words[1]) == entt::null && !absentee));
  if (!is_alone && words.size() == 2) throw UsageError("usage: teleport PLAYER PLACE");
  const std::string place = call.typed(is_alone ? 1 : 2);
  const bool flies = std::ranges::count(place, ',') == 2;
  if (!is_alone && absentee) {
    const Vec3 point = place_in(call, place);
    call.server->fleet()->post(TeleportLetter{absentee->account.key, point, flies});
    return fmt::format("moved {} to {}", absentee->account.name, place_text(call, point));
  }
  const entt::entity player = is_alone ? call.by : call.player_in(words[1]);
  move_player(call.state, player, place_in(call, place, player), flies);
  return fmt::format("moved {} to {}", call.name_of(player), place_text(call, call.position_of(player)));
}

std::string travel(const CommandCall& call, const std::string& name) {
  const std::optional<Vec3> place = marked_place(call, call.typist(), name);
  if (!place && folded_name(name) == Markers::home) return "You have no home yet; /sethome makes it where you stand";
  if (!place) throw UsageError(fmt::format("you have no marker called '{}'; 'markers' lists them", name));
  const Abilities may = call.state.avatar(call.by).abilities();
  if (!may.travel) return "The host does not allow travel; follow the compass";
  if (!may.move) return "You cannot move now";
  move_player(call.state, call.by, *place, false);
  return "travelled to " + name;
}

std::string set_marker(const CommandCall& call, const std::string& name, const Vec3& point) {
  own_markers(call).set({printable(name), point});
  call.state.authority().show_map(call.by, {});
  return fmt::format("marked {} at {}", name, lat_lon_text(point, call.state.world().planet().radius));
}

std::string mark(const CommandCall& call) {
  const std::vector<std::string>& words = call.line.words;
  for (std::size_t i = 2; i + 1 < words.size(); ++i) {
    if (folded_name(words[i]) != "at" || !is_written_as_place(call.typed(i + 1))) continue;
    Place place = parse_place("the place", call.typed(i + 1));
    // Or a guest could travel into any sealed room.
    if (!call.is_operator) place.height.reset();
    return set_marker(call, call.typed(1, i), locate_afloat(call, place));
  }
  return set_marker(call, call.typed(1), call.position_of(call.by));
}

std::string unmark(const CommandCall& call) {
  if (!own_markers(call).remove(call.typed(1)))
    throw UsageError(fmt::format("you have no marker called '{}'; 'markers' lists them", call.typed(1)));
  call.state.authority().show_map(call.by, {});
  return "unmarked " + call.typed(1);
}

std::string list_markers(const CommandCall& call) {
  const std::vector<NamedPlace>& markers = own_markers(call).all();
  std::string text = fmt::format("{} marker{}", markers.size(), markers.size() == 1 ? "" : "s");
  for (const auto& [name, position] : markers)
    text += fmt::format("\n{}  {}", name, lat_lon_text(position, call.state.world().planet().radius));
  return text;
}

// Liquids stand still in a region, and go on once it is gone.
void set_region(const CommandCall& call, const std::string& name, const std::optional<Sphere>& region) {
  if (const auto old = call.records.regions().find(name);
      old != call.records.regions().end() && call.state.world().rules().flow)
    call.state.world_state().liquids().wake_within(old->second);
  call.records.protect(name, region);
}

std::string protect(const CommandCall& call) {
  const std::vector<std::string>& words = call.line.words;
  if (const auto fault = fault_in_name(words[1])) throw UsageError(*fault);
  const double radius = require_number("the radius", words.back());
  require_range("the radius", radius, 0, max_altitude);
  set_region(call, folded_name(words[1]), Sphere{place_in(call, call.typed(2, words.size() - 1)), radius});
  return "protected " + folded_name(words[1]);
}

std::string unprotect(const CommandCall& call) {
  const std::string name = folded_name(call.line.words[1]);
  if (!call.records.regions().contains(name))
    throw UsageError(fmt::format("no region is called '{}'; 'regions' lists them", name));
  set_region(call, name, std::nullopt);
  return name + " is not protected";
}

std::string list_regions(const CommandCall& call) {
  std::string text = fmt::format("{} protected", call.records.regions().size());
  for (const auto& [name, region] : call.records.regions())
    text += fmt::format("\n{}  {}  {:g} m", name, place_text(call, region.centre), region.radius);
  return text;
}

}  // namespace

void move_player(SimulationState& state, entt::entity player, const Vec3& point, bool flies) {
  Pose pose = state.avatar(player).motion().pose;
  pose = Pose::at(point + up_at(point) * 0.02, heading_of(pose.position, pose.forward));
  state.simulation().teleport(player, pose);
  const Vec3 feet = state.avatar(player).motion().pose.position;
  auto* walker = state.registry().try_get<Walker>(player);
  if (walker == nullptr) return;
  constexpr double harmless_fall = 4;
  const Generator& generator = state.terrain().generator();
  const bool has_ground =
      state.world_state().has_land_near(feet)
          ? cast_ray(state.terrain(), {feet + pose.up() * 0.1, -pose.up()}, harmless_fall).has_value()
          : glm::length(feet) < generator.radius() + generator.height_at(pose.up()) + harmless_fall;
  walker->flying = flies || !has_ground;
}

std::vector<BuiltInCommand> place_commands() {
  constexpr auto with_map = BuiltInCommand::Audience::map_holders;
  return {
      {"mark", "NAME [at LAT,LON]", "puts a marker on your map, or moves it", 1, SIZE_MAX, mark, with_map},
      {"unmark", "NAME", "takes it off", 1, SIZE_MAX, unmark, with_map},
      {"markers", "", "lists yours", 0, 0, list_markers, with_map},
      {"travel", "NAME", "goes to a marker, or to the spawn", 1, SIZE_MAX,
       [](const CommandCall& call) { return travel(call, call.typed(1)); }, with_map},
      {"sethome", "", "makes your home where you are", 0, 0,
       [](const CommandCall& call) { return set_marker(call, Markers::home, call.position_of(call.by)); }, with_map},
      {"home", "", "goes there", 0, 0, [](const CommandCall& call) { return travel(call, Markers::home); }, with_map},
      {"teleport", "[PLAYER] PLACE", "moves you, or another player", 1, SIZE_MAX, teleport},
      {"protect", "NAME PLACE RADIUS", "keeps a sphere for operators alone to change", 3, SIZE_MAX, protect},
      {"unprotect", "NAME", "takes that back", 1, 1, unprotect},
      {"regions", "", "lists what is protected", 0, 0, list_regions},
  };
}

}  // namespace terrella
