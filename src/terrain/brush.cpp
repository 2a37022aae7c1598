#include "terrain/brush.hpp"

#include <algorithm>
#include <cmath>
#include <terrella/core/error.hpp>

#include "core/text.hpp"
#include "terrain/terrain.hpp"

namespace terrella {
namespace {

constexpr std::array<std::string_view, 5> tool_names = {"dig", "build", "paint", "smooth", "flatten"};
constexpr std::array<std::string_view, 3> shape_names = {"sphere", "box", "cylinder"};

// A brush shapes the density this many cells beyond its surface: as far as a normal on that surface reads.
constexpr double density_band = 2.5;

// From a point to a brush's surface, in metres; negative inside.
double distance_to(const Brush& brush, const LocalFrame& frame, const Vec3& point) {
  const Vec3 offset = point - brush.centre;
  const bool outlined = brush.outline && brush.radius > 0;
  if (brush.shape == Shape::sphere && !outlined) return glm::length(offset) - brush.radius;
  const Vec3 local(glm::dot(offset, frame.east), glm::dot(offset, frame.north), glm::dot(offset, frame.up));
  const bool round = brush.shape == Shape::cylinder && !outlined;
  const Vec3 beyond =
      glm::abs(round ? Vec3(std::sqrt(local.x * local.x + local.y * local.y), 0, local.z) : local) - brush.radius;
  const double distance = glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
  return outlined ? std::max(distance, brush.outline(local / brush.radius) * brush.radius) : distance;
}

// To a brush's furthest corner.
double radius_of(const Brush& brush) {
  return brush.radius * std::sqrt(brush.outline || brush.shape == Shape::box ? 3
                                  : brush.shape == Shape::cylinder           ? 2
                                                                             : 1);
}

// Where a cell is in a brush.
struct Depth {
  bool is_reached;
  bool is_inside;
  std::uint8_t outside;  // Its distance from the brush, as a density.

  // Digging may take a density down to the first, and building up to the second.
  int lowest(Voxel voxel) const { return std::min(voxel.density, outside); }
  int highest(Voxel voxel) const { return std::max<int>(voxel.density, 255 - outside); }
};

// Applies one brush to the chunks that it reaches.
class Stamp {
 public:
  Stamp(Terrain& terrain, const Brush& brush)
      : terrain_(terrain),
        kind_(terrain.kind()),
        brush_(brush),
        frame_(LocalFrame::at(brush.centre)),
        middle_(kind_.cell_at(brush.centre)),
        blocks_(kind_.has_blocks()),
        band_(blocks_ ? 0 : density_band * kind_.cell_size()),
        reads_neighbours_(brush.tool == Tool::smooth || brush.tool == Tool::flatten),
        // A block is in or out, and only the middle one is in when its centre is not.
        reach_{brush.centre, std::max(radius_of(brush) + band_ + 1e-3, blocks_ ? 1.4 * kind_.cell_size() : 0)},
        range_(kind_.cells_within(reach_)) {}

  Edit run() {
    Edit edit;
    const auto add = [&](const ChunkKey& key) {
      ChunkWrites writes = stamp(key);
      if (!writes.cells.empty()) edit.chunks.push_back(std::move(writes));
    };
    if (range_) {
      for_each_point(range_->low >> 4, range_->high >> 4, [&](const Int3& index) {
        if (const ChunkKey key = ChunkKey::of(range_->patch, 0, index); kind_.contains(key)) add(key);
      });
    } else {
      std::ranges::for_each(kind_.chunks_within(reach_), add);
    }
    std::ranges::sort(edit.chunks, {}, &ChunkWrites::key);
    return edit;
  }

  // Without `cells`, it reads the terrain's own.
  ChunkWrites stamp(const ChunkKey& key, const Chunk* cells = nullptr) {
    ChunkWrites writes = {key, {}};
    if (range_ && range_->patch != key.patch) return writes;
    const Int3 first = key.index() * chunk_size;
    const Int3 extent = kind_.extent(key);
    const Int3 low = range_ ? glm::max(range_->low, first) - first : Int3(0);
    const Int3 high = range_ ? glm::min(range_->high, first + extent - 1) - first : extent - 1;
    const double cell = kind_.cell_size();
    const bool holds_middle = blocks_ && (!brush_.outline || brush_.radius == 0) && middle_.chunk() == key;
    bool gathered = !reads_neighbours_;
    for_each_point({0, low.y, low.z}, {0, high.y, high.z}, [&](Int3 at) {
      const Row row = kind_.row(key.patch, 0, first.y + at.y, first.z + at.z);
      const auto [from, to] = row.span_within(reach_, cell, first.x, extent.x);
      const auto position = [&](int x) { return row.origin + row.axis * ((first.x + x) * cell); };
      // The arithmetic goes first, where no branch holds it up.
      std::array<Depth, chunk_size> depths;
      for (int x = from; x < to; ++x) {
        const double distance = distance_to(brush_, frame_, position(x));
        depths.data()[x] = {distance <= band_, distance <= 0, blocks_ ? std::uint8_t{0} : encode(std::min(distance, band_))};
      }
      if (holds_middle && first.y + at.y == middle_.at.y && first.z + at.z == middle_.at.z)
        depths.data()[middle_.at.x - first.x] = {true, true, 0};
      for (at.x = from; at.x < to; ++at.x) {
        const Depth depth = depths.data()[at.x];
        if (!depth.is_reached) continue;
        if (!std::exchange(gathered, true)) gather(key);
        if (cells == nullptr) cells = &terrain_.chunk(key);
        const Voxel before = (*cells)[cell_index(at)];
        const Voxel after = reads_neighbours_
                                ? blend(before, depth, position(at.x), Block::offset(first + at - block_->region.first))
                                : reshape(before, depth);
        if (after == before || before.material == Material::bedrock) continue;
        if (writes.cells.empty()) writes.cells.reserve(blocks_ ? 32 : 256);
        writes.cells.push_back({std::uint16_t(cell_index(at)), before, after});
      }
    });
    return writes;
  }

 private:
  void gather(const ChunkKey& key) {
    if (!block_) block_ = std::make_unique<Block>();
    kind_.lay_out(kind_.mesh_region(key), *block_);
    terrain_.gather(*block_);
  }

  // Moves a voxel's density towards a target. If that makes it solid, it is of the brush's material.
  Voxel move_towards(Voxel voxel, int target) const {
    if (blocks_) {
      target = is_solid(std::uint8_t(target)) ? 255 : 0;
    } else if (brush_.strength < 1) {
      const int gap = target - voxel.density;
      const double share = std::abs(gap) * brush_.strength;
      target = voxel.density + (gap > 0 ? 1 : -1) * (int(share) + int{int(share) < share});
    }
    const auto density = std::uint8_t(target);
    const Material solid = voxel.material != Material::air ? voxel.material : brush_.material;
    return {density, is_solid(density) ? solid : Material::air};
  }

  // For the tools that change each cell by itself.
  Voxel reshape(Voxel voxel, Depth depth) const {
    if (brush_.tool != Tool::paint)
      return move_towards(voxel, brush_.tool == Tool::dig ? depth.lowest(voxel) : depth.highest(voxel));
    return depth.is_inside && voxel.material != Material::air ? Voxel{voxel.density, brush_.material} : voxel;
  }

  // For those that read its neighbours, around an offset in the block.
  Voxel blend(Voxel voxel, Depth depth, const Vec3& position, int offset) const {
    const int level = encode(glm::length(brush_.centre) - glm::length(position));
    Voxel after =
        move_towards(voxel, brush_.tool == Tool::flatten ? std::clamp(level, depth.lowest(voxel), depth.highest(voxel))
                            : depth.is_inside            ? average_around(offset)
                                                         : voxel.density);
    if (voxel.material == Material::air && after.material != Material::air) after.material = material_around(offset);
    return after;
  }

  std::uint8_t encode(double depth) const {
    // As encode_density, but with no branch: a depth here is at most a brush's width.
    return std::uint8_t(std::clamp(int(128 + float(depth / kind_.cell_size()) * density_per_cell), 0, 255));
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
  const TerrainKind& kind_;
  const Brush& brush_;
  LocalFrame frame_;
  Cell middle_;
  bool blocks_;
  double band_;
  bool reads_neighbours_;
  Sphere reach_;
  std::optional<CellRange> range_;
  std::unique_ptr<Block> block_;  // Only for tools that read a cell's neighbours.
};

}  // namespace

Sphere reach_of(const Brush& brush, const TerrainKind& kind) {
  return {brush.centre, radius_of(brush) + (kind.has_blocks() ? 2 : density_band) * kind.cell_size()};
}

void validate(const Brush& brush, const Terrain& terrain) {
  require_range("a brush's size", brush.radius, 0, Brush::max_radius * terrain.kind().cell_size());
  require_range("a brush's strength", brush.strength, 0, 1);
  require_range("a brush's distance from the centre", glm::length(brush.centre), 0, 1e9);
  if (!terrain.palette().can_build_with(brush.material))
    throw UsageError("a brush needs a material that one can build with");
  if (brush.tool > Tool::flatten || (brush.shape > Shape::cylinder && !brush.outline))
    throw UsageError("a brush needs a known tool and shape");
}

Edit resolve(Terrain& terrain, const Brush& brush) {
  validate(brush, terrain);
  return Stamp(terrain, brush).run();
}

bool is_portable(const Brush& brush) { return brush.tool <= Tool::paint && !brush.outline; }

ChunkWrites resolve_in(Terrain& terrain, const Brush& brush, const ChunkKey& key, const Chunk& cells) {
  return Stamp(terrain, brush).stamp(key, &cells);
}

std::string_view name_of(Tool tool) { return tool_names.at(std::size_t(tool)); }
std::string_view name_of(Shape shape) { return shape_names.at(std::size_t(shape)); }
Tool parse_tool(std::string_view what, std::string_view name) { return Tool(parse_choice(what, name, tool_names)); }
Shape parse_shape(std::string_view what, std::string_view name) { return Shape(parse_choice(what, name, shape_names)); }

}  // namespace terrella
