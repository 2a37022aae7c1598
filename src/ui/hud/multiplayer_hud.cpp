// What the HUD shows of other players.

#include "ui/hud/multiplayer_hud.hpp"

#include <SDL_clipboard.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/window/gui.hpp"

namespace terrella {

std::optional<std::string> ChatBox::type(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) draft_ += &event.text.text[0];
  if (event.type == SDL_KEYDOWN) {
    const SDL_Keycode key = event.key.keysym.sym;
    if ((key == SDLK_RETURN || key == SDLK_KP_ENTER) && event.key.repeat == 0) return std::exchange(draft_, {});
    if (key == SDLK_BACKSPACE && !draft_.empty()) draft_.resize(clipped(draft_, draft_.size() - 1).size());
    if (key == SDLK_v && (event.key.keysym.mod & KMOD_CTRL) != 0) {
      const std::unique_ptr<char, decltype(&SDL_free)> pasted(SDL_GetClipboardText(), SDL_free);
      if (pasted) draft_ += printable(clipped(pasted.get(), longest_chat));
    }
  }
  draft_.resize(clipped(draft_, longest_chat).size());
  return std::nullopt;
}

void ChatBox::draw(Session& session, bool is_typing) {
  constexpr std::size_t lines_kept = 22;
  constexpr std::size_t lines_in_passing = 6;
  constexpr double seconds_shown = 12;
  for (Chat& line : session.take_chat()) lines_.emplace_back(std::move(line), Stopwatch());
  while (lines_.size() > lines_kept) lines_.pop_front();
  if (!is_typing && (lines_.empty() || lines_.back().second.seconds() > seconds_shown)) return;

  const gui::Panel panel("chat", {0, 0.8F}, false);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 1});
  const float width = std::min(gui::menu_width() * 2, ImGui::GetIO().DisplaySize.x * 0.6F);
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const auto& [line, age] = lines_[i];
    if (!is_typing && (age.seconds() > seconds_shown || i + lines_in_passing < lines_.size())) continue;
    if (!line.from.empty()) {
      gui::text(printable(line.from), gui::accent);
      ImGui::SameLine();
    }
    gui::text(printable(line.text), line.from.empty() ? gui::dim : IM_COL32_WHITE, width);
  }
  if (is_typing) gui::text("> " + draft_ + "_", IM_COL32_WHITE, width);
  ImGui::PopStyleVar();
}

void draw_name_tags(const std::vector<NameTag>& tags, const Camera& camera) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const double focal_length = screen.y / 2 / std::tan(camera.field_of_view / 2);
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const NameTag& tag : tags) {
    const Vec3 offset = tag.position - camera.position;
    const double scale = focal_length / std::max(glm::dot(offset, camera.ahead), 0.1);
    const std::string name = printable(clipped(tag.name, 100));
    const ImVec2 size = ImGui::CalcTextSize(name.c_str());
    const ImVec2 corner = {std::round((screen.x - size.x) / 2 + float(glm::dot(offset, camera.right) * scale)),
                           std::round(screen.y / 2 - size.y + float(glm::dot(offset, camera.down()) * scale))};
    list.AddRectFilled({corner.x - 4, corner.y - 1}, {corner.x + size.x + 4, corner.y + size.y + 1},
                       IM_COL32(10, 15, 25, 140), 4);
    list.AddText(corner, IM_COL32_WHITE, name.c_str());
  }
}

void draw_player_list(Session& session) {
  constexpr std::size_t rows = 20;
  std::vector<std::pair<std::string, entt::entity>> players;
  for (const auto [entity, player] : session.registry().view<Player>().each())
    players.emplace_back(printable(clipped(player.name, 100)), entity);
  std::ranges::sort(players);
  const gui::Panel panel("players", {0.5F, 0.2F}, false);
  std::string heading = fmt::format("{} player{}", players.size(), players.size() == 1 ? "" : "s");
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
