// Pictures are painted here, so that the game needs no files. read_png would load one.

#include <terrella/terrain/pass.hpp>

#include "window/window.hpp"

namespace outpost {
namespace {

// A line with round ends, on a square from 0 to 16, with y down.
struct Stroke {
  double x0, y0, x1, y1, radius;
  Vec3 colour;
};

std::array<std::uint8_t, 4> pixel_of(const Vec3& colour, double alpha) {
  const Vec3 safe = glm::clamp(colour, 0.0, 255.0);
  return {std::uint8_t(safe.x), std::uint8_t(safe.y), std::uint8_t(safe.z), std::uint8_t(255 * alpha)};
}

// Each stroke has a dark rim, and is lit from the top left.
tl::PixelImage icon(const std::vector<Stroke>& strokes) {
  constexpr int size = 64;
  tl::PixelImage image = {size, size};
  for (int row = 0; row < size; ++row) {
    for (int column = 0; column < size; ++column) {
      Vec3 colour(20);
      double alpha = 0;
      for (const Stroke& stroke : strokes) {
        const Vec3 from = Vec3(column + 0.5, row + 0.5, 0) * (16.0 / size) - Vec3(stroke.x0, stroke.y0, 0);
        const Vec3 line(stroke.x1 - stroke.x0, stroke.y1 - stroke.y0, 1e-3);
        const Vec3 out = from - line * std::clamp(glm::dot(from, line) / glm::dot(line, line), 0.0, 1.0);
        const double inside = stroke.radius - glm::length(out);
        const double cover = std::clamp(4 * inside + 1.5, 0.0, 1.0);
        colour = glm::mix(
            colour,
            stroke.colour * (1 - 0.2 * (out.x + out.y) / stroke.radius) * std::clamp(3 * inside + 0.7, 0.3, 1.0),
            cover);
        alpha = std::max(alpha, cover);
      }
      image.pixels.push_back(pixel_of(colour, alpha));
    }
  }
  return image;
}

// A small planet among stars, with a beacon's light.
tl::PixelImage title_picture() {
  tl::PixelImage image = {640, 240};
  for (int row = 0; row < image.height; ++row) {
    for (int column = 0; column < image.width; ++column) {
      const Vec3 point = Vec3(column - 320, 330 - row, 0) / 230.0;
      const double out = glm::length(point);
      Vec3 colour = Vec3(10, 12, 30) + Vec3(60, 120, 220) * std::exp(-14 * std::abs(out - 1));
      if (tl::noise_at(1, Vec3(column, row, 0.5) * 0.45) > 0.8) colour += Vec3(150);
      if (out > 1) colour += Vec3(110, 225, 255) * std::exp(-std::abs(column - 320) / 3.0);
      if (out <= 1) {
        const Vec3 surface(point.x, point.y, std::sqrt(1 - out * out));
        const double height = tl::noise_at(2, surface * 3.0) + 0.4 * tl::noise_at(3, surface * 9.0);
        const Vec3 land = height < -0.1 ? Vec3(30, 90, 170)
                          : height < 0  ? Vec3(215, 200, 140)
                                        : Vec3(70, 150, 70) * (1 - height / 2);
        colour = land * std::clamp(0.65 - surface.x, 0.12, 1.1) + colour * 0.4;
      }
      image.pixels.push_back(pixel_of(colour, 1));
    }
  }
  return image;
}

}  // namespace

void add_pictures(tl::App& app) {
  const Vec3 wood(170, 118, 66), bark(110, 72, 42), rock(140, 142, 148), copper(232, 122, 58), iron(170, 70, 78);
  const Vec3 crystal(110, 230, 255), steel(170, 180, 195), skin(235, 185, 145), shell(140, 95, 195);
  const auto lumps = [&](const Vec3& colour) {
    return icon({{6, 6, 9, 6, 3.4, colour}, {4.5, 11, 6, 11, 2.9, colour}, {10, 10.5, 12, 11, 3, colour}});
  };
  const auto pick = [&](const Vec3& head) {
    return icon({{3, 13.5, 11, 5, 0.9, wood}, {5, 2.5, 11, 4.5, 1.2, head}, {11, 4.5, 13.5, 11, 1.2, head}});
  };
  app.add_picture("wood", icon({{3.5, 12, 12.5, 8.5, 2.4, bark},
                                {3.5, 7.5, 12.5, 4, 2.4, bark},
                                {3.5, 12, 3.5, 12, 1.7, wood},
                                {3.5, 7.5, 3.5, 7.5, 1.7, wood}}));
  app.add_picture("stone", lumps(rock));
  app.add_picture("copper", lumps(copper));
  app.add_picture("iron", lumps(iron));
  app.add_picture("crystal",
                  icon({{7, 13, 3.5, 7, 1.5, crystal}, {9, 13, 12.5, 6, 1.5, crystal}, {8, 13, 8, 3, 1.9, crystal}}));
  app.add_picture("shell", icon({{8, 6, 8, 10, 4.6, shell}, {8, 2.5, 8, 13.5, 0.4, {190, 255, 90}}}));
  app.add_picture("hands", icon({{4.8, 9, 4.4, 4, 1, skin},
                                 {7, 9, 7, 2.6, 1, skin},
                                 {9.2, 9, 9.6, 3.2, 1, skin},
                                 {10, 12, 13.2, 8, 1.1, skin},
                                 {7.2, 10.5, 7.4, 11.4, 3.4, skin}}));
  app.add_picture("flint pick", pick(rock));
  app.add_picture("copper pick", pick(copper));
  app.add_picture("drill",
                  icon({{9, 6, 14.5, 6, 0.8, steel}, {4.5, 8, 3.8, 13, 1.5, iron}, {4, 6, 8.5, 6, 2.7, copper}}));
  app.add_picture(
      "blaster",
      icon({{5, 8, 3.6, 12.5, 1.4, bark}, {4, 6.5, 12, 6.5, 1.9, steel}, {13, 6.5, 13.6, 6.5, 1.2, crystal}}));
  app.add_picture("door", icon({{5, 2.8, 5, 13.2, 1.5, wood},
                                {8, 2.8, 8, 13.2, 1.5, wood},
                                {11, 2.8, 11, 13.2, 1.5, wood},
                                {11, 8.5, 11, 8.5, 0.8, steel}}));
  app.add_picture("chest",
                  icon({{4, 11, 12, 11, 2.6, wood}, {4, 6, 12, 6, 2.6, bark}, {8, 7.6, 8, 9.4, 1, {255, 205, 90}}}));
  app.add_picture("turret", icon({{7, 7, 7, 13, 0.9, steel},
                                  {3.5, 13.6, 10.5, 13.6, 1, steel},
                                  {8, 5, 14, 4, 0.8, steel},
                                  {6, 5.4, 7.6, 5.2, 2.7, copper}}));
  app.add_picture("beacon", icon({{8, 1, 8, 8, 0.7, crystal},
                                  {8, 8, 8, 12, 1.8, {235, 235, 240}},
                                  {4, 13.6, 12, 13.6, 1.3, rock},
                                  {4.5, 5, 4.5, 6.5, 0.8, crystal},
                                  {11.5, 5, 11.5, 6.5, 0.8, crystal}}));
  app.add_picture("rover", icon({{5, 4.5, 5.5, 8, 0.8, steel},
                                 {3, 8.5, 13, 8.5, 1.6, copper},
                                 {4, 12, 4, 12, 2.3, {60, 62, 70}},
                                 {12, 12, 12, 12, 2.3, {60, 62, 70}}}));
  app.add_picture("title", title_picture());
}

}  // namespace outpost
