#include "world/liquids/flow_chunk.hpp"

#include "voxel/cells_within.hpp"

namespace terrella {
namespace {

// How far under an open cell's centre the ground is, in cells, if it is near and not a wall.
std::optional<double> depth_of_ground(const Cells& cells, int index, const Vec3& up) {
  constexpr int far_density = 40;
  const auto density = [&](int at) { return int{cells.density.data()[at]}; };
  if (density(index) < far_density) return std::nullopt;
  const Int3 local = cell_local(index);
  Vec3 fall;
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= chunk_size) {
    const int before = local[axis] > 0 ? 1 : 0;
    const int after = local[axis] < chunk_size - 1 ? 1 : 0;
    fall[axis] = double(density(index - before * stride) - density(index + after * stride)) / (before + after);
  }
  const double gap = double(surface_level) - density(index);
  const double upward = glm::dot(fall, up);
  // Any further out, and the cells between would join up without it.
  const bool is_near = gap < std::abs(fall.x) + std::abs(fall.y) + std::abs(fall.z);
  return is_near && upward > 0.3 * glm::length(fall) ? std::optional(gap / upward) : std::nullopt;
}

std::int64_t steps_in(double cells) { return std::int64_t(std::floor(cells * height_steps + 0.5)); }

// Sets the heights, and `solid` and `open`. Returns the open cells whose centres are above sea level.
CellMask measure(FlowChunk& chunk, const Lattice& lattice, const Cells& cells) {
  const double per_metre = 1 / lattice.cell_size();
  const Vec3 middle = lattice.bounds(chunk.key()).centre;
  chunk.base = steps_in((glm::length(middle) - lattice.radius()) * per_metre);
  chunk.upward = lattice.has_plumb_rows() ? 0 : cell_index(Int3(glm::lessThan(middle, Vec3(0))) * (chunk_size - 1));
  chunk.solid = chunk.open = {};
  CellMask high;
  for_each_row_in(lattice, chunk.key(), [&](int number, const Row& row) {
    for (int x = 0, index = number * chunk_size; x < chunk_size; ++x, ++index) {
      if (is_solid(cells.density.data()[index])) {
        chunk.solid.add(index);
        continue;
      }
      const Vec3 centre = row.origin + row.axis * (x * lattice.cell_size());
      const double radius = glm::length(centre);
      const Vec3 up = radius > 0 ? centre * (1 / radius) : up_at(centre);
      const double extent = extent_of_cell(lattice, up);
      const double altitude = (radius - lattice.radius()) * per_metre;
      const double depth = std::min(depth_of_ground(cells, index, up).value_or(extent / 2), extent);
      const std::int64_t floor = steps_in(altitude - depth);
      chunk.floors.data()[index] = std::int16_t(floor - chunk.base);
      chunk.spans.data()[index] = std::uint16_t(steps_in(altitude + extent / 2) - floor);
      chunk.open.add(index);
      if (altitude > 0) high.add(index);
    }
  });
  return high;
}

void find_offshore(FlowChunk& chunk, const Terrain& terrain, CellMask cells) {
  const Lattice& lattice = terrain.lattice();
  cells -= chunk.asked;
  if (cells.empty()) return;
  std::vector<Vec3> directions;
  std::vector<std::pair<int, unsigned>> owners;
  for_each_row_in(lattice, chunk.key(), [&](int number, const Row& row) {
    for (unsigned left = cells[number]; left != 0; left &= ~owners.back().second) {
      const int x = std::countr_zero(left);
      directions.push_back(lattice.has_plumb_rows() ? row.axis
                                                    : up_at(row.origin + row.axis * (x * lattice.cell_size())));
      owners.emplace_back(number, lattice.has_plumb_rows() ? left : 1U << x);
    }
  });
  std::vector<float> heights(directions.size());
  terrain.generator().sample_heights(directions, 0, heights);
  for (std::size_t i = 0; i < heights.size(); ++i) {
    if (heights[i] < terrain.generator().traits().shore_height) chunk.offshore.add(owners[i].first, owners[i].second);
  }
  chunk.asked |= cells;
}

// Where liquids flow, the sea itself is only what it was before any edit: what has been dug under it fills by flowing.
CellMask open_to_nature(const FlowChunk& chunk, Terrain& terrain, bool flows) {
  CellMask cells = chunk.open;
  if (const EditRecord* record = terrain.edits().find(chunk.key()); flows && record != nullptr && record->overlay) {
    const Cells now = terrain.chunk(chunk.key()).cells();
    const Overlay& overlay = *terrain.edits().find(chunk.key())->overlay;
    chunk.open.for_each([&](int index) {
      if (float(now.density.data()[index] - overlay.density[std::size_t(index)]) > surface_level) cells.remove(index);
    });
  }
  return cells;
}

void find_inland(FlowChunk& chunk, const Terrain& terrain, const CellMask& cells) {
  const Lattice& lattice = terrain.lattice();
  const std::vector<NaturalLiquid> liquids = natural_liquids_in(terrain.generator(), lattice, chunk.key());
  if (liquids.empty()) return;
  chunk.levels.resize(chunk_cells);
  cells.for_each([&](int index) {
    const NaturalLiquid& liquid = liquids[std::size_t(index)];
    const std::int64_t level = steps_in(liquid.level / lattice.cell_size());
    if (liquid.kind == LiquidKind::none || chunk.head(index, 0) >= level * full_cell) return;
    chunk.levels[std::size_t(index)] = std::int32_t(level - chunk.base);
    chunk.inland.add(index);
    if (liquid.kind == LiquidKind::lava) chunk.molten.add(index);
  });
}

void find_sea(FlowChunk& chunk, const Terrain& terrain, CellMask low, const CellMask& high) {
  low -= chunk.inland;
  CellMask(low).for_each([&](int index) {
    if (chunk.head(index, 0) >= 0) low.remove(index);
  });
  find_offshore(chunk, terrain, low);
  low.for_each([&](int index) {
    if (chunk.offshore.has(index)) {
      chunk.sea.add(index);
    } else if (high.has(index)) {
      // Or the sea would creep for ever along its own shore, through the corners of cells.
      const auto rise = int(-chunk.head(index, 0) / full_cell);
      chunk.floors.data()[index] = std::int16_t(chunk.floors.data()[index] + rise);
      chunk.spans.data()[index] = std::uint16_t(chunk.span(index) - rise);
    }
  });
}

}  // namespace

std::vector<NaturalLiquid> natural_liquids_in(const Generator& generator, const Lattice& lattice, const ChunkKey& key) {
  if (!generator.may_have_liquids(lattice.bounds(key), 0, Generator::LiquidPart::any)) return {};
  std::vector<Vec3> centres;
  for_each_row_in(lattice, key, [&](int, const Row& row) {
    for (int x = 0; x < chunk_size; ++x) centres.push_back(row.origin + row.axis * (x * lattice.cell_size()));
  });
  std::vector<NaturalLiquid> liquids(chunk_cells);
  generator.liquids_at(centres, 0, liquids);
  return liquids;
}

void FlowChunk::survey(Terrain& terrain, bool flows, const CellMask& frozen) {
  const CellMask high = measure(*this, terrain.lattice(), terrain.chunk(key()).cells());
  sea = inland = molten = {};
  if (terrain.generator().has_sea() && !open.empty()) {
    const CellMask natural = open_to_nature(*this, terrain, flows);
    find_inland(*this, terrain, natural);
    find_sea(*this, terrain, natural, high);
    sea |= inland;
  }
  rock = solid;
  rock -= frozen;
  open -= frozen;
  open -= sea;
  recount();
}

void FlowChunk::recount() {
  full = {};
  slots = 0;
  for (int index = 0; index < chunk_cells; ++index) {
    if (const LiquidCell cell = (*this)[index]; cell.fill != 0) put(index, cell.fill, cell.slot);
  }
}

}  // namespace terrella
