#include "ui/hud/compass.hpp"

#include "sim/walker.hpp"
#include "ui/hud/aim_hud.hpp"
#include "ui/map/pins.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {
namespace {

// In metres. What is nearer, over the ground, has no bearing to speak of.
constexpr double underfoot = 3;

// A strip that spans the half circle ahead. What is behind waits at the end to which the player should turn.
void draw_compass(const std::vector<Pin>& pins, const Vec3& position, double heading) {
  const float em = ImGui::GetFontSize();
  const float middle = std::floor(ImGui::GetIO().DisplaySize.x / 2);
  const float half = std::clamp(middle - 18.5F * em, 5 * em, 14 * em);
  const float top = 0.7F * em;
  const auto place_of = [&](double aside) {
    return middle + (half - 0.7F * em) * float(std::clamp(aside / 90, -1.0, 1.0));
  };
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.AddRectFilled({middle - half, top}, {middle + half, top + 2.4F * em}, ImGui::GetColorU32(ImGuiCol_WindowBg), 8);
  constexpr std::array points = {"N", "E", "S", "W"};
  for (int bearing = 0; bearing < 360; bearing += 15) {
    const double aside = std::remainder(bearing - heading, 360);
    if (std::abs(aside) > 90) continue;
    const float x = place_of(aside);
    if (bearing % 90 == 0) {
      const std::string point = points.at(std::size_t(bearing / 90));
      gui::draw_text(list, {x - gui::size_of_text(point).x / 2, top + 0.15F * em}, IM_COL32_WHITE, point);
    } else {
      list.AddLine({x, top + (bearing % 45 == 0 ? 0.4F : 0.6F) * em}, {x, top + 0.9F * em},
                   IM_COL32(255, 255, 255, 130));
    }
  }
  list.AddLine({middle, top + 1.2F * em}, {middle, top + 2.3F * em}, IM_COL32(255, 255, 255, 110));

  // Only the one that is most nearly ahead is named.
  const Pin* ahead = nullptr;
  double least = 30;
  for (std::size_t left = pins.size(); left > 0; --left) {
    const Pin* pin = &pins[left - 1];
    if (glm::length(flatten(pin->position - position, up_at(position))) < underfoot &&
        glm::dot(pin->position, position) > 0)
      continue;
    const double aside = std::remainder(heading_of(position, pin->position - position) - heading, 360);
    pin->draw({place_of(aside), top + 1.75F * em});
    if (std::abs(aside) > least + 0.5) continue;
    ahead = pin;
    least = std::abs(aside);
  }
  if (ahead != nullptr) {
    gui::draw_tag({middle, top + 3.7F * em}, ahead->name + "  " + distance_text(position, ahead->position),
                  gui::colour_of(ahead->colour()));
  }
}

}  // namespace

void draw_bearings(Play& game, const Play::Status& status, const Camera& camera) {
  constexpr double aloft = 40;
  constexpr std::size_t most_labels = 12;
  const Generator& generator = game.world().generator();
  const Vec3& position = status.position;
  std::vector<Pin> pins = status.may.map ? pins_of(game.session().map()) : std::vector<Pin>();
  if (status.may.map) draw_compass(pins, position, status.heading);
  if (!generator.has_ground() || height_over_ground(generator, position) < aloft) return;

  std::vector<WorldText> labels;
  for (const Pin& pin : pins) {
    if (labels.size() < most_labels && glm::dot(position - pin.position, up_at(pin.position)) > 0)
      labels.push_back({pin.position, pin.name, pin.colour()});
  }
  const double half_angle = std::asin(std::min(generator.radius() / glm::length(position), 1.0));
  const double aside = std::acos(std::clamp(-glm::dot(camera.ahead, up_at(position)), -1.0, 1.0));
  if (half_angle < radians(65) && aside > half_angle + 0.45 * camera.field_of_view)
    labels.push_back(
        {Vec3(0), "planet  " + distance_text(position, up_at(position) * generator.radius()), {255, 255, 255}, true});
  draw_labels(labels, camera);
}

}  // namespace terrella
