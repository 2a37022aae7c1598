#include "generate/heightmap/height_pyramid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace terrella {
namespace {

using std::numbers::pi;

// The cubic is up to half as steep again as the line between its samples, and the two axes add up.
constexpr double slope_allowance = 2.2;

double column_pitch(const HeightGrid& grid) { return 2 * pi / grid.width; }
double pitch_in_row(const HeightGrid& grid, int y) { return column_pitch(grid) * grid.girth(y); }
double mean_of(std::span<const std::uint16_t> row) {
  return std::accumulate(row.begin(), row.end(), 0.0) / double(row.size());
}

// Near a pole the samples of a row crowd together, and any difference between them would be a cliff. So they are
// averaged over about a third of their pitch elsewhere, which changes no row within 77° of the equator.
void soften_poles(HeightGrid& grid) {
  const double narrowest = std::min(column_pitch(grid), grid.row_pitch()) / 3;
  for (int y = 0; y < grid.height; ++y) {
    const auto reach = std::size_t(std::min(narrowest / pitch_in_row(grid, y) / 2 + 0.25, (grid.width - 1) / 2.0));
    if (reach == 0) continue;
    const std::span<std::uint16_t> row = grid.row(y);
    const std::vector<std::uint16_t> before(row.begin(), row.end());
    const auto at = [&](std::size_t x) { return std::uint64_t{before[(x + row.size() - reach) % row.size()]}; };
    const std::size_t count = 2 * reach + 1;
    std::uint64_t sum = 0;
    for (std::size_t x = 0; x < count; ++x) sum += at(x);
    for (std::size_t x = 0; x < row.size(); ++x) {
      row[x] = std::uint16_t((sum + reach) / count);
      sum += at(x + count) - at(x);
    }
  }
  if (!grid.rows_on_poles) return;
  for (const int y : {0, grid.height - 1}) std::ranges::fill(grid.row(y), std::lround(mean_of(grid.row(y))));
}

// The samples of a line that one sample of a shorter line covers, and their shares of it.
struct Footprint {
  std::array<int, 3> at{};
  std::array<float, 3> share{};
};

// With `on_ends`, the longer line's first and last samples lie on its ends, and so are half as wide as the rest.
std::vector<Footprint> footprints(std::int64_t from, std::int64_t to, bool on_ends) {
  // In units of which a sample of the longer line has 2 × `to`, and one of the shorter has `width`.
  const std::int64_t width = 2 * (from - int{on_ends});
  const std::int64_t overhang = on_ends ? to : 0;
  std::vector<Footprint> all(static_cast<std::size_t>(to));
  for (std::int64_t i = 0; i < to; ++i) {
    for (std::size_t tap = 0; tap < 3; ++tap) {
      const std::int64_t source = (i * width + overhang) / (2 * to) + std::int64_t(tap);
      const std::int64_t start = source * 2 * to - overhang;
      const std::int64_t overlap = std::min(start + 2 * to, (i + 1) * width) - std::max(start, i * width);
      all[std::size_t(i)].at[tap] = int(std::min(source, from - 1));
      all[std::size_t(i)].share[tap] = float(std::max<std::int64_t>(overlap, 0)) / float(width);
    }
  }
  return all;
}

// Averages by area into half as many samples, along whichever axes keep them nearest to square.
HeightGrid halve_grid(const HeightGrid& grid) {
  const double aspect = column_pitch(grid) / grid.row_pitch();
  HeightGrid half = {aspect < 1.5 ? (grid.width + 1) / 2 : grid.width,
                     aspect > 1 / 1.5 ? (grid.height + 1) / 2 : grid.height,
                     grid.base,
                     grid.step,
                     {}};
  half.codes.resize(std::size_t(half.width) * std::size_t(half.height));
  const std::vector<Footprint> columns = footprints(grid.width, half.width, false);
  std::vector<float> line(std::size_t(grid.width));
  std::uint16_t* next = half.codes.data();
  for (const auto& [rows, weights] : footprints(grid.height, half.height, grid.rows_on_poles)) {
    const std::array source = {grid.row(rows[0]), grid.row(rows[1]), grid.row(rows[2])};
    for (std::size_t x = 0; x < line.size(); ++x) {
      line[x] = float(source[0][x]) * weights[0] + float(source[1][x]) * weights[1] + float(source[2][x]) * weights[2];
    }
    for (const auto& [at, share] : columns) {
      const float* in = line.data();
      *next++ = std::uint16_t(0.5F + in[at[0]] * share[0] + in[at[1]] * share[1] + in[at[2]] * share[2]);
    }
  }
  return half;
}

// Between the middle two of four values. The slopes are limited so that it never leaves their range (Steffen, "A simple
// method for monotonic interpolation in one dimension", 1990): a plain cubic would raise islands along a steep coast.
double monotone_cubic(const std::array<double, 4>& values, double t) {
  const auto slope = [](double before, double after) {
    if (before * after <= 0) return 0.0;
    return std::copysign(std::min({2 * std::abs(before), 2 * std::abs(after), std::abs(before + after) / 2}), after);
  };
  const double rise = values[2] - values[1];
  const double first = slope(values[1] - values[0], rise);
  const double second = slope(rise, values[3] - values[2]);
  return values[1] + t * (first + t * (3 * rise - 2 * first - second + t * (first + second - 2 * rise)));
}

}  // namespace

HeightPyramid::HeightPyramid(HeightGrid grid) {
  add_level(std::move(grid));
  while (pitch(levels_.size() - 1) < pi / 8) add_level(halve_grid(levels_.back().grid));
  measure_slopes();
}

void HeightPyramid::add_level(HeightGrid grid) {
  soften_poles(grid);
  const double north = mean_of(grid.row(0));
  const double south = mean_of(grid.row(grid.height - 1));
  levels_.push_back({std::move(grid), north, south});
}

double HeightPyramid::pitch(std::size_t level) const {
  return std::min(column_pitch(levels_[level].grid), levels_[level].grid.row_pitch());
}

std::size_t HeightPyramid::level_for(double angle) const {
  std::size_t level = 0;
  while (level + 1 < levels_.size() && pitch(level + 1) <= angle) ++level;
  return level;
}

HeightPyramid::Reading HeightPyramid::read(MapPoint point, std::size_t level) const {
  const auto& [grid, north_pole, south_pole] = levels_[level];
  // Samples lie at half steps. Counting from one before the first keeps both numbers positive.
  const double x = point.across * grid.width + 0.5;
  const int on_poles = int{grid.rows_on_poles};
  const double y = point.down * (grid.height - on_poles) + 0.5 * (1 + on_poles);
  const auto column = int(x);
  const auto row = int(y);
  const double right = x - column;
  const double below = y - row;

  std::array<std::size_t, 4> columns{};
  for (int i = 0; i < 4; ++i) {
    const int wanted = column - 2 + i;
    columns.data()[i] =
        std::size_t(wanted >= 0 && wanted < grid.width ? wanted : (wanted + 2 * grid.width) % grid.width);
  }
  std::array<std::array<double, 4>, 4> patch{};
  std::array<double, 4> along{};
  for (std::size_t j = 0; j < 4; ++j) {
    // Past a pole, the rows before it are mirrored through the pole's own height, so every meridian arrives at that.
    const int wanted = row - 2 + int(j);
    const int mirrored = wanted < 0              ? on_poles - 1 - wanted
                         : wanted >= grid.height ? 2 * grid.height - 1 - on_poles - wanted
                                                 : wanted;
    const std::span<const std::uint16_t> codes = grid.row(std::clamp(mirrored, 0, grid.height - 1));
    for (std::size_t i = 0; i < 4; ++i) {
      const double code = codes[columns[i]];
      patch[j][i] = wanted == mirrored ? code : 2 * (wanted < 0 ? north_pole : south_pole) - code;
    }
    along[j] = monotone_cubic(patch[j], right);
  }

  const auto roughness_at = [&patch](std::size_t i, std::size_t j) {
    const auto strays = [here = patch[j][i]](double before, double after) {
      return std::abs(before + after - 2 * here) * 0.35 + std::abs(after - before) * 0.12;
    };
    return strays(patch[j][i - 1], patch[j][i + 1]) + strays(patch[j - 1][i], patch[j + 1][i]);
  };
  const auto in_row = [&](std::size_t j) { return roughness_at(1, j) * (1 - right) + roughness_at(2, j) * right; };
  // Roughness too must have one value at a pole.
  const double from_pole = std::min(std::min(point.down, 1 - point.down) * grid.height, 1.0);
  return {monotone_cubic(along, below), (in_row(1) * (1 - below) + in_row(2) * below) * from_pole};
}

void HeightPyramid::measure_slopes() {
  const auto& [grid, north_pole, south_pole] = levels_.front();
  const auto tiled = [this](int tile) {
    Slopes made = {tile, (finest().width + tile - 1) / tile, (finest().height + tile - 1) / tile, {}};
    made.values.resize(std::size_t(made.width) * std::size_t(made.height));
    return made;
  };
  constexpr int first_tile = 8;
  Slopes slopes = tiled(first_tile);
  std::vector<float> steepness(std::size_t(grid.width));
  for (int y = 0; y < grid.height; ++y) {
    const std::span<const std::uint16_t> row = grid.row(y);
    const std::span<const std::uint16_t> next = grid.row(std::min(y + 1, grid.height - 1));
    const auto per_column = float(slope_allowance / pitch_in_row(grid, y));
    const auto per_row = float(slope_allowance / grid.row_pitch());
    const auto between = [&](std::size_t x, std::size_t east) {
      return std::max(float(std::abs(row[east] - row[x])) * per_column, float(std::abs(next[x] - row[x])) * per_row);
    };
    for (std::size_t x = 0; x + 1 < row.size(); ++x) steepness[x] = between(x, x + 1);
    steepness.back() = between(row.size() - 1, 0);
    for (std::size_t x = 0; x < row.size() && (y == 0 || y == grid.height - 1); ++x) {
      const double to_pole = std::abs(row[x] - (y == 0 ? north_pole : south_pole));
      steepness[x] = std::max(steepness[x], float(2 * to_pole) * per_row);
    }
    float* tiles = &slopes.values[slopes.index(0, y)];
    for (std::size_t x = 0; x < row.size(); ++x) tiles[x / first_tile] = std::max(tiles[x / first_tile], steepness[x]);
  }
  slopes_.push_back(std::move(slopes));

  while (slopes_.back().values.size() > 1) {
    const Slopes& fine = slopes_.back();
    Slopes coarse = tiled(2 * fine.tile);
    for (int y = 0; y < grid.height; y += fine.tile) {
      for (int x = 0; x < grid.width; x += fine.tile) {
        float& value = coarse.values[coarse.index(x, y)];
        value = std::max(value, fine.values[fine.index(x, y)]);
      }
    }
    slopes_.push_back(std::move(coarse));
  }
}

double HeightPyramid::steepest_near(MapPoint point, double angle) const {
  const HeightGrid& grid = finest();
  // A height depends on the samples up to two steps away.
  constexpr double support = 3;
  const double from_pole = std::min(point.down, 1 - point.down) * pi - angle;
  const double sideways = from_pole > 0 ? std::min(angle / std::sin(from_pole), pi) : pi;
  const double columns = sideways / column_pitch(grid) + support;
  const double rows = std::min(angle, pi) / grid.row_pitch() + support;
  const auto fits = [&](const Slopes& slopes) { return slopes.tile * 2 >= std::max(columns, rows); };
  const auto slopes = std::ranges::find_if(slopes_, fits);
  if (slopes == slopes_.end()) return steepest();

  const int top = std::max(int(point.down * grid.height - rows), 0);
  const int bottom = std::min(int(point.down * grid.height + rows), grid.height - 1);
  const auto left = int(std::floor(point.across * grid.width - columns));
  float found = 0;
  for (int y = top - top % slopes->tile; y <= bottom; y += slopes->tile) {
    for (int gone = 0; gone <= int(2 * columns) + 1;) {
      const int x = ((left + gone) % grid.width + grid.width) % grid.width;
      found = std::max(found, slopes->values[slopes->index(x, y)]);
      gone += std::min(slopes->tile - x % slopes->tile, grid.width - x);
    }
  }
  return found;
}

}  // namespace terrella
