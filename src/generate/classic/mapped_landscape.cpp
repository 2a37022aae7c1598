// A landscape whose large features come from a heightmap. Noise adds only what is too small for the map to hold, and
// more of it where the map is rough.

#include "base/geometry.hpp"
#include "generate/classic/landscape_fields.hpp"

namespace terrella {
namespace {

// Generated ridges are this many times as high as the map is rough.
constexpr double ridges_per_roughness = 9;

}  // namespace

void Landscape::plan_map() {
  const Heightmap& map = *planet_.heightmap;
  const double detail = map.placement().detail;
  lowest_ = map.lowest();
  highest_ = map.highest();
  peak_height_ = std::max(1.2 * map.highest(), 0.3 * mountain_height_);
  if (has_sea()) rainfall_ = Rainfall(map, peak_height_);
  has_props_ = has_props_ && detail > 0;
  tunnels_ = Tunnels(planet_, float(planet_.caves) * float(std::min(detail, 1.0)));
  if (detail == 0) cave_depth_ = 0;
  if (planet_.preset == Preset::ball) {
    max_slope_ = 0;
    return;
  }

  detail_strength_ = detail * planet_.relief;
  const double reach = (0.6 * tallest_ridge_ + hill_height_) * detail_strength_ +
                       detail * (dunes_.amplitude() + craters_.amplitude() / 2);
  lowest_ = std::max(lowest_ - reach, -(Heightmap::deepest_share + 0.03) * planet_.radius);
  highest_ = std::min(highest_ + reach, (Heightmap::highest_share + 0.1) * planet_.radius);
  max_slope_ *= detail;
}

// Detail grows with the map's own roughness and shrinks towards the shore, and both steepen the map's slopes.
double Landscape::with_map_slope(double metres_per_radian) const {
  return max_slope_ + metres_per_radian / planet_.radius * (1 + 1.5 * detail_strength_);
}

double Landscape::max_slope() const {
  return inset_slope_ + (planet_.heightmap ? with_map_slope(planet_.heightmap->steepest()) : max_slope_);
}

double Landscape::max_bend() const {
  if (planet_.heightmap || planet_.landscape || !insets_.empty()) return HUGE_VAL;
  return 1.5 * std::max(planet_.relief, 0.7);
}

double Landscape::max_slope_near(const Vec3& direction, double distance) const {
  const double of_insets = insets_.are_near(direction, distance / planet_.radius) ? inset_slope_ : 0;
  if (!planet_.heightmap) return of_insets + max_slope_;
  return of_insets + with_map_slope(planet_.heightmap->steepest_near(direction, distance / planet_.radius));
}

void Landscape::sample_map(std::span<const Vec3> directions, double resolution, Fields& fields,
                           std::span<Ground> ground) const {
  const Heightmap& map = *planet_.heightmap;
  const std::size_t level = map.level_for(resolution / 2 / planet_.radius);
  // Land is about twice as rough over four times the distance, so this gives much the same answer at every level.
  const double per_roughness = 1 / (peak_height_ * std::sqrt(map.pitch(level)));
  const double detail = map.placement().detail;
  // It takes rain to carve deep valleys.
  const double ridge_share = has_sea() ? 1 : 0.4;
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const MapPoint point = map.locate(directions[i]);
    const auto [height, roughness] = map.read(point, level);
    const double rugged = ramp(0.0, 0.9, roughness * per_roughness);
    const double ridges = std::min(ridges_per_roughness * roughness, tallest_ridge_) * ridge_share * detail_strength_;
    const double hills = 0.15 + 0.7 * rugged;
    double added = ridges * fields.ridge[i] + detail * (hills * fields.hills[i] + (1 - rugged) * fields.extra[i]);
    if (has_sea() && detail_strength_ > 0) {
      // Coasts are only frayed, so that the map still says what is land.
      const double swing = 0.4 * (ridges + hills * hill_height_ * detail_strength_);
      added *= (std::abs(height) + 0.03 * swing) / (std::abs(height) + swing + 1e-9);
    }

    fields.continent[i] = float(height / peak_height_);
    fields.range[i] = float(rugged);
    fields.moisture[i] = has_sea() ? rainfall_.at(point) + 0.25F * fields.moisture[i] : fields.moisture[i];
    ground[i] = {float(std::clamp(height + added, lowest_, highest_))};
    cover_mapped(fields, i, float(directions[i].y), ground[i]);
  }
}

}  // namespace terrella
