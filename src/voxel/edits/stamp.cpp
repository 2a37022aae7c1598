// What a brush does to the cells that it reaches.

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/bits.hpp"
#include "voxel/edits/brush.hpp"
#include "voxel/terrain/terrain.hpp"

namespace terrella {
namespace {

// A brush shapes the density this many cells beyond its surface: as far as a normal on that surface reads.
constexpr double density_band = 2.5;

constexpr float far_away = 1000;

// The cells of one row of a chunk, a byte apiece, so that a tool can work on them all at once.
using RowBytes [[gnu::vector_size(chunk_size)]] = std::uint8_t;

struct RowCells {
  RowBytes density;
  RowBytes material;
};

using RowDistances = std::array<float, chunk_size>;

// Where the cells of a row are in a brush.
struct RowDepths {
  RowBytes is_reached{};
  RowBytes is_inside{};
  RowBytes outside{};  // The distance from the brush, as a density.

  // `band` is how far outside it the brush reaches. With none, a cell is wholly in or out.
  static RowDepths of(const RowDistances& cells_away, float band) {
    std::array<std::array<std::uint8_t, chunk_size>, 3> made;
    for (std::size_t x = 0; x < chunk_size; ++x) {
      made[0][x] = cells_away[x] <= band ? 1 : 0;
      made[1][x] = cells_away[x] <= 0 ? 1 : 0;
      made[2][x] = band == 0 ? 0 : encode_density(cells_away[x] < band ? cells_away[x] : band);
    }
    return std::bit_cast<RowDepths>(made);
  }

  bool any() const { return std::bit_cast<std::array<std::uint64_t, 2>>(is_reached) != std::array<std::uint64_t, 2>{}; }
};

RowBytes all(std::uint8_t value) { return RowBytes{} + value; }
RowBytes least(RowBytes a, RowBytes b) { return a < b ? a : b; }
RowBytes most(RowBytes a, RowBytes b) { return a > b ? a : b; }

// Calls `visit(x)` for each lane that is all ones.
template <typename Mask, typename Visit>
void for_each_lane(Mask mask, Visit&& visit) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(mask);
  for_each_bit(top_bits(halves[0]) | top_bits(halves[1]) << 8, visit);
}

// Applies one brush to the chunks that it reaches.
class Stamp {
 public:
  Stamp(Terrain& terrain, const Brush& brush)
      : terrain_(terrain),
        lattice_(terrain.lattice()),
        brush_(brush),
        shape_(brush),
        middle_(lattice_.cell_at(brush.centre)),
        whole_cells_(!lattice_.has_partial_cells()),
        cells_per_metre_(1 / lattice_.cell_size()),
        reads_neighbours_(brush.tool == Tool::smooth || brush.tool == Tool::flatten),
        // Whole cells count by their centres, but the one that holds the brush's centre always counts.
        reach_{brush.centre, whole_cells_ ? std::max(shape_.bounding_radius() + 1e-3, 1.4 * lattice_.cell_size())
                                          : shape_.bounding_radius() + density_band * lattice_.cell_size() + 1e-3},
        range_(lattice_.cells_within(reach_)) {}

  Edit run() {
    Edit edit;
    const auto add = [&](const ChunkKey& key) {
      ChunkWrites writes = stamp(key);
      if (!writes.cells.empty()) edit.chunks.push_back(std::move(writes));
    };
    if (range_) {
      for_each_point(range_->low >> 4, range_->high >> 4, [&](const Int3& index) {
        if (const ChunkKey key = ChunkKey::of(range_->patch, 0, index); lattice_.contains(key)) add(key);
      });
    } else {
      std::ranges::for_each(lattice_.chunks_within(reach_), add);
    }
    std::ranges::sort(edit.chunks, {}, &ChunkWrites::key);
    return edit;
  }

  // Without `cells`, it reads the terrain's own.
  ChunkWrites stamp(const ChunkKey& key, const Chunk* cells = nullptr) {
    ChunkWrites writes = {key, {}};
    if (range_ && range_->patch != key.patch) return writes;
    const Int3 first = key.index() * chunk_size;
    const Int3 extent = lattice_.extent(key);
    const Int3 low = range_ ? glm::max(range_->low, first) - first : Int3(0);
    const Int3 high = range_ ? glm::min(range_->high, first + extent - 1) - first : extent - 1;
    bool gathered = !reads_neighbours_;
    for_each_point({0, low.y, low.z}, {0, high.y, high.z}, [&](const Int3& at) {
      const Row row = lattice_.row(key.patch, 0, first.y + at.y, first.z + at.z);
      const RowDepths depths = depths_along(row, {key.patch, first + at});
      if (!depths.any()) return;
      if (!std::exchange(gathered, true)) gather(key);
      if (cells == nullptr) cells = &terrain_.chunk(key);
      const auto before = std::bit_cast<RowCells>(cells->row(cell_index(at)));
      const RowCells after = reshape(before, depths, row, first + at);
      const auto differs = (after.density != before.density) | (after.material != before.material);
      for_each_lane(differs & (depths.is_reached != 0) & (before.material != std::uint8_t(Material::bedrock)),
                    [&](int x) {
                      if (writes.cells.empty()) writes.cells.reserve(whole_cells_ ? 32 : 256);
                      CellWrite& write = writes.cells.emplace_back();
                      write.index = std::uint16_t(cell_index(at) + x);
                      write.before = {before.density[x], Material(before.material[x])};
                      write.after = {after.density[x], Material(after.material[x])};
                    });
    });
    return writes;
  }

 private:
  void gather(const ChunkKey& key) {
    if (!block_) block_ = std::make_unique<Block>();
    lattice_.lay_out(lattice_.mesh_region(key), *block_);
    terrain_.gather(*block_);
  }

  Vec3 position(const Row& row, int x) const { return row.origin + row.axis * (x * lattice_.cell_size()); }

  // These two give the distance of each cell of a row from the brush, in cells, and false if all are out of reach.
  bool measure_sphere(const Row& row, int first, RowDistances& cells_away) const {
    const Vec3 to_centre = (brush_.centre - position(row, first)) * cells_per_metre_;
    const double along = glm::dot(to_centre, row.axis);
    const double aside_squared = std::max(glm::dot(to_centre, to_centre) - along * along, 0.0);
    const double reach = reach_.radius * cells_per_metre_;
    if (aside_squared > reach * reach) return false;
    for (int x = 0; x < chunk_size; ++x) {
      const float beyond = float(x) - float(along);
      cells_away.data()[x] =
          std::sqrt(beyond * beyond + float(aside_squared)) - float(brush_.radius * cells_per_metre_);
    }
    return true;
  }

  bool measure_any(const Row& row, int first, RowDistances& cells_away) const {
    const auto [from, to] = row.span_within(reach_, lattice_.cell_size(), first, chunk_size);
    cells_away.fill(far_away);
    for (int x = from; x < to; ++x)
      cells_away.data()[x] = float(shape_.distance(shape_.to_own(position(row, first + x))) * cells_per_metre_);
    return from < to;
  }

  RowDepths depths_along(const Row& row, const Cell& first) const {
    RowDistances cells_away;
    const bool is_sphere = shape_.is_plain_sphere();
    if (!(is_sphere ? measure_sphere(row, first.at.x, cells_away) : measure_any(row, first.at.x, cells_away)))
      return {};
    const int middle = middle_.at.x - first.at.x;
    if (whole_cells_ && !shape_.is_outlined() && middle >= 0 && middle < chunk_size &&
        Cell{first.patch, first.at + Int3(middle, 0, 0)} == middle_)
      cells_away.data()[middle] = -1;
    return RowDepths::of(cells_away, whole_cells_ ? 0 : float(density_band));
  }

  RowCells reshape(const RowCells& before, const RowDepths& depths, const Row& row, const Int3& first) const {
    const auto was_air = before.material == std::uint8_t(Material::air);
    const RowBytes own_material = all(std::uint8_t(brush_.material));
    if (brush_.tool == Tool::paint)
      return {before.density, ((depths.is_inside != 0) & ~was_air) ? own_material : before.material};

    // Digging may take the density down to `lowest`, and building up to `highest`.
    const RowBytes lowest = least(before.density, depths.outside);
    const RowBytes highest = most(before.density, ~depths.outside);
    RowBytes target = brush_.tool == Tool::dig ? lowest : brush_.tool == Tool::build ? highest : before.density;
    const int offset = block_ ? Block::offset(first - block_->region.first) : 0;
    if (brush_.tool == Tool::smooth) {
      for_each_lane(depths.is_inside != 0, [&](int x) { target[x] = std::uint8_t(average_around(offset + x)); });
    } else if (brush_.tool == Tool::flatten) {
      for_each_lane(depths.is_reached != 0, [&](int x) {
        target[x] = encode_density(
            float((glm::length(brush_.centre) - glm::length(position(row, first.x + x))) * cells_per_metre_));
      });
      target = least(most(target, lowest), highest);
    }

    RowCells after = {move_towards(before.density, target), was_air ? own_material : before.material};
    const auto is_ground = after.density > 127;
    after.material = is_ground ? after.material : all(std::uint8_t(Material::air));
    if (reads_neighbours_) {
      for_each_lane(is_ground & was_air & (depths.is_reached != 0),
                    [&](int x) { after.material[x] = std::uint8_t(material_around(offset + x)); });
    }
    return after;
  }

  RowBytes move_towards(RowBytes density, RowBytes target) const {
    if (whole_cells_) return RowBytes(target > 127);
    if (brush_.strength == 1) return target;
    RowBytes step = most(density, target) - least(density, target);
    for_each_lane(step != 0, [&](int x) {
      const double share = step[x] * brush_.strength;
      step[x] = std::uint8_t(int(share) + int{int(share) < share});
    });
    return target > density ? density + step : density - step;
  }

  static int neighbour(int offset, int i) { return offset + Block::offset(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1); }

  int average_around(int offset) const {
    int sum = 0;
    for (int i = 0; i < 27; ++i) sum += block_->density[neighbour(offset, i)];
    return (sum + 13) / 27;
  }

  Material material_around(int offset) const {
    for (int i = 0; i < 27; ++i) {
      const auto material = Material(block_->material[neighbour(offset, (i + 12) % 27)]);
      if (material > Material::bedrock && !terrain_.palette()[material].plant) return material;
    }
    return brush_.material;
  }

  Terrain& terrain_;
  const Lattice& lattice_;
  const Brush& brush_;
  BrushShape shape_;
  Cell middle_;
  bool whole_cells_;
  double cells_per_metre_;
  bool reads_neighbours_;
  Sphere reach_;
  std::optional<CellRange> range_;
  std::unique_ptr<Block> block_;  // Only for tools that read a cell's neighbours.
};

}  // namespace

Sphere reach_of(const Brush& brush, const Lattice& lattice) {
  return {brush.centre,
          BrushShape(brush).bounding_radius() + (lattice.has_partial_cells() ? density_band : 2) * lattice.cell_size()};
}

Edit resolve(Terrain& terrain, const Brush& brush) {
  validate(brush, terrain);
  return is_for_liquids(brush.tool) ? Edit() : Stamp(terrain, brush).run();
}

ChunkWrites resolve_in(Terrain& terrain, const Brush& brush, const ChunkKey& key, const Chunk& cells) {
  return Stamp(terrain, brush).stamp(key, &cells);
}

}  // namespace terrella
