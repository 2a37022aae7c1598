#include "client/start_menu.hpp"

#include <fmt/core.h>

#include "client/cameras.hpp"
#include "client/gui.hpp"
#include "core/text.hpp"
#include "world/place.hpp"
#include "world/planet_config.hpp"
#include "world/user_folders.hpp"

namespace terrella {
namespace {

std::string summary(OpenWorld& world) {
  const Planet& planet = world.kind().planet();
  return fmt::format("{}, {}, radius {:.7g} m, {} edits", name_of(planet.preset), name_of(planet.terrain),
                     planet.radius, world.edit_count());
}

// A row that shows users' text. As a label, "##" in it would hide the rest.
bool selectable_text(int id, const std::string& words, bool selected) {
  ImGui::PushID(id);
  const float left = ImGui::GetCursorPosX();
  const bool chosen = ImGui::Selectable("##row", selected);
  ImGui::SameLine(left);
  gui::text(printable(words));
  ImGui::PopID();
  return chosen;
}

}  // namespace

StartMenu::StartMenu(JobPool& jobs, MeshDevice& device) : jobs_(jobs), device_(device), worlds_(list_worlds()) {
  draft_.seed = random_seed();
  back();
}

void StartMenu::preview(std::unique_ptr<OpenWorld> world) {
  preview_ = std::make_unique<Preview>(std::move(world), jobs_, device_);
}

void StartMenu::select(const std::filesystem::path& path) {
  path_.fill(0);
  path.string().copy(path_.data(), path_.size() - 1);
  problem_.clear();
  try {
    preview(std::make_unique<OpenWorld>(path, Access::read));
  } catch (const Error& failure) {
    problem_ = failure.what();
    preview(std::make_unique<OpenWorld>(draft_));
  }
}

void StartMenu::back() {
  page_ = Page::first;
  problem_.clear();
  if (worlds_.empty()) {
    preview(std::make_unique<OpenWorld>(draft_));
  } else {
    select(worlds_.front());
  }
}

StartMenu::Choice StartMenu::draw() {
  Choice choice;
  constexpr std::array ids = {"start", "create", "open"};
  const gui::Panel panel(ids[std::size_t(page_)], {0.04F, 0.5F}, true);
  ImGui::PushItemWidth(gui::menu_width() * 0.76F);
  page_ == Page::first ? draw_first(choice) : page_ == Page::create ? draw_create(choice) : draw_open(choice);
  ImGui::PopItemWidth();
  if (!problem_.empty()) gui::text(printable(problem_), gui::alarm, gui::menu_width());
  return choice;
}

void StartMenu::draw_first(Choice& choice) {
  gui::title("Terrella");
  if (!worlds_.empty()) {
    gui::text(printable(worlds_.front().stem().string()), gui::dim, gui::menu_width());
    if (gui::button("Continue")) choice.play = worlds_.front();
  }
  if (gui::button("New world")) {
    page_ = Page::create;
    problem_.clear();
    preview(std::make_unique<OpenWorld>(draft_));
  }
  if (gui::button("Open a world")) page_ = Page::open;
  choice.settings = gui::button("Settings");
  choice.quit = gui::button("Quit");
}

void StartMenu::draw_create(Choice& choice) {
  gui::title("New world");
  const Planet before = draft_;
  ImGui::InputTextWithHint("Name", "optional", name_.data(), name_.size());
  int terrain = int(draft_.terrain);
  int preset = int(draft_.preset);
  ImGui::Combo("Kind", &terrain, "Hexagonal blocks\0Smooth\0");
  ImGui::Combo("Preset", &preset, "Earthlike\0Moon\0Desert\0Plain ball\0Void\0");
  draft_.terrain = TerrainType(terrain);
  draft_.preset = Preset(preset);

  // The sizes at which hex cells are one metre wide, and Earth's.
  constexpr std::array radii = {53.0, 425.0, 3400.0, 54'400.0, 1'741'000.0, 6'371'000.0};
  int size = int(std::ranges::find(radii, draft_.radius) - radii.begin());
  ImGui::Combo("Size", &size,
               "Asteroid, 53 m\0Small, 425 m\0Medium, 3.4 km\0Large, 54 km\0Moon, 1,741 km\0Earth, 6,371 km\0");
  draft_.radius = radii.at(std::size_t(size));
  ImGui::InputScalar("Seed", ImGuiDataType_U64, &draft_.seed);
  if (gui::button("Another seed")) draft_.seed = random_seed();
  if (draft_ != before) preview(std::make_unique<OpenWorld>(draft_));

  ImGui::Separator();
  if (gui::button("Create and play")) {
    try {
      choice.play = create_user_world(name_.data(), draft_);
    } catch (const Error& failure) {
      problem_ = failure.what();
    }
  }
  if (gui::button("Back")) back();
}

void StartMenu::draw_open(Choice& choice) {
  gui::title("Open a world");
  if (worlds_.empty()) {
    gui::text("You have no worlds yet.", gui::dim);
  } else if (ImGui::BeginListBox("##worlds", {gui::menu_width(), ImGui::GetFontSize() * 11})) {
    for (std::size_t i = 0; i < worlds_.size(); ++i) {
      if (selectable_text(int(i), worlds_[i].stem().string(), worlds_[i] == path_.data())) select(worlds_[i]);
    }
    ImGui::EndListBox();
  }
  if (preview_->world->store() != nullptr) gui::text(summary(*preview_->world), gui::dim, gui::menu_width());
  ImGui::InputTextWithHint("File", "or the path of any world", path_.data(), path_.size());
  if (ImGui::IsItemDeactivatedAfterEdit() && path_[0] != 0) select(std::string(path_.data()));
  ImGui::Separator();
  if (gui::button("Play")) choice.play = path_.data();
  if (gui::button("Back")) back();
}

Scene StartMenu::scene(double seconds, double aspect) {
  time_ += seconds;
  const LatLon over = {18, -3 * time_};
  const LocalFrame frame = LocalFrame::at(over);
  const TerrainKind& kind = preview_->world->kind();
  Camera camera = orbit_camera(kind.landscape(), {frame.up, frame.north}, aspect);
  // Stepping to the left puts the planet beside the menu.
  camera.position = camera.position * 1.1 - camera.right * (kind.planet().radius * 0.38 * aspect);
  return {.kind = &kind,
          .palette = &preview_->world->terrain().palette(),
          .meshes = &preview_->meshes,
          .camera = camera,
          .sun_longitude = sun_longitude_at(over, 15),
          .time = time_};
}

}  // namespace terrella
