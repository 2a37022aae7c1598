#include "ui/menus/world_list.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "base/os/user.hpp"
#include "base/text.hpp"
#include "store/sqlite/world_file.hpp"
#include "ui/window/gui.hpp"
#include "ui/window/widgets.hpp"
#include "world/user_worlds.hpp"

namespace terrella {
namespace {

using Path = std::filesystem::path;

std::string played_text(std::chrono::system_clock::time_point time) {
  const bool is_today = local_time("%F", time) == local_time("%F");
  return "played " + local_time(is_today ? "today at %H:%M" : "%F at %H:%M", time);
}

// One of so many in a row.
bool row_button(const char* label, float count) {
  const float width = (gui::menu_width() - (count - 1) * ImGui::GetStyle().ItemSpacing.x) / count;
  return ImGui::Button(label, {width, ImGui::GetFontSize() * 1.7F});
}

}  // namespace

WorldList::WorldList(std::string game, Hooks hooks)
    : game_(std::move(game)),
      hooks_(std::move(hooks)),
      worlds_(list_worlds(game_)),
      deleted_(list_deleted_worlds(game_)) {}

const WorldList::Card& WorldList::card_of(const Path& world) {
  const auto [entry, is_new] = cards_.try_emplace(world);
  Card& card = entry->second;
  if (!is_new) return card;
  card.played = played_text(last_played(world));
  try {
    auto [planet, bytes] = glance_at_world(world, WorldPicture::record_name);
    card.details = printable(fmt::format("{}, seed {}", planet["terrain"], planet["seed"]));
    if (bytes.size() != std::size_t{3} * WorldPicture::width * WorldPicture::height) return card;
    card.picture = {WorldPicture::width, WorldPicture::height};
    for (std::size_t i = 0; i < bytes.size(); i += 3)
      card.picture.pixels.push_back({bytes[i], bytes[i + 1], bytes[i + 2], 255});
    card.picture_hash = hash_bytes(0, bytes);
  } catch (const Error&) {
    // Choosing it says why.
    card.details = "cannot be read";
  }
  return card;
}

const Path* WorldList::draw_cards(const std::vector<Path>& worlds, const Path& selected, float rows) {
  const float em = ImGui::GetFontSize();
  const ImVec2 picture = {std::round(6.4F * em), std::round(3.6F * em)};
  const float row = picture.y + ImGui::GetStyle().ItemSpacing.y;
  const Path* clicked = nullptr;
  if (!ImGui::BeginListBox("##worlds", {gui::menu_width(), row * std::min(rows, float(worlds.size())) + 0.5F * em}))
    return clicked;
  ImGuiListClipper shown;
  for (shown.Begin(int(worlds.size()), row); shown.Step();) {
    for (int i = shown.DisplayStart; i < shown.DisplayEnd; ++i) {
      const Path& world = worlds[std::size_t(i)];
      const Card& card = card_of(world);
      const ImVec2 low = ImGui::GetCursorScreenPos();
      const ImVec2 high = {low.x + picture.x, low.y + picture.y};
      ImGui::PushID(i);
      if (ImGui::Selectable("##world", world == selected, ImGuiSelectableFlags_AllowDoubleClick, {0, picture.y}))
        clicked = &world;
      ImGui::PopID();
      ImDrawList& list = *ImGui::GetWindowDrawList();
      if (card.picture.pixels.empty()) {
        list.AddRectFilled(low, high, IM_COL32(6, 10, 20, 255));
        list.AddCircleFilled({low.x + picture.x / 2, low.y + picture.y / 2}, 1.3F * em, IM_COL32(60, 95, 130, 255), 32);
      } else {
        list.AddImage(Gui::current().passing_texture_of(card.picture, card.picture_hash), low, high);
      }
      gui::draw_text(list, {high.x + 0.6F * em, low.y + 0.1F * em}, world == selected ? gui::accent : IM_COL32_WHITE,
                     printable(world.stem().string()));
      gui::draw_text(list, {high.x + 0.6F * em, low.y + 1.3F * em}, gui::dim, card.details);
      gui::draw_text(list, {high.x + 0.6F * em, low.y + 2.4F * em}, gui::dim, card.played);
    }
  }
  ImGui::EndListBox();
  return clicked;
}

bool WorldList::draw_rows(const Path& selected, float rows) {
  const Path* clicked = draw_cards(worlds_, selected, rows);
  if (clicked != nullptr && *clicked != selected) hooks_.select(*clicked);
  return clicked != nullptr && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

void WorldList::change(Path chosen, const std::function<Path()>& action) {
  hooks_.select({});
  std::string problem;
  try {
    chosen = action();
  } catch (const Error& failure) {
    problem = failure.what();
  }
  worlds_ = list_worlds(game_);
  deleted_ = list_deleted_worlds(game_);
  cards_.clear();
  renaming_.clear();
  is_erasing_ = false;
  hooks_.select(chosen.empty() && !worlds_.empty() ? worlds_.front() : chosen);
  if (!problem.empty()) hooks_.complain(problem);
}

void WorldList::draw_buttons(const Path& selected) {
  if (renaming_ == selected && !selected.empty()) {
    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    const bool is_entered = gui::text_field("Name", "", name_);
    if (row_button("Rename it", 2) || is_entered)
      return change(selected, [&] { return rename_world(selected, name_.data()); });
    ImGui::SameLine();
    if (row_button("Cancel", 2)) renaming_.clear();
    return;
  }
  ImGui::BeginDisabled(std::ranges::count(worlds_, selected) == 0);
  if (row_button("Rename", 3)) {
    renaming_ = selected;
    wants_focus_ = true;
    name_.fill(0);
    clipped(selected.stem().string(), name_.size() - 1).copy(name_.data(), name_.size() - 1);
  }
  ImGui::SameLine();
  if (row_button("Copy", 3)) change(selected, [&] { return copy_world(selected); });
  ImGui::SameLine();
  if (row_button("Delete", 3)) change(selected, [&] { return last_deleted_ = delete_world(game_, selected), Path(); });
  ImGui::EndDisabled();
  if (deleted_.empty()) return;
  const bool can_undo = std::ranges::count(deleted_, last_deleted_) != 0;
  if (can_undo && row_button("Undo the delete", 2))
    change(selected, [this] { return restore_world(game_, last_deleted_); });
  if (can_undo) ImGui::SameLine();
  if (row_button(fmt::format("Deleted worlds: {}", deleted_.size()).c_str(), can_undo ? 2 : 1)) shows_deleted = true;
}

void WorldList::draw_deleted() {
  if (deleted_.empty()) {
    shows_deleted = false;
    return;
  }
  if (std::ranges::count(deleted_, chosen_deleted_) == 0) chosen_deleted_ = deleted_.front();
  if (const Path* clicked = draw_cards(deleted_, chosen_deleted_, 3.5F)) {
    chosen_deleted_ = *clicked;
    is_erasing_ = false;
  }
  if (!is_erasing_) {
    if (row_button("Bring it back", 2)) change({}, [this] { return restore_world(game_, chosen_deleted_); });
    ImGui::SameLine();
    if (row_button("Erase it", 2)) is_erasing_ = true;
    return;
  }
  // The button that asked is in the place of the one that keeps it, so a double click erases nothing.
  if (row_button("Erase for good", 2)) change({}, [this] { return erase_world(chosen_deleted_), Path(); });
  ImGui::SameLine();
  if (row_button("Keep it", 2)) is_erasing_ = false;
  gui::text("There is no way back from that.", gui::alarm);
}

}  // namespace terrella
