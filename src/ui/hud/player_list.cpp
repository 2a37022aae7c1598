#include "ui/hud/player_list.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {

void draw_player_list(Session& session) {
  constexpr std::size_t rows = 20;
  std::vector<std::pair<std::string, entt::entity>> players;
  for (const auto [entity, player] : session.registry().view<Player>().each())
    players.emplace_back(printable(clipped(player.name, 100)), entity);
  std::size_t count = players.size() + session.fleet().players;
  for (const std::string& name : session.fleet().names) {
    // One who has just been handed over may be in both lists.
    const std::string shown = printable(clipped(name, 100));
    const auto is_listed = [&shown](const auto& player) { return player.first == shown; };
    std::ranges::any_of(players, is_listed) ? void(--count) : void(players.emplace_back(shown, entt::null));
  }
  std::ranges::sort(players);
  const gui::Panel panel("players", {0.5F, 0.2F}, false);
  std::string heading = fmt::format("{} player{}", count, count == 1 ? "" : "s");
  if (const std::optional<double> seconds = session.round_trip())
    heading += fmt::format(", {:.0f} ms to the server and back", *seconds * 1000);
  gui::text(heading, gui::dim);
  for (std::size_t first = 0; first < players.size(); first += rows) {
    if (first > 0) ImGui::SameLine();
    ImGui::BeginGroup();
    for (std::size_t i = first; i < std::min(first + rows, players.size()); ++i)
      gui::text(players[i].first, players[i].second == session.player() ? gui::accent : IM_COL32_WHITE);
    ImGui::EndGroup();
  }
}

}  // namespace terrella
