#include "sim/paths/walking_map.hpp"

namespace terrella {
namespace {

// On smooth terrain, in cells: the most that one step rises, and the stride in which a column is probed.
constexpr double steepest_step = 1;
constexpr double probe_stride = 0.5;
// The cosine of the steepest slope that a path climbs, which leaves a walker some margin.
constexpr double steepest_path = 0.62;

GeodesicGrid grid_for(const Lattice& lattice) {
  if (const HexLattice* hex = lattice.columns()) return hex->grid();
  const GeodesicGrid near = GeodesicGrid::with_spacing(lattice.cell_size() / lattice.radius());
  return GeodesicGrid(std::max(int(near.resolution() * near.spacing() * lattice.radius() / lattice.cell_size()), 2));
}

}  // namespace

WalkingMap::WalkingMap(const Lattice& lattice)
    : lattice_(lattice),
      hex_(lattice.columns()),
      grid_(grid_for(lattice)),
      floor_(hex_ != nullptr ? hex_->layer_radius(0) : 0) {}

std::optional<Footing> WalkingMap::landing(CellSource& cells, HexCell cell, int drop) const {
  if (hex_ == nullptr) return std::nullopt;
  for (; HexLattice::material(cells, cell.column, cell.layer - 1) == Material::air; --cell.layer) {
    if (--drop < 0) return std::nullopt;
  }
  return Footing{cell};
}

WalkingMap::Slope WalkingMap::slope_at(CellSource& cells, const Vec3& in_cells) const {
  const Vec3 corner = glm::floor(in_cells);
  const Vec3 share = in_cells - corner;
  std::array<double, 8> depths{};
  for (std::size_t row = 0; row < 4; ++row) {
    std::array<Voxel, 2> pair;
    cells.read({0, Int3(corner) + corner_of(2 * int(row))}, pair);
    for (std::size_t x = 0; x < 2; ++x) depths[2 * row + x] = float(pair[x].density) - surface_level;
  }
  const auto across = [&](std::size_t first, std::size_t one, double by_one, std::size_t other, double by_other) {
    return glm::mix(glm::mix(depths[first], depths[first + one], by_one),
                    glm::mix(depths[first + other], depths[first + one + other], by_one), by_other);
  };
  const double low = across(0, 1, share.x, 2, share.y);
  const double high = across(4, 1, share.x, 2, share.y);
  return {(low + (high - low) * share.z) / density_per_cell,
          {across(1, 2, share.y, 4, share.z) - across(0, 2, share.y, 4, share.z),
           across(2, 1, share.x, 4, share.z) - across(0, 1, share.x, 4, share.z), high - low}};
}

std::optional<Footing> WalkingMap::floor_below(CellSource& cells, Column column, const Vec3& up, double height,
                                               double drop) const {
  const double lowest = std::max(height - drop, 1.0);
  for (double above = slope_at(cells, up * height).depth; above < 0 && height > lowest;) {
    // Densities overstate distances by less than half.
    const double stride = std::max(probe_stride, -0.6 * above);
    const double below = slope_at(cells, up * (height -= stride)).depth;
    if (below >= 0) {
      const double ground = height + stride * below / (below - above);
      return Footing{{column, int(ground)}, float(ground - int(ground))};
    }
    above = below;
  }
  return std::nullopt;
}

std::optional<Footing> WalkingMap::footing_under(CellSource& cells, const Vec3& feet) const {
  constexpr int furthest = 64;
  if (!(glm::length(feet) < lattice_.ceiling())) return std::nullopt;
  const Column own = grid_.column_at(up_at(feet));
  const double height = (glm::length(feet) - floor_) / cell_size();
  const auto under = [&](Column column, int drop) -> std::optional<Footing> {
    if (hex_ == nullptr) return floor_below(cells, column, grid_.centre(column), height + 0.8, drop + 0.8);
    const std::optional<int> layer = entry_layer(cells, column, int(std::floor(height + 0.4)));
    return layer ? landing(cells, {column, *layer}, drop - 1) : std::nullopt;
  };
  // One who stands at an edge, or against a wall, may have their middle over another column than their feet.
  if (const std::optional<Footing> footing = under(own, 1)) return footing;
  for (const Column next : grid_.neighbours(own)) {
    const bool is_near = glm::distance(grid_.centre(next), up_at(feet)) < 0.85 * grid_.spacing();
    if (const std::optional<Footing> footing = is_near ? under(next, 1) : std::nullopt) return footing;
  }
  return under(own, furthest);
}

std::optional<Footing> WalkingMap::step_among_blocks(CellSource& cells, const HexCell& from, Column next,
                                                     const Gait& gait) const {
  const std::optional<int> layer = entry_layer(cells, next, from.layer);
  if (!layer) return std::nullopt;
  const int headroom = int(std::ceil(gait.height / cell_size()));
  // A walker steps up only onto blocks of an ordinary size.
  if (headroom > 0 && *layer > from.layer &&
      (cell_size() >= 1.5 || HexLattice::material(cells, from.column, from.layer + headroom) != Material::air))
    return std::nullopt;
  for (int above = 1; above < headroom; ++above) {
    if (HexLattice::material(cells, next, *layer + above) != Material::air) return std::nullopt;
  }
  return landing(cells, {next, *layer}, gait.drop);
}

std::optional<Footing> WalkingMap::step(CellSource& cells, const Footing& from, const Vec3& from_up, Column next,
                                        const Vec3& up, const Gait& gait) const {
  if (hex_ != nullptr) return step_among_blocks(cells, from.cell, next, gait);
  const double start = height(from) / cell_size();
  const std::optional<Footing> to = floor_below(cells, next, up, start + steepest_step, steepest_step + gait.drop);
  if (!to) return std::nullopt;
  const double end = height(*to) / cell_size();
  if (const Vec3 inward = slope_at(cells, up * end).inward;
      end > start - steepest_step / 2 && -glm::dot(inward, up) < steepest_path * glm::length(inward))
    return std::nullopt;
  const double level = std::max(start, end);
  const double tall = gait.height / cell_size();
  const bool is_open = slope_at(cells, up * (level + 0.95 * tall)).depth < 0 &&
                       slope_at(cells, (up + from_up) * ((level + 0.5 * tall) / 2)).depth < 0;
  return is_open ? to : std::nullopt;
}

}  // namespace terrella
