#include "ui/hud/chat_box.hpp"

#include <SDL_clipboard.h>
#include <absl/strings/str_join.h>

#include "base/text.hpp"
#include "server/console/console.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

ChatDraft::Vocabulary vocabulary_of(Session& session) {
  const Abilities may = session.state().avatar(session.player()).abilities();
  const bool has_server = session.round_trip().has_value();
  // On a server, it is operators who may change the time.
  ChatDraft::Vocabulary words = {
      command_names(session.state().rules(), has_server, !has_server || may.change_time, may.map)};
  for (const auto [entity, player] : session.registry().view<Player>().each())
    words.players.push_back(printable(clipped(player.name, 100)));
  for (const NamedPlace& marker : session.map().markers) words.places.push_back(printable(clipped(marker.name, 100)));
  words.places.emplace_back("spawn");
  return words;
}

}  // namespace

std::optional<std::string> ChatBox::type(const SDL_Event& event, Session& session) {
  if (event.type == SDL_TEXTINPUT) draft_.add(&event.text.text[0]);
  if (event.type != SDL_KEYDOWN) return std::nullopt;
  const SDL_Keycode key = event.key.keysym.sym;
  if ((key == SDLK_RETURN || key == SDLK_KP_ENTER) && event.key.repeat == 0) return draft_.take();
  if (key == SDLK_BACKSPACE) draft_.erase_last();
  if (key == SDLK_UP || key == SDLK_DOWN) draft_.recall(key == SDLK_UP ? -1 : 1);
  if (key == SDLK_TAB) draft_.complete(vocabulary_of(session));
  if (key == SDLK_v && (event.key.keysym.mod & KMOD_CTRL) != 0) {
    const std::unique_ptr<char, decltype(&SDL_free)> pasted(SDL_GetClipboardText(), SDL_free);
    if (pasted) draft_.add(printable(clipped(pasted.get(), longest_chat)));
  }
  return std::nullopt;
}

void ChatBox::draw(Session& session, Showing showing) {
  const bool is_typing = showing == Showing::typing;
  constexpr std::size_t lines_kept = 40;
  constexpr std::size_t lines_in_passing = 6;
  constexpr double seconds_shown = 12;
  const std::vector<Chat> news = session.take_chat();
  if (!news.empty()) latest_lines_ = news.size();
  for (const Chat& line : news) lines_.emplace_back(line, Stopwatch());
  while (lines_.size() > lines_kept) lines_.pop_front();
  if (!is_typing && (showing == Showing::nothing || lines_.empty() || lines_.back().second.seconds() > seconds_shown))
    return;

  const gui::Panel panel("chat", showing == Showing::last_line ? ImVec2(0.5F, 1) : ImVec2(0, 0.7F), false);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 1});
  const float width = std::min(gui::menu_width() * 2.1F, ImGui::GetIO().DisplaySize.x * 0.8F);
  // A long answer is shown whole, as far as it fits.
  const auto room =
      std::size_t(std::max(ImGui::GetIO().DisplaySize.y * 0.8F / ImGui::GetTextLineHeightWithSpacing() - 3, 1.0F));
  const std::size_t shown = showing == Showing::last_line
                                ? 1
                                : std::min(is_typing ? lines_kept : std::max(lines_in_passing, latest_lines_), room);
  for (std::size_t i = lines_.size() - std::min(shown, lines_.size()); i < lines_.size(); ++i) {
    const auto& [line, age] = lines_[i];
    if (!is_typing && age.seconds() > seconds_shown) continue;
    if (!line.from.empty()) {
      gui::text(printable(line.from), gui::accent);
      ImGui::SameLine();
    }
    // Spaces cannot line up a list of commands in this font.
    const std::size_t gap = line.from.empty() ? line.text.find_first_not_of(' ', command_help_column) : 0;
    const bool has_columns = gap == command_help_column + 1 && line.text.substr(gap - 3, 3) == "   ";
    if (has_columns) {
      gui::text(printable(line.text.substr(0, gap)), gui::accent);
      ImGui::SameLine(ImGui::GetFontSize() * 14);
    }
    gui::text(printable(line.text.substr(has_columns ? gap : 0)), line.from.empty() ? gui::dim : IM_COL32_WHITE, width);
  }
  if (is_typing && draft_.choices().size() > 1) gui::text(absl::StrJoin(draft_.choices(), "   "), gui::accent, width);
  if (is_typing) gui::text("> " + draft_.text() + "_", IM_COL32_WHITE, width);
  ImGui::PopStyleVar();
}

}  // namespace terrella
