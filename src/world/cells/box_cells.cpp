#include "world/cells/box_cells.hpp"

#include <absl/container/flat_hash_set.h>

#include "base/text.hpp"
#include "kinds/hex/hex_lattice.hpp"

namespace terrella {
namespace {

constexpr double sine_of_60 = std::numbers::sqrt3 / 2;

}  // namespace

bool is_cell_of(const Lattice& lattice, const Cell& cell) {
  return cell.patch == cell.chunk().patch && lattice.contains(cell.chunk()) &&
         glm::all(glm::lessThan(cell.at & (chunk_size - 1), lattice.extent(cell.chunk())));
}

Cell checked_cell(const Lattice& lattice, const CellAddress& address) {
  if (!is_cell_of(lattice, cell_of(address))) throw UsageError("the planet has no cell with that address");
  return cell_of(address);
}

Vec3 half_sides_of(const UprightBox& box, const Lattice& lattice, double most_cells) {
  for (int axis = 0; axis < 3; ++axis)
    require_range("a box's side", box.sides[axis], 0, as_printed(most_cells * lattice.cell_size()));
  return box.sides / (2 * lattice.cell_size());
}

BoxFrame::BoxFrame(const Lattice& lattice, const Vec3& centre, double heading, bool snaps) : lattice_(lattice) {
  require_range("a box's distance from the centre", glm::length(centre), 0, 1e9);
  require_range("a box's heading", heading, -1e6, 1e6);
  middle_ = lattice.cell_at(centre);
  const LocalFrame frame = LocalFrame::at(centre);
  axes_ = {frame.bearing(heading + 90), frame.bearing(heading), frame.up};
  const HexLattice* hex = lattice.columns();
  if (hex == nullptr) {
    origin_ = centre / lattice.cell_size();
    return;
  }
  const GeodesicGrid& grid = hex->grid();
  const Around<Column> around = grid.neighbours(hex->column(middle_));
  skew_ = 360;
  for (int side = 0; side < around.size(); ++side) {
    const Vec3 step = grid.centre(around[side]) - grid.centre(hex->column(middle_));
    const double angle = degrees(std::atan2(glm::dot(step, axes_[0]), glm::dot(step, axes_[1])));
    if (std::abs(angle) < std::abs(skew_)) std::tie(skew_, first_side_) = std::pair(angle, side);
  }
  // The second step is 60° anticlockwise of the first.
  const auto in_steps = [turn = snaps ? 0 : skew_](double bearing) {
    const double left = radians(turn - bearing);
    return Vec3(std::cos(left) - std::sin(left) / (2 * sine_of_60), std::sin(left) / sine_of_60, 0);
  };
  axes_ = {in_steps(90), in_steps(0), Vec3(0, 0, 1)};
}

void BoxFrame::for_each_cell(const Vec3& half,
                             const std::function<void(const Cell&, const Int3&, const Vec3&)>& visit) const {
  const Vec3 limit = half + 1e-6;
  const HexLattice* hex = lattice_.columns();
  if (hex == nullptr) {
    const Vec3 reach = glm::abs(axes_[0]) * limit.x + glm::abs(axes_[1]) * limit.y + glm::abs(axes_[2]) * limit.z;
    if (glm::length(origin_) > 1e9) return;
    for_each_point(Int3(glm::ceil(origin_ - reach)), Int3(glm::floor(origin_ + reach)), [&](const Int3& at) {
      const Vec3 offset = Vec3(at) - origin_;
      const Vec3 in_box(glm::dot(offset, axes_[0]), glm::dot(offset, axes_[1]), glm::dot(offset, axes_[2]));
      if (glm::all(glm::lessThanEqual(glm::abs(in_box), limit)) && is_cell_of(lattice_, {0, at}))
        visit({0, at}, at, in_box);
    });
    return;
  }

  struct Unrolled {
    Column column;
    std::array<int, 2> at;
    int first_side;  // Which of its neighbours lies one first step on.
  };
  const GeodesicGrid& grid = hex->grid();
  const double area = axes_[0].x * axes_[1].y - axes_[0].y * axes_[1].x;
  std::vector<Unrolled> reached = {{hex->column(middle_), {0, 0}, first_side_}};
  absl::flat_hash_set<Column, std::hash<Column>> columns = {reached[0].column};
  absl::flat_hash_set<std::array<int, 2>> places = {reached[0].at};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const auto [column, at, first_side] = reached[i];
    const double right = (at[0] * axes_[1].y - at[1] * axes_[1].x) / area;
    const double ahead = (at[1] * axes_[0].x - at[0] * axes_[0].y) / area;
    // The columns of a narrow box touch only by way of some that are just outside it.
    const double beyond = std::max(std::abs(right) - limit.x, std::abs(ahead) - limit.y);
    if (beyond > 1) continue;
    for (int up = -int(limit.z); up <= int(limit.z) && beyond <= 0; ++up) {
      const Cell cell = HexLattice::cell(column, middle_.at.x + up);
      if (is_cell_of(lattice_, cell)) visit(cell, {at[0], at[1], up}, {right, ahead, up});
    }
    const Around<Column> around = grid.neighbours(column);
    for (int side = 0; side < around.size(); ++side) {
      const auto [across, along] = GeodesicGrid::offsets[std::size_t(side)];
      const Unrolled next = {around[first_side + side], {at[0] + across, at[1] + along}, 0};
      if (places.contains(next.at) || !columns.insert(next.column).second) continue;
      places.insert(next.at);
      const Around<Column> back = grid.neighbours(next.column);
      reached.push_back(next);
      reached.back().first_side = int(std::ranges::find(back, column) - back.begin()) + 3 - side;
    }
  }
}

}  // namespace terrella
