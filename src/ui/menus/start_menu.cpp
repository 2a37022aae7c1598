#include "ui/menus/start_menu.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/planet_config.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/play/cameras.hpp"
#include "ui/window/gui.hpp"
#include "world/place.hpp"
#include "world/user_worlds.hpp"

namespace terrella {
namespace {

std::string summary(WorldState& world) {
  const Planet& planet = world.planet();
  return fmt::format("{}, {}, radius {:.7g} m, {} edits", name_of(planet.preset), name_of(planet.terrain),
                     planet.radius, world.ground().edit_count());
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

StartMenu::StartMenu(const App& app, Settings& settings, JobPool& jobs, MeshDevice& device)
    : app_(app), network_(settings), jobs_(jobs), device_(device), draft_(app.planet) {
  if (app.shows.worlds) {
    worlds_ = list_worlds(app.name());
    draft_.seed = random_seed();
  }
  back();
}

void StartMenu::preview(std::unique_ptr<WorldState> world) {
  for (const auto& [number, material] : Rules::of(app_).palette.own()) {
    if (!world->terrain().palette().has(number)) world->materials().define(number, material);
  }
  preview_ = std::make_unique<Preview>(std::move(world), jobs_, device_);
}

void StartMenu::select(const std::filesystem::path& path) {
  path_.fill(0);
  path.string().copy(path_.data(), path_.size() - 1);
  problem_.clear();
  try {
    preview(std::make_unique<WorldState>(path, Access::read, generators_of(app_.planet)));
  } catch (const Error& failure) {
    problem_ = failure.what();
    preview(std::make_unique<WorldState>(draft_));
  }
}

void StartMenu::back() {
  page_ = Page::first;
  problem_.clear();
  if (worlds_.empty()) {
    preview(std::make_unique<WorldState>(draft_));
  } else {
    select(worlds_.front());
  }
}

StartMenu::Choice StartMenu::draw() {
  Choice choice;
  constexpr std::array ids = {"start", "create", "open", "join", "host"};
  const gui::Panel panel(ids[std::size_t(page_)], {0.04F, 0.5F}, true);
  constexpr std::array pages = {&StartMenu::draw_first, &StartMenu::draw_create, &StartMenu::draw_open,
                                &StartMenu::draw_join, &StartMenu::draw_host};
  ImGui::PushItemWidth(gui::menu_width() * 0.76F);
  const Page drawn = page_;
  (this->*pages[std::size_t(drawn)])(choice);
  if (drawn != Page::first && gui::button("Back")) back();
  ImGui::PopItemWidth();
  if (!problem_.empty()) gui::text(printable(problem_), gui::alarm, gui::menu_width());
  return choice;
}

void StartMenu::draw_first(Choice& choice) {
  gui::title(printable(Presentation::of(app_).title).c_str());
  if (!worlds_.empty()) {
    gui::text(printable(worlds_.front().stem().string()), gui::dim, gui::menu_width());
    if (gui::button("Continue")) open(worlds_.front(), choice);
  }
  if (!app_.shows.worlds && gui::button("Play")) choice.play.world = World(draft_);
  if (app_.shows.worlds && gui::button("New world")) {
    page_ = Page::create;
    problem_.clear();
    preview(std::make_unique<WorldState>(draft_));
  }
  if (app_.shows.worlds && gui::button("Open a world")) page_ = Page::open;
  if (gui::button("Join a server")) page_ = Page::join;
  if (gui::button(app_.shows.worlds ? "Host a world" : "Host a game")) page_ = Page::host;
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
  if (std::size_t(size) < radii.size()) draft_.radius = radii[std::size_t(size)];
  ImGui::InputScalar("Seed", ImGuiDataType_U64, &draft_.seed);
  if (gui::button("Another seed")) draft_.seed = random_seed();
  if (draft_ != before) preview(std::make_unique<WorldState>(draft_));

  ImGui::Separator();
  if (gui::button("Create and play")) open({}, choice);
}

void StartMenu::draw_worlds() {
  if (worlds_.empty()) {
    gui::text(page_ == Page::host ? "You have no worlds yet, so this planet will be made." : "You have no worlds yet.",
              gui::dim, gui::menu_width());
  } else if (ImGui::BeginListBox("##worlds",
                                 {gui::menu_width(), ImGui::GetFontSize() * (page_ == Page::host ? 5.0F : 11.0F)})) {
    for (std::size_t i = 0; i < worlds_.size(); ++i) {
      if (selectable_text(int(i), worlds_[i].stem().string(), worlds_[i] == path_.data())) select(worlds_[i]);
    }
    ImGui::EndListBox();
  }
  if (preview_->world->store() != nullptr) gui::text(summary(*preview_->world), gui::dim, gui::menu_width());
  ImGui::InputTextWithHint("File", "or the path of any world", path_.data(), path_.size());
  if (ImGui::IsItemDeactivatedAfterEdit() && path_[0] != 0) select(std::string(path_.data()));
  ImGui::Separator();
}

void StartMenu::open(const std::filesystem::path& path, Choice& choice) {
  try {
    const bool is_new = path.empty() && page_ != Page::open;
    if (path.empty() && !is_new) throw Error("choose a world first");
    choice.play.world = World::open(is_new ? create_user_world(app_.name(), name_.data(), draft_) : path, Access::write,
                                    app_.planet.landscape);
  } catch (const Error& failure) {
    problem_ = failure.what();
  }
}

void StartMenu::draw_open(Choice& choice) {
  gui::title("Open a world");
  draw_worlds();
  if (gui::button("Play")) open(path_.data(), choice);
}

void StartMenu::offer_to_rejoin(const JoinOptions& options, std::string changed_key) {
  page_ = Page::join;
  problem_.clear();
  network_.fill_in(options, std::move(changed_key));
}

void StartMenu::draw_join(Choice& choice) {
  gui::title("Join a server");
  if (std::optional<JoinOptions> options = network_.draw_join()) choice.play.join = std::move(*options);
}

void StartMenu::draw_host(Choice& choice) {
  gui::title("Host");
  if (app_.shows.worlds) draw_worlds();
  const auto chosen = network_.draw_host();
  if (!chosen) return;
  if (app_.shows.worlds) {
    open(path_.data(), choice);
  } else {
    choice.play.world = World(draft_);
  }
  if (!choice.play.world) return;
  choice.play.join = chosen->first;
  choice.play.hosting = chosen->second;
}

Scene StartMenu::scene(double seconds, double aspect) {
  time_ += seconds;
  const LatLon over = {18, -3 * time_};
  const LocalFrame frame = LocalFrame::at(over);
  const PlanetParts& parts = preview_->world->terrain().parts();
  Camera camera = orbit_camera(parts.generator(), {frame.up, frame.north}, aspect);
  // Stepping to the left puts the planet beside the menu.
  camera.position = camera.position * 1.1 - camera.right * (parts.planet().radius * 0.38 * aspect);
  return {.parts = &parts,
          .palette = &preview_->world->terrain().palette(),
          .meshes = &preview_->meshes,
          .camera = camera,
          .sun_longitude = sun_longitude_at(over, 15),
          .time = time_};
}

}  // namespace terrella
