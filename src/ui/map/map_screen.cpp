#include "ui/map/map_screen.hpp"

#include <SDL_mouse.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "game/map/markers.hpp"
#include "ui/screens/screen_context.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

constexpr const char* watched_place = "terrella::map";
constexpr ScreenPage::Colour map_grey = {190, 200, 215};

glm::dvec2 half_window() { return {ImGui::GetIO().DisplaySize.x / 2, ImGui::GetIO().DisplaySize.y / 2}; }
// Dear ImGui loses the mouse during a drag in a window that lacks the keyboard's focus.
glm::dvec2 point_under_mouse() {
  glm::ivec2 at;
  SDL_GetMouseState(&at.x, &at.y);
  return (glm::dvec2(at) - half_window()) / half_window().y;
}
ImVec2 in_window(const glm::dvec2& point) {
  const glm::vec2 at = half_window() + point * half_window().y;
  return {at.x, at.y};
}

bool is_same_pin(const Pin& first, const Pin& second) { return first.kind == second.kind && first.name == second.name; }

void draw_arrow(ImVec2 at, double heading) {
  for (const auto& [size, ink] : {std::pair(0.85F, IM_COL32(0, 0, 0, 190)), std::pair(0.62F, IM_COL32_WHITE)}) {
    const auto corner = [&, length = size * ImGui::GetFontSize()](double angle) {
      return ImVec2(at.x + length * float(std::sin(radians(heading + angle))),
                    at.y - length * float(std::cos(radians(heading + angle))));
    };
    ImGui::GetBackgroundDrawList()->AddTriangleFilled(corner(0), corner(140), corner(220), ink);
  }
}

}  // namespace

MapScreen::MapScreen(const App& app, Play& game, const Gamepads& pads)
    : app_(app),
      game_(game),
      session_(game.session()),
      pads_(pads),
      view_(game.world().parts(), game.status().position),
      chosen_(listed_pins().front()) {
  game_.shows_map = true;
  session_.ask_for_map({true});
}

MapScreen::~MapScreen() {
  game_.shows_map = false;
  session_.state().kept_places.erase(watched_place);
}

std::vector<Pin> MapScreen::listed_pins() const {
  std::vector<Pin> pins = pins_of(session_.map());
  pins.insert(pins.begin(), {Pin::Kind::you, "you", game_.status().position});
  return pins;
}

bool MapScreen::draw(Scene& scene, double seconds) {
  const std::vector<Pin> listed = listed_pins();
  // People move, and markers may go.
  if (chosen_.kind < Pin::Kind::site) {
    const auto same = std::ranges::find_if(listed, [this](const Pin& pin) { return is_same_pin(pin, chosen_); });
    if (same != listed.end()) chosen_ = *same;
  }
  steer(seconds);
  draw_pins(listed);
  watch_middle();
  scene.camera = view_.camera();
  scene.sun_longitude = sun_longitude_at(lat_lon_of(scene.camera.position), 14);
  scene.open_sky = 1;
  scene.adapted_to.reset();
  scene.specks.clear();
  scene.lamp = scene.clouds = false;

  const gui::Panel panel("map", {0, 0}, true);
  ScreenContext context = {.presentation = Presentation::of(app_), .palette = *scene.palette, .text_width = 14};
  context.fill([&](ScreenPage& page) { fill_panel(page, listed); });
  return !context.is_closed;
}

void MapScreen::steer(double seconds) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::dvec2 mouse = point_under_mouse();
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.WantCaptureMouse) grip_ = {mouse, false};
  if (grip_ && (grip_->has_moved || glm::distance(mouse, grip_->point) * half_window().y > io.MouseDragThreshold)) {
    view_.drag(mouse - grip_->point);
    grip_ = {mouse, true};
  }
  is_clicked_ = grip_ && !grip_->has_moved && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
  if (io.MouseWheel != 0 && !io.WantCaptureMouse) view_.zoom(io.MouseWheel, mouse);
  if (const glm::dvec2 stick = pads_.right_stick(); stick != glm::dvec2(0))
    view_.drag(glm::dvec2(-stick.x, stick.y) * (1.5 * seconds));
  view_.advance(seconds);
}

void MapScreen::draw_pins(const std::vector<Pin>& listed) {
  const float em = ImGui::GetFontSize();
  std::vector<Pin> pins = listed;
  for (const Vec3& site : session_.map().sites) pins.push_back({Pin::Kind::site, "built or dug", site});
  if (chosen_.kind == Pin::Kind::place) pins.push_back(chosen_);
  std::vector<std::pair<const Pin*, ImVec2>> shown;
  for (const Pin& pin : pins) {
    if (const std::optional<glm::dvec2> point = view_.point_of(pin.position))
      shown.emplace_back(&pin, in_window(*point));
  }
  std::ranges::for_each(shown.rbegin(), shown.rend(), [this](const auto& entry) {
    entry.first->kind == Pin::Kind::you ? draw_arrow(entry.second, game_.status().heading)
                                        : entry.first->draw(entry.second);
  });

  const Pin* hovered = nullptr;
  std::vector<ImVec2> named;
  for (const auto& [pin, at] : shown) {
    const bool is_hovered = hovered == nullptr && pin->kind != Pin::Kind::you && !ImGui::GetIO().WantCaptureMouse &&
                            std::hypot(at.x - ImGui::GetMousePos().x, at.y - ImGui::GetMousePos().y) < 0.8F * em;
    if (is_hovered) hovered = pin;
    if (pin->position == chosen_.position && pin->kind == chosen_.kind)
      ImGui::GetBackgroundDrawList()->AddCircle(at, em, IM_COL32_WHITE, 24, 2);
    // Names give way to those before them.
    const bool is_crowded = std::ranges::any_of(named, [em, here = at](ImVec2 other) {
      return std::abs(other.x - here.x) < 5 * em && std::abs(other.y - here.y) < 1.3F * em;
    });
    if (!is_hovered && (is_crowded || pin->kind == Pin::Kind::you || pin->kind >= Pin::Kind::site)) continue;
    gui::draw_tag({at.x, at.y - 0.9F * em}, pin->name, gui::colour_of(pin->colour()));
    named.push_back(at);
  }
  if (!is_clicked_) return;
  if (hovered != nullptr) {
    chosen_ = *hovered;
  } else if (const std::optional<Vec3> place = view_.place_at(point_under_mouse())) {
    chosen_ = {Pin::Kind::place, "this place", *place};
  }
}

void MapScreen::fill_panel(ScreenPage& page, const std::vector<Pin>& listed) {
  const Vec3 position = listed.front().position;
  page.title("Map");
  std::vector<std::string> rows;
  rows.reserve(listed.size());
  for (const Pin& pin : listed)
    rows.push_back(pin.kind == Pin::Kind::you ? pin.name : pin.name + "  " + distance_text(position, pin.position));
  auto row = std::size_t(std::ranges::find_if(listed, [this](const Pin& pin) { return is_same_pin(pin, chosen_); }) -
                         listed.begin());
  if (page.list(rows, row, 6)) {
    chosen_ = listed[row];
    view_.glide_to(chosen_.position);
  }
  page.text(chosen_.name, chosen_.colour());
  page.text(lat_lon_text(chosen_.position, game_.world().planet().radius), map_grey);
  offer_actions(page);
  page.gap();
  for (const auto& [label, notches] : {std::pair("Zoom in", 2), std::pair("Zoom out", -2)}) {
    if (page.button(label)) view_.zoom(notches, {});
    if (notches > 0) page.same_line();
  }
  if (page.button("Close")) page.close();
  page.text(
      "Drag to turn the globe, and click to choose a place. Orange squares are where land has been built on or dug.",
      map_grey);
}

void MapScreen::offer_actions(ScreenPage& page) {
  const bool is_marker = chosen_.kind == Pin::Kind::home || chosen_.kind == Pin::Kind::marker;
  if (is_marker || chosen_.kind == Pin::Kind::spawn) {
    const bool may_travel = game_.status().may.travel;
    if (page.button("Travel", may_travel)) {
      session_.say("/travel " + chosen_.name);
      page.close();
    }
    page.same_line();
    if (page.button("Remove", is_marker)) {
      session_.say("/unmark " + chosen_.name);
      chosen_ = {Pin::Kind::place, "this place", chosen_.position};
    }
    if (!may_travel) page.text("The host does not allow travel. Follow the compass.", map_grey);
    return;
  }
  page.text("A name for a marker:", map_grey);
  const bool is_entered = page.text_field("", name_, Markers::longest_name);
  if (page.button("Mark it") || is_entered) mark(std::string(trimmed(std::exchange(name_, {}))));
  page.same_line();
  if (page.button("Make it home")) mark(Markers::home);
}

void MapScreen::mark(const std::string& name) {
  std::string unique = name;
  for (int number = 1; unique.empty(); ++number) {
    unique = fmt::format("marker {}", number);
    if (std::ranges::count(session_.map().markers, unique, &NamedPlace::name) != 0) unique.clear();
  }
  const auto [latitude, longitude] = lat_lon_of(chosen_.position);
  session_.say("/mark " + unique +
               (chosen_.kind == Pin::Kind::you ? "" : fmt::format(" at {:.8f},{:.8f}", latitude, longitude)));
  if (chosen_.kind == Pin::Kind::place) chosen_ = listed_pins().front();
}

// A client has fine edits only near its player, so it asks for those that the map has come close to.
void MapScreen::watch_middle() {
  std::map<std::string, Sphere>& kept = session_.state().kept_places;
  const Sphere wanted = {view_.middle(), widest_watch / 2 * game_.world().lattice().cell_size()};
  const auto watched = kept.find(watched_place);
  if (session_.state().decides() || view_.height() > 4 * wanted.radius) return;
  if (watched != kept.end() ? glm::distance(watched->second.centre, wanted.centre) > wanted.radius / 3
                            : kept.size() < most_watched_places)
    kept[watched_place] = wanted;
}

}  // namespace terrella
