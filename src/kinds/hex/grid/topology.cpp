// Which column lies next to which: addresses, steps and rings. No floating point decides any of it.

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>
#include <terrella/grid/geodesic_grid.hpp>

namespace terrella {
namespace {

constexpr int east_of(int index) { return (index + 1) % 5; }
constexpr int west_of(int index) { return (index + 4) % 5; }

// Appends rings breadth first, and returns where the last one starts.
std::size_t flood(const GeodesicGrid& grid, Column middle, int steps, std::vector<Column>& columns) {
  columns = {middle};
  absl::flat_hash_set<Column, std::hash<Column>> seen = {middle};
  std::size_t start = 0;
  for (int step = 0; step < steps && start < columns.size(); ++step) {
    const std::size_t end = columns.size();
    for (std::size_t i = start; i < end; ++i) {
      for (const Column next : grid.neighbours(columns[i])) {
        if (seen.insert(next).second) columns.push_back(next);
      }
    }
    start = end;
  }
  return start;
}

// Whether every column within `steps` is in the same diamond, where the grid is a plain lattice.
bool clear_of_seams(const GeodesicGrid& grid, Column middle, int steps) {
  const int n = grid.resolution();
  return !middle.is_pole() && steps < std::min({middle.x(), middle.y(), n - middle.x(), n - middle.y()});
}

void append_plain_ring(const GeodesicGrid& grid, Column middle, int steps, std::vector<Column>& columns) {
  if (steps == 0) columns.push_back(middle);
  int x = middle.x();
  int y = middle.y() - steps;
  for (const auto& [dx, dy] : GeodesicGrid::offsets) {
    for (int i = 0; i < steps; ++i) columns.push_back(grid.column(middle.patch(), x += dx, y += dy));
  }
}

}  // namespace

GeodesicGrid::GeodesicGrid(int resolution) : n_(resolution) {
  if (resolution < 2 || resolution > max_resolution) {
    throw UsageError(fmt::format("a grid's resolution must be from 2 to {}, not {}", max_resolution, resolution));
  }
}

Column GeodesicGrid::column(int patch, int x, int y) const {
  if (patch == Column::north_pole_patch || patch == Column::south_pole_patch) return {patch, 0, 1};
  if (patch < 0 || patch > 9 || std::min(x, y) < -2 || std::max(x, y) > n_ + 2) {
    throw UsageError(fmt::format("({}, {}) in patch {} is not on a grid of resolution {}", x, y, patch, n_));
  }
  return resolve(patch, x, y);
}

// Between a northern and a southern diamond, coordinates only shift. Between two that share a pole, they also turn by
// 60° about that pole.
Column GeodesicGrid::resolve(int patch, int x, int y) const {
  while (x < 0 || x >= n_ || y < 1 || y > n_) {
    Column next;
    if (patch < 5) {
      if (x == 0 && y == 0) return {Column::north_pole_patch, 0, 1};
      next = y > n_    ? Column(5 + patch, x, y - n_)
             : x < 0   ? Column(east_of(patch), x + y, -x)
             : x >= n_ ? Column(5 + west_of(patch), x - n_, y)
                       : Column(west_of(patch), -y, x + y);
    } else {
      if (x == n_ && y == n_) return {Column::south_pole_patch, 0, 1};
      const int index = patch - 5;
      next = x < 0    ? Column(east_of(index), x + n_, y)
             : y < 1  ? Column(index, x, y + n_)
             : y > n_ ? Column(5 + east_of(index), 2 * n_ - y, x + y - n_)
                      : Column(5 + west_of(index), x + y - n_, 2 * n_ - x);
    }
    patch = next.patch_;
    x = next.x_;
    y = next.y_;
  }
  return {patch, x, y};
}

Around<Column> GeodesicGrid::neighbours(Column column) const {
  Around<Column> around;
  const auto add = [&around](Column next) { around.values[static_cast<std::size_t>(around.count++)] = next; };
  if (column.is_pole()) {
    const bool north = column.patch_ == Column::north_pole_patch;
    for (int i = 0; i < 5; ++i) add(north ? Column(i, 0, 1) : Column(9 - i, n_ - 1, n_));
  } else if (clear_of_seams(*this, column, 1)) {
    for (const auto& [dx, dy] : offsets) add({column.patch_, column.x_ + dx, column.y_ + dy});
  } else {
    for (const auto& [dx, dy] : offsets) {
      if (!(is_pentagon(column) && dx == -1 && dy == 1)) add(resolve(column.patch_, column.x_ + dx, column.y_ + dy));
    }
  }
  return around;
}

// Into the column ahead, facing back.
Heading GeodesicGrid::cross(Heading heading) const {
  const Column ahead = neighbours(heading.column)[heading.side];
  const Around<Column> around = neighbours(ahead);
  return {ahead, static_cast<int>(std::ranges::find(around, heading.column) - around.begin()), heading.bear_left};
}

Heading GeodesicGrid::about_face(Heading heading) const {
  if (!is_pentagon(heading.column)) return turn(heading, 3);
  heading = turn(heading, heading.bear_left ? 3 : 2);
  heading.bear_left = !heading.bear_left;
  return heading;
}

Heading GeodesicGrid::step(Heading heading) const { return about_face(cross(heading)); }

Heading GeodesicGrid::step_back(Heading heading) const { return cross(about_face(heading)); }

Heading GeodesicGrid::turn(Heading heading, int sides) const {
  const int count = is_pentagon(heading.column) ? 5 : 6;
  heading.side = (heading.side % count + sides % count + 2 * count) % count;
  return heading;
}

std::vector<Column> GeodesicGrid::ring(Column middle, int steps) const {
  std::vector<Column> columns;
  if (steps < 0) return columns;
  if (clear_of_seams(*this, middle, steps)) {
    append_plain_ring(*this, middle, steps, columns);
  } else {
    const auto start = static_cast<std::ptrdiff_t>(flood(*this, middle, steps, columns));
    columns.erase(columns.begin(), columns.begin() + start);
  }
  return columns;
}

std::vector<Column> GeodesicGrid::disk(Column middle, int steps) const {
  std::vector<Column> columns;
  if (steps < 0) return columns;
  if (clear_of_seams(*this, middle, steps)) {
    for (int i = 0; i <= steps; ++i) append_plain_ring(*this, middle, i, columns);
  } else {
    flood(*this, middle, steps, columns);
  }
  return columns;
}

}  // namespace terrella
