#include "world/map_picture.hpp"

#include <algorithm>
#include <glm/ext/vector_uint3_sized.hpp>

#include "terrain/ray_cast.hpp"

namespace terrella {
namespace {

glm::vec3 colour_of(const MaterialInfo& material) {
  const auto [red, green, blue] = material.colour;
  return {red, green, blue};
}

struct Spot {
  float height;
  Material material;
  bool under_sea;
};

class MapPainter {
 public:
  MapPainter(Terrain& terrain, int width, int height)
      : terrain_(terrain),
        landscape_(terrain.kind().landscape()),
        width_(width),
        height_(height),
        pixel_(std::numbers::pi * landscape_.planet().radius / height),
        ceiling_(terrain.kind().ceiling()),
        spots_(std::size_t(width) * std::size_t(height)) {}

  void survey(JobPool& jobs) {
    jobs.for_each_index(std::size_t(height_), [this](std::size_t y) { survey_row(int(y)); });
    survey_edits(0, 0, width_, height_);
  }

  const std::vector<Spot>& spots() const { return spots_; }

  std::array<std::uint8_t, 3> paint(int x, int y) {
    const Spot here = spot(x, y);
    const auto mountain = float(landscape_.mountain_height());
    glm::vec3 colour = colour_of(terrain_.palette()[here.material]);
    if (here.under_sea) {
      colour = glm::mix(glm::vec3(88, 170, 188), glm::vec3(16, 48, 100),
                        std::min(std::sqrt(-here.height / mountain) * 1.7F, 1.0F));
    } else if (here.material != Material::air) {
      // Lit from the north-west, with the relief of large planets exaggerated so that it shows.
      const float fall = spot((x + 1) % width_, std::min(y + 1, height_ - 1)).height -
                         spot((x + width_ - 1) % width_, std::max(y - 1, 0)).height;
      colour *= std::clamp(1 + fall / std::min(float(pixel_) * 3.5F, mountain * 0.6F), 0.55F, 1.3F);
    }
    const glm::u8vec3 bytes(glm::min(colour, 255.0F));
    return {bytes.x, bytes.y, bytes.z};
  }

 private:
  void survey_row(int y) {
    std::vector<Vec3> directions(std::size_t(width_), Vec3{});
    for (int x = 0; x < width_; ++x) directions[std::size_t(x)] = direction(x, y);
    std::vector<Ground> grounds(directions.size());
    landscape_.sample(directions, landscape_.resolution(pixel_ / 2), grounds);
    for (int x = 0; x < width_; ++x) {
      const Ground& ground = grounds[std::size_t(x)];
      spot(x, y) = {ground.height, landscape_.has_ground() ? ground.cover : Material::air,
                    landscape_.has_sea() && ground.height < 0};
    }
  }

  // Probes the real ground, in those parts of a rectangle of pixels that are near an edit.
  void survey_edits(int x, int y, int width, int height) {
    const double radius = landscape_.planet().radius;
    const double across = (width * 2.0 * height_ / width_ + height) * pixel_ / 2;
    const Vec3 middle = direction(x + (width - 1) / 2.0, y + (height - 1) / 2.0);
    const double lowest = landscape_.has_ground() ? radius + std::min(landscape_.lowest(), 0.0) : 0;
    if (!may_have_edits(middle, across, lowest, ceiling_)) return;
    if (width > 1 || height > 1) {
      const int left = width >= height ? width / 2 : 0;
      const int top = width >= height ? 0 : height / 2;
      survey_edits(x, y, left > 0 ? left : width, top > 0 ? top : height);
      survey_edits(x + left, y + top, width - left, height - top);
      return;
    }
    Spot& here = spot(x, y);
    const double natural = landscape_.has_ground() ? radius + here.height : 0;
    const bool on_ground = landscape_.has_ground() && terrain_.edits().any_within({middle * natural, pixel_ / 2});
    if (!on_ground && !may_have_edits(middle, 0, natural, ceiling_)) return;
    const std::optional<RayHit> ground = find_ground(terrain_, middle);
    const auto altitude = float(ground ? glm::length(ground->position) - radius : 0);
    here = {altitude, ground ? ground->material : Material::air, here.under_sea && altitude < 0};
    if (terrain_.loaded().size() > 4096) terrain_.unload_if([](const ChunkKey&) { return true; });
  }

  // In a column between two distances from the centre, which reaches `across` metres around `up` at sea level.
  bool may_have_edits(const Vec3& up, double across, double low, double high) {
    const double half = (high - low) / 2;
    const double aside = across * high / landscape_.planet().radius;
    if (!terrain_.edits().any_within({up * (low + half), half + aside})) return false;
    return half <= std::max(aside, terrain_.kind().cell_size()) || may_have_edits(up, across, low, low + half) ||
           may_have_edits(up, across, low + half, high);
  }

  Vec3 direction(double x, double y) const {
    return direction_of({90 - 180 * (y + 0.5) / height_, 360 * (x + 0.5) / width_ - 180});
  }
  Spot& spot(int x, int y) { return spots_[std::size_t(y) * std::size_t(width_) + std::size_t(x)]; }

  Terrain& terrain_;
  const Landscape& landscape_;
  int width_;
  int height_;
  double pixel_;    // In metres, from north to south.
  double ceiling_;  // From the centre. No cell is further out.
  std::vector<Spot> spots_;
};

}  // namespace

Picture draw_map(Terrain& terrain, int width, int height, JobPool& jobs) {
  MapPainter painter(terrain, width, height);
  painter.survey(jobs);
  Picture picture = {width, height, {}};
  picture.pixels.reserve(std::size_t(width) * std::size_t(height));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) picture.pixels.push_back(painter.paint(x, y));
  }
  return picture;
}

HeightGrid measure_heights(Terrain& terrain, int width, int height, JobPool& jobs) {
  MapPainter painter(terrain, width, height);
  painter.survey(jobs);
  std::vector<float> heights(painter.spots().size());
  std::ranges::transform(painter.spots(), heights.begin(),
                         [](const Spot& spot) { return spot.material == Material::air ? 0 : spot.height; });
  return quantise_heights(width, height, heights);
}

}  // namespace terrella
