#include "ui/menus/start_menu.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/planet_config.hpp"
#include "ui/play/cameras.hpp"
#include "ui/screens/screen_context.hpp"
#include "ui/window/widgets.hpp"
#include "world/place.hpp"
#include "world/user_worlds.hpp"

namespace terrella {
namespace {

std::string summary(WorldState& world) {
  const Planet& planet = world.planet();
  return fmt::format("{}, {}, radius {:.7g} m, {} edits", name_of(planet.preset), name_of(planet.terrain),
                     planet.radius, world.ground().edit_count());
}

}  // namespace

StartMenu::StartMenu(const App& app, Settings& settings, JobPool& jobs, MeshDevice& device)
    : app_(app),
      network_(settings, app.server),
      jobs_(jobs),
      device_(device),
      list_(app.name(), {[this](const std::filesystem::path& path) { select(path); },
                         [this](std::string problem) { problem_ = std::move(problem); }}),
      draft_(app.planet) {
  if (app.shows.worlds) choose_random_seed();
  back();
}

void StartMenu::choose_random_seed() {
  draft_.seed = random_seed();
  seed_.fill(0);
  std::to_string(draft_.seed).copy(seed_.data(), seed_.size() - 1);
}

void StartMenu::preview(std::unique_ptr<WorldState> world) {
  for (const auto& [number, material] : Rules::of(app_).palette.own()) {
    const Palette& palette = world->terrain().palette();
    if (!palette.has(number) && !palette.has(palette.number_for(material.name)))
      world->materials().define(number, material);
  }
  preview_ = std::make_unique<Preview>(std::move(world), jobs_, device_);
}

void StartMenu::select(const std::filesystem::path& path) {
  path_.fill(0);
  path.string().copy(path_.data(), path_.size() - 1);
  problem_.clear();
  try {
    preview(path.empty() ? std::make_unique<WorldState>(draft_)
                         : std::make_unique<WorldState>(path, Access::read, generators_of(app_.planet)));
  } catch (const Error& failure) {
    problem_ = failure.what();
    preview(std::make_unique<WorldState>(draft_));
  }
}

void StartMenu::back() {
  if (!std::exchange(list_.shows_deleted, false)) page_ = Page::first;
  select(app_.shows.worlds && !list_.worlds().empty() ? list_.worlds().front() : std::filesystem::path());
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
  const Presentation& presentation = Presentation::of(app_);
  if (presentation.fill_title) {
    ScreenContext{.presentation = presentation, .palette = Rules::of(app_).palette, .text_width = 20}.fill(
        presentation.fill_title);
  } else {
    gui::title(printable(presentation.title));
  }
  if (app_.shows.worlds && !list_.worlds().empty()) {
    gui::text(printable(list_.worlds().front().stem().string()), gui::dim, gui::menu_width());
    if (gui::button("Continue")) open(list_.worlds().front(), choice);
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
  gui::text_field("Name", "optional", name_);
  int terrain = int(draft_.terrain);
  using enum Preset;
  constexpr std::array presets = {continents, islands, canyons, volcanic, earthlike, moon, desert, ball, empty};
  int preset = int(std::ranges::find(presets, draft_.preset) - presets.begin());
  ImGui::Combo("Kind", &terrain, "Hexagonal blocks\0Smooth\0");
  if (app_.shows.planet_options)
    ImGui::Combo("Preset", &preset,
                 "Continents\0Islands\0Canyons\0Volcanic\0Earthlike\0Moon\0Desert\0Plain ball\0Void\0");
  draft_.terrain = TerrainType(terrain);
  draft_.preset = presets.at(std::size_t(preset));

  // The sizes at which hex cells are one metre wide, and Earth's.
  constexpr std::array radii = {53.0, 425.0, 3400.0, 54'400.0, 1'741'000.0, 6'371'000.0};
  int size = int(std::ranges::find(radii, draft_.radius) - radii.begin());
  if (app_.shows.planet_options)
    ImGui::Combo("Size", &size,
                 "Asteroid, 53 m\0Small, 425 m\0Medium, 3.4 km\0Large, 54 km\0Moon, 1,741 km\0Earth, 6,371 km\0");
  if (std::size_t(size) < radii.size()) draft_.radius = radii[std::size_t(size)];
  if (bool is_fine = draft_.cell_size < app_.planet.cell_size;
      draft_.terrain == TerrainType::smooth && app_.shows.planet_options) {
    ImGui::Checkbox("Finer cells, for crisper buildings", &is_fine);
    draft_.cell_size = std::max(app_.planet.cell_size / (is_fine ? 2 : 1), Planet::min_cell_size);
  } else {
    draft_.cell_size = app_.planet.cell_size;
  }
  if (Rules::of(app_).is_sandbox()) {
    ImGui::Checkbox("Water flows", &nature_.flow);
    ImGui::SameLine();
    ImGui::Checkbox("Rock falls", &nature_.falling);
  }
  gui::text_field("Seed", "a number, or any words", seed_);
  if (!trimmed(seed_.data()).empty()) draft_.seed = seed_from_text(seed_.data());
  if (gui::button("Another seed")) choose_random_seed();
  if (draft_ != before) preview(std::make_unique<WorldState>(draft_));

  ImGui::Separator();
  if (gui::button("Create and play")) open({}, choice);
}

bool StartMenu::draw_worlds() {
  bool is_chosen = false;
  if (list_.worlds().empty()) {
    gui::text(page_ == Page::host ? "You have no worlds yet, so this planet will be made." : "You have no worlds yet.",
              gui::dim, gui::menu_width());
  } else {
    is_chosen = list_.draw_rows(path_.data(), page_ == Page::host ? 1.5F : 3.5F);
  }
  if (page_ == Page::open) list_.draw_buttons(path_.data());
  if (preview_->world->store() != nullptr) gui::text(summary(*preview_->world), gui::dim, gui::menu_width());
  gui::text_field("", "or the path of any world", path_);
  if (ImGui::IsItemDeactivatedAfterEdit() && path_[0] != 0) select(std::string(path_.data()));
  ImGui::SameLine();
  gui::text("File");
  ImGui::Separator();
  return is_chosen;
}

void StartMenu::open(const std::filesystem::path& path, Choice& choice) {
  try {
    const bool is_new = path.empty() && page_ != Page::open;
    if (path.empty() && !is_new) throw Error("choose a world first");
    // The list can show only the number that words stand for, so a world with no name is called after them.
    const bool is_called_by_seed = name_[0] == 0 && trimmed(seed_.data()) != std::to_string(draft_.seed);
    const char* name = is_called_by_seed ? seed_.data() : name_.data();
    choice.play.world = World::open_for(app_.planet, is_new ? create_user_world(app_.name(), name, draft_) : path);
    if (is_new && Rules::of(app_).is_sandbox()) choice.play.world->set_rules(nature_);
  } catch (const Error& failure) {
    problem_ = failure.what();
  }
}

void StartMenu::draw_open(Choice& choice) {
  gui::title(list_.shows_deleted ? "Deleted worlds" : "Open a world");
  if (list_.shows_deleted) return list_.draw_deleted();
  const bool is_chosen = draw_worlds();
  if (gui::button("Play") || is_chosen) open(path_.data(), choice);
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
          .time = time_,
          .textures = Presentation::of(app_).textures};
}

}  // namespace terrella
