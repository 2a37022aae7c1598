#include "generate/heightmap/insets.hpp"

#include <fmt/format.h>

#include <terrella/core/wire.hpp>

#include "base/geometry.hpp"
#include "base/hash.hpp"
#include "generate/heightmap/portable_angles.hpp"

namespace terrella {
namespace {

double code_at(const HeightGrid& grid, int x, int y) {
  return grid.row(std::clamp(y, 0, grid.height - 1))[std::size_t(std::clamp(x, 0, grid.width - 1))];
}

HeightGrid every_second_sample(const HeightGrid& grid) {
  HeightGrid half = {grid.width / 2 + 1, grid.height / 2 + 1, grid.base, grid.step, {}};
  for (int y = 0; y < 2 * half.height; y += 2) {
    for (int x = 0; x < 2 * half.width; x += 2) {
      const auto line = [&](int at) {
        return code_at(grid, x - 1, at) + 2 * code_at(grid, x, at) + code_at(grid, x + 1, at);
      };
      half.codes.push_back(std::uint16_t((line(y - 1) + 2 * line(y) + line(y + 1) + 8) / 16));
    }
  }
  return half;
}

// Between the middle two of four samples, by Catmull and Rom's spline, but never beyond them.
double between_samples(const std::array<double, 4>& samples, double t) {
  const auto [a, b, c, d] = samples;
  const double value = b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  return std::clamp(value, std::min(b, c), std::max(b, c));
}

double skirt_of(const Inset& inset) { return std::max(inset.breadth() / 4, 0.002); }

std::pair<LatLon, double> place_and_girth(const Vec3& direction) {
  const double girth = std::sqrt(direction.x * direction.x + direction.z * direction.z);
  return {{degrees(portable_atan2(direction.y, girth)), degrees(portable_atan2(direction.x, direction.z))}, girth};
}

}  // namespace

Inset::Inset(HeightGrid grid, const InsetPlace& place, std::vector<std::uint8_t> packed)
    : place_(place),
      packed_(packed.empty() ? pack_heights(grid) : std::move(packed)),
      hash_(hash_bytes(grid.hash(), to_bytes(place))) {
  const double south = place.north - place.row_step * (grid.height - 1);
  if (std::min(grid.width, grid.height) < 2) throw UsageError("an inset needs at least 2 by 2 samples");
  if (!(std::min(place.row_step, place.column_step) >= 1e-8 && place.north <= 90.001 && south >= -90.001 &&
        std::abs(place.west) <= 360 && place.column_step * (grid.width - 1) <= 360.001))
    throw UsageError(
        fmt::format("an inset must lie on the globe, but this runs from latitude {:.6g} to {:.6g}, and "
                    "from longitude {:.6g} to {:.6g}",
                    south, place.north, place.west, place.west + place.column_step * (grid.width - 1)));
  const auto [first, last] = std::ranges::minmax(grid.codes);
  lowest_ = grid.base + std::min(grid.step * first, grid.step * last);
  highest_ = grid.base + std::max(grid.step * first, grid.step * last);
  for (int y = 0; y < grid.height; ++y) {
    double across = 0;
    double down = 0;
    for (int x = 0; x < grid.width; ++x) {
      across = std::max(across, std::abs(code_at(grid, x + 1, y) - code_at(grid, x, y)));
      down = std::max(down, std::abs(code_at(grid, x, y + 1) - code_at(grid, x, y)));
    }
    const double girth =
        std::max(portable_sine(radians(90 - std::min(std::abs(place.north - y * place.row_step), 90.0))), 0.01);
    steepest_ = std::max(
        steepest_, 1.5 * std::abs(grid.step) * degrees(across / girth / place.column_step + down / place.row_step));
  }
  for (levels_.push_back(std::move(grid)); std::min(levels_.back().width, levels_.back().height) > 4;)
    levels_.push_back(every_second_sample(levels_.back()));
}

LatLon Inset::middle() const {
  return {place_.north - place_.row_step * (grid().height - 1) / 2,
          place_.west + place_.column_step * (grid().width - 1) / 2};
}

double Inset::breadth() const {
  return radians(std::min(place_.row_step * (grid().height - 1), place_.column_step * (grid().width - 1)));
}

Inset::Location Inset::locate(LatLon place, double girth) const {
  const double last_column = grid().width - 1;
  const double last_row = grid().height - 1;
  double east = place.longitude - middle().longitude;
  east -= 360 * std::floor(east / 360 + 0.5);
  const double column = east / place_.column_step + last_column / 2;
  const double row = (place_.north - place.latitude) / place_.row_step;
  Location at = {std::clamp(column, 0.0, last_column), std::clamp(row, 0.0, last_row)};
  const double aside = (column - at.column) * place_.column_step * girth;
  const double beyond = (row - at.row) * place_.row_step;
  at.outside = radians(std::sqrt(aside * aside + beyond * beyond));
  at.inside = std::min({at.column, at.row, last_column - at.column, last_row - at.row});
  return at;
}

double Inset::height_at(const Location& at, double angle) const {
  const auto read = [&](std::size_t level) {
    const HeightGrid& from = levels_[level];
    const double column = at.column / double(1 << level);
    const double row = at.row / double(1 << level);
    const int x = int(column);
    const int y = int(row);
    const auto line = [&](int down) {
      return between_samples({code_at(from, x - 1, y + down), code_at(from, x, y + down),
                              code_at(from, x + 1, y + down), code_at(from, x + 2, y + down)},
                             column - x);
    };
    return from.base + from.step * between_samples({line(-1), line(0), line(1), line(2)}, row - y);
  };
  // Its edge is smoothed as it runs out across the skirt, or each gully there would become a long trench.
  double coarseness = std::max(std::max(angle, at.outside) / radians(place_.row_step), 1.0);
  std::size_t level = 0;
  for (; coarseness >= 2 && level + 1 < levels_.size(); coarseness /= 2) ++level;
  const double fine = read(level);
  return coarseness > 1 && level + 1 < levels_.size() ? fine + (read(level + 1) - fine) * (coarseness - 1) : fine;
}

void Insets::add(std::shared_ptr<const Inset> inset) {
  auto samples = std::ssize(inset->grid().codes);
  for (const auto& other : insets_) samples += std::ssize(other->grid().codes);
  if (insets_.size() == most || samples > HeightGrid::max_samples)
    throw UsageError(fmt::format("a planet may have {} insets, with {} samples in all", most, HeightGrid::max_samples));
  insets_.push_back(std::move(inset));
}

Insets::Laid Insets::lay(const Vec3& direction, double height, double angle) const {
  constexpr double feather = 8;
  const auto [place, girth] = place_and_girth(direction);
  Laid laid = {height};
  // All skirts go under all tiles, so that one never spoils its neighbour.
  for (const bool is_skirt : {true, false}) {
    for (const auto& inset : std::span(insets_).first(is_skirt || insets_.size() > 1 ? insets_.size() : 0)) {
      const Inset::Location at = inset->locate(place, girth);
      const double share = is_skirt ? ramp(skirt_of(*inset), 0.0, at.outside) : ramp(0.0, feather, at.inside);
      if (share > 0)
        laid = {laid.height + (inset->height_at(at, angle) - laid.height) * share, std::max(laid.share, share)};
    }
  }
  return laid;
}

bool Insets::are_near(const Vec3& direction, double angle) const {
  if (empty()) return false;
  const auto [place, girth] = place_and_girth(direction);
  const double least_girth = std::max(girth - angle, 0.0);
  return std::ranges::any_of(insets_, [&, at = place](const auto& inset) {
    return inset->locate(at, least_girth).outside < skirt_of(*inset) + angle;
  });
}

double Insets::steepest(double lowest, double highest) const {
  include_in(lowest, highest);
  double slope = 0;
  for (const auto& inset : insets_)
    slope = std::max(slope, inset->steepest() + 1.5 * (highest - lowest) / skirt_of(*inset));
  return slope;
}

void Insets::include_in(double& lowest, double& highest) const {
  for (const auto& inset : insets_) {
    lowest = std::min(lowest, inset->lowest());
    highest = std::max(highest, inset->highest());
  }
}

}  // namespace terrella
