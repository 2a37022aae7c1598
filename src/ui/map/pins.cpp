#include "ui/map/pins.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "game/map/markers.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {

std::array<std::uint8_t, 3> Pin::colour() const {
  constexpr std::array<std::array<std::uint8_t, 3>, 7> colours = {{{255, 255, 255},
                                                                   {255, 205, 110},
                                                                   {255, 140, 200},
                                                                   {150, 230, 150},
                                                                   {120, 210, 255},
                                                                   {255, 140, 80},
                                                                   {255, 255, 255}}};
  return colours.at(std::size_t(kind));
}

// Each kind has a shape of its own, as well as a colour.
void Pin::draw(ImVec2 at) const {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  for (const auto& [size, ink] :
       {std::pair(0.52F, IM_COL32(0, 0, 0, 170)), std::pair(0.38F, gui::colour_of(colour()))}) {
    const float r = size * ImGui::GetFontSize();
    if (kind == Kind::home) {
      const std::array<ImVec2, 5> house = {{{at.x, at.y - 1.25F * r},
                                            {at.x + r, at.y - 0.2F * r},
                                            {at.x + r, at.y + r},
                                            {at.x - r, at.y + r},
                                            {at.x - r, at.y - 0.2F * r}}};
      list.AddConvexPolyFilled(house.data(), house.size(), ink);
    } else if (kind == Kind::site) {
      list.AddRectFilled({at.x - 0.65F * r, at.y - 0.65F * r}, {at.x + 0.65F * r, at.y + 0.65F * r}, ink);
    } else if (kind == Kind::spawn) {
      list.AddTriangleFilled({at.x, at.y - 1.2F * r}, {at.x + 1.1F * r, at.y + 0.8F * r},
                             {at.x - 1.1F * r, at.y + 0.8F * r}, ink);
    } else {
      list.AddNgonFilled(at, r, ink, kind == Kind::marker || kind == Kind::place ? 4 : 16);
    }
  }
}

std::vector<Pin> pins_of(const Session::Map& map) {
  std::vector<Pin> pins;
  const auto add = [&pins](Pin::Kind kind, const NamedPlace& place) {
    pins.push_back({kind, printable(clipped(place.name, 100)), place.position});
  };
  for (const NamedPlace& marker : map.markers)
    add(marker.name == Markers::home ? Pin::Kind::home : Pin::Kind::marker, marker);
  if (map.spawn) add(Pin::Kind::spawn, {Markers::spawn, *map.spawn});
  for (const NamedPlace& player : map.players) add(Pin::Kind::player, player);
  return pins;
}

std::string distance_text(const Vec3& from, const Vec3& to) {
  const double angle = std::atan2(glm::length(glm::cross(from, to)), glm::dot(from, to));
  const double metres = std::max(angle * glm::length(to), glm::distance(from, to));
  return metres < 1000 ? fmt::format("{:.0f} m", metres)
                       : fmt::format("{:.{}f} km", metres / 1000, metres < 10'000 ? 1 : 0);
}

}  // namespace terrella
