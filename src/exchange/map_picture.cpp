#include "exchange/map_picture.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <glm/ext/vector_uint3_sized.hpp>

#include "voxel/terrain/ray_cast.hpp"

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
  LiquidKind liquid = LiquidKind::none;
  float wetness = 0;  // The share of it that the liquid covers.
};

class MapPainter {
 public:
  MapPainter(WorldState& world, int width, int height)
      : world_(world),
        terrain_(world.terrain()),
        generator_(world.generator()),
        width_(width),
        height_(height),
        pixel_(std::numbers::pi * generator_.radius() / height),
        spots_(std::size_t(width) * std::size_t(height)) {}

  void survey(JobPool& jobs) {
    jobs.for_each_index(std::size_t(height_), [this](std::size_t y) { survey_row(int(y)); });
    draw_rivers();
    for (const ChunkKey& root : std::vector(terrain_.edits().roots())) find_edits(root);
    for (const auto& [x, y] : edited_) probe(x, y);
  }

  const std::vector<Spot>& spots() const { return spots_; }

  std::array<std::uint8_t, 3> paint(int x, int y) {
    const Spot here = spot(x, y);
    const auto mountain = float(generator_.mountain_height());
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
    colour = glm::mix(colour, here.liquid == LiquidKind::lava ? glm::vec3(255, 110, 20) : glm::vec3(52, 122, 176),
                      here.under_sea ? 0 : here.wetness);
    const glm::u8vec3 bytes(glm::min(colour, 255.0F));
    return {bytes.x, bytes.y, bytes.z};
  }

 private:
  void survey_row(int y) {
    std::vector<Vec3> directions(std::size_t(width_), Vec3{});
    for (int x = 0; x < width_; ++x) directions[std::size_t(x)] = direction(x, y);
    std::vector<Surface> grounds(directions.size());
    std::vector<LiquidKind> liquids(directions.size());
    generator_.sample_with_liquids(directions, pixel_ / 2, grounds, liquids);
    for (int x = 0; x < width_; ++x) {
      const Surface& ground = grounds[std::size_t(x)];
      spot(x, y) = {float(ground.height), generator_.has_ground() ? ground.cover : Material::air,
                    generator_.has_sea() && ground.height < 0, liquids[std::size_t(x)],
                    float(liquids[std::size_t(x)] != LiquidKind::none)};
    }
  }

  // Those that are narrower than a pixel are paler.
  void draw_rivers() {
    generator_.trace_rivers([this](const Sphere&) { return pixel_ / 2; },
                            [this](std::span<const RiverPoint> points) {
                              for (const auto& [position, half_width] : points) {
                                const auto [latitude, longitude] = lat_lon_of(position);
                                Spot& here = spot(int((longitude + 180) / 360 * width_) % width_,
                                                  std::min(int((90 - latitude) / 180 * height_), height_ - 1));
                                here.wetness =
                                    std::max(here.wetness, float(std::min(4.5 * std::sqrt(half_width / pixel_), 1.0)));
                              }
                            });
  }

  // Calls `visit(x, y)` for each pixel whose column passes through a sphere, until that returns true.
  template <typename Visit>
  bool any_pixel_in(const Sphere& sphere, Visit&& visit) const {
    const double distance = glm::length(sphere.centre);
    const auto [latitude, longitude] = lat_lon_of(sphere.centre);
    const double reach = sphere.radius < distance ? std::asin(sphere.radius / distance) : std::numbers::pi;
    const bool holds_a_pole = std::abs(latitude) + degrees(reach) >= 90;
    const double sideways = holds_a_pole ? 180 : degrees(std::asin(std::sin(reach) / std::cos(radians(latitude))));
    const auto row_at = [this](double angle) { return (90 - angle) / 180 * height_ - 0.5; };
    const auto column_at = [this](double angle) { return (angle + 180) / 360 * width_ - 0.5; };
    const auto left = int(std::ceil(column_at(longitude - sideways)));
    const int right = std::min(int(std::floor(column_at(longitude + sideways))), left + width_ - 1);
    const int bottom = std::min(int(std::floor(row_at(latitude - degrees(reach)))), height_ - 1);
    for (int y = std::max(int(std::ceil(row_at(latitude + degrees(reach)))), 0); y <= bottom; ++y) {
      for (int column = left; column <= right; ++column) {
        const int x = (column + width_) % width_;
        const Vec3 up = direction(x, y);
        if (sphere.distance_to(up * std::max(glm::dot(sphere.centre, up), 0.0)) <= 0 && visit(x, y)) return true;
      }
    }
    return false;
  }

  // Reads only the edits that lie in some pixel's column, and each of those once.
  void find_edits(const ChunkKey& key) {
    const Lattice& lattice = terrain_.lattice();
    if (!any_pixel_in(lattice.bounds(key), [](int, int) { return true; })) return;
    world_.trim_memory();
    const EditRecord record = *terrain_.edits().find(key);
    for (int octant = 0; octant < 8; ++octant) {
      if (has_octant(record.children, octant)) find_edits(key.child(octant));
    }
    const CellBox changed = key.level == 0 && record.overlay ? record.overlay->changed_cells() : CellBox();
    if (changed.empty()) return;
    const Sphere sphere = lattice.bounds(key, changed);
    const double top = glm::length(sphere.centre) + sphere.radius;
    any_pixel_in(sphere, [&](int x, int y) {
      const auto [known, is_new] = tops_.try_emplace({x, y}, top);
      known->second = std::max(known->second, top);
      if (is_new) edited_.emplace_back(x, y);
      return false;
    });
  }

  // Finds the real ground.
  void probe(int x, int y) {
    const Vec3 up = direction(x, y);
    const double radius = generator_.radius();
    const double natural = generator_.has_ground() ? radius + generator_.height_at(up) : 0;
    const double margin = 4 * terrain_.lattice().cell_size();
    const double top = tops_.at({x, y});
    if (top < natural - margin) return;
    const double start = std::max(top, natural + (generator_.has_props() ? generator_.tallest() : margin));
    const std::optional<RayHit> ground = find_ground_from(terrain_, up, start);
    const auto altitude = float(ground ? glm::length(ground->position) - radius : 0);
    Spot& here = spot(x, y);
    here = {altitude, ground ? ground->material : Material::air, here.under_sea && altitude < 0};
    world_.trim_memory();
  }

  Vec3 direction(double x, double y) const {
    return direction_of({90 - 180 * (y + 0.5) / height_, 360 * (x + 0.5) / width_ - 180});
  }
  Spot& spot(int x, int y) { return spots_[std::size_t(y) * std::size_t(width_) + std::size_t(x)]; }

  WorldState& world_;
  Terrain& terrain_;
  const Generator& generator_;
  int width_;
  int height_;
  double pixel_;  // In metres, from north to south.
  std::vector<Spot> spots_;
  // The pixels whose columns pass through edits, with neighbours kept together, and how high those edits reach.
  std::vector<std::pair<int, int>> edited_;
  absl::flat_hash_map<std::pair<int, int>, double> tops_;
};

}  // namespace

Picture draw_map(WorldState& world, int width, int height, JobPool& jobs) {
  MapPainter painter(world, width, height);
  painter.survey(jobs);
  Picture picture = {width, height, {}};
  picture.pixels.reserve(std::size_t(width) * std::size_t(height));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) picture.pixels.push_back(painter.paint(x, y));
  }
  return picture;
}

HeightGrid measure_heights(WorldState& world, int width, int height, JobPool& jobs) {
  MapPainter painter(world, width, height);
  painter.survey(jobs);
  std::vector<float> heights(painter.spots().size());
  std::ranges::transform(painter.spots(), heights.begin(),
                         [](const Spot& spot) { return spot.material == Material::air ? 0 : spot.height; });
  return quantise_heights(width, height, heights);
}

}  // namespace terrella
