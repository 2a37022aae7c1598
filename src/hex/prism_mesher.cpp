#include "hex/prism_mesher.hpp"

#include <bit>

#include "core/hash.hpp"

namespace terrella {
namespace {

// Samples 1 to 16 of a row are the chunk's own.
constexpr std::uint32_t own_layers = 0x1fffe;
// The brightness of a corner with so many solid cells over or beside it.
constexpr std::array<float, 3> occlusion = {1.0F, 0.74F, 0.56F};

template <typename Visit>
void for_each_bit(std::uint32_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

std::uint32_t surface_word(std::uint32_t normal, unsigned corner, float brightness) {
  return normal | corner << Vertex::corner_shift | std::uint32_t(brightness) << Vertex::shade_shift;
}

}  // namespace

PrismMesher::PrismMesher(const HexKind& kind, const ChunkKey& key, const Block& block, ProtoMesh& mesh)
    : kind_(kind), key_(key), block_(block), mesh_(mesh) {
  for_each_row(Block::max_size, [&](int y, int z) {
    Layers layers = 0;
    for (int x = 0; x < Block::max_size; ++x) layers |= Layers(is_solid(block.density[Block::offset(x, y, z)])) << x;
    solid_.data()[y + z * Block::max_size] = layers;
  });
}

PrismMesher::Stack PrismMesher::stack_at(int y, int z) const {
  const Row& row = block_.row(y, z);
  const bool pentagon = kind_.grid().is_pentagon(kind_.column({row.patch, {0, row.y, row.z}}));
  Stack stack = {y, z, {}, {}};
  std::array<const Vec3*, 7> centres{};
  std::size_t count = 0;
  for (const auto& [dy, dz] : GeodesicGrid::offsets) {
    if (pentagon && dy == -1 && dz == 1) continue;
    centres[count] = &block_.row(y + dy, z + dz).axis;
    stack.beside.values[count++] = solid(y + dy, z + dz);
  }
  centres[count] = centres[0];
  for (std::size_t i = 0; i < count; ++i)
    stack.corners.values[i] = GeodesicGrid::corner(row.axis, *centres[i], *centres[i + 1]);
  stack.corners.count = stack.beside.count = int(count);
  return stack;
}

Vertex PrismMesher::vertex(const Stack& stack, int x) const {
  const int offset = Block::offset(x, stack.y, stack.z);
  return {{}, Material(block_.material[offset]), block_.shore[offset], 0};
}

float PrismMesher::tint(const Stack& stack, int x) const {
  const Row& row = block_.row(stack.y, stack.z);
  const std::uint64_t hash =
      mix(std::uint64_t(row.y) << 32 | std::uint32_t(row.z), std::uint32_t(block_.region.first.x + x));
  return 255 - float(hash & 63) * 0.9F;
}

void PrismMesher::add_caps(const Stack& stack, Layers layers, bool top) {
  if (layers == 0) return;
  const int count = stack.corners.size();
  const std::uint32_t normal = pack_normal(glm::vec3(block_.row(stack.y, stack.z).axis) * (top ? 1.0F : -1.0F));
  const unsigned first_corner = count == 6 ? face_corner::hexagon : face_corner::pentagon;
  for_each_bit(layers, [&](int x) {
    const double radius = kind_.layer_radius(block_.region.first.x + x + (top ? 1 : 0));
    const int open_layer = top ? x + 1 : x - 1;
    const float brightness = tint(stack, x);
    Vertex made = vertex(stack, x);
    mesh_.add_polygon(part_, count);
    for (int k = 0; k < count; ++k) {
      // Both faces fan out from corner 0, as the collision triangles do.
      const auto i = std::size_t(top || k == 0 ? k : count - k);
      const std::size_t next = i + 1 == std::size_t(count) ? 0 : i + 1;
      const Layers crowding =
          (stack.beside.values[i] >> open_layer & 1) + (stack.beside.values[next] >> open_layer & 1);
      made.move_to(quantise(mesh_, stack.corners.values[i] * radius));
      made.surface = surface_word(normal, first_corner + unsigned(i), brightness * occlusion[crowding]);
      mesh_.vertices.push_back(made);
    }
  });
}

void PrismMesher::add_walls(const Stack& stack, int side, Layers layers) {
  if (layers == 0) return;
  const std::array ends = {stack.corners[side - 1], stack.corners[side]};
  const std::array flanks = {stack.beside[side - 1], stack.beside[side + 1]};
  const Layers facing = stack.beside[side];
  const std::uint32_t normal = pack_normal(glm::vec3(glm::cross(ends[1] - ends[0], ends[0])));
  for_each_bit(layers, [&](int x) {
    const float brightness = tint(stack, x);
    Vertex made = vertex(stack, x);
    mesh_.add_polygon(part_, 4);
    for (unsigned corner = 0; corner < 4; ++corner) {
      const std::size_t end = corner == 1 || corner == 2 ? 1 : 0;
      const bool upper = corner >= 2;
      const Layers crowding = (flanks[end] >> x & 1) + (facing >> (upper ? x + 1 : x - 1) & 1);
      made.move_to(quantise(mesh_, ends[end] * kind_.layer_radius(block_.region.first.x + x + (upper ? 1 : 0))));
      made.surface = surface_word(normal, face_corner::wall + corner, brightness * occlusion[crowding]);
      mesh_.vertices.push_back(made);
    }
  });
}

void PrismMesher::add_body() {
  const Int3 extent = kind_.extent(key_);
  for (int z = 2; z < 2 + extent.z; ++z) {
    for (int y = 1; y < 1 + extent.y; ++y) {
      const Layers here = solid(y, z);
      Layers enclosed = here >> 1 & here << 1;
      for (const auto& [dy, dz] : GeodesicGrid::offsets) enclosed &= solid(y + dy, z + dz);
      const Layers exposed = here & own_layers & ~enclosed;
      if (exposed == 0) continue;
      const Stack stack = stack_at(y, z);
      add_caps(stack, exposed & ~(here >> 1), true);
      add_caps(stack, exposed & ~(here << 1), false);
      for (int side = 0; side < stack.corners.size(); ++side) add_walls(stack, side, exposed & ~stack.beside[side]);
    }
  }
}

void PrismMesher::add_seam(int axis, const Block& parent) {
  if (kind_.extent(key_)[axis] == 1) return;
  part_ = 1 + axis;
  const bool high = (key_.index()[axis] & 1) != 0;
  const int plane = high ? 1 + chunk_size : 1;

  // The layers at which a row is deep inside the coarse ground, whose density there is well past the surface level.
  const auto buried = [&](int y, int z) {
    Layers layers = 0;
    for (int x = 1; x <= chunk_size; ++x) {
      int least = 255;
      for (int corner = 0; corner < 8; ++corner) {
        const Int3 at((x + 1) / 2 + (corner & 1), (y + 1 + (corner >> 1 & 1)) / 2, (z + 1 + (corner >> 2)) / 2);
        least = std::min<int>(least, parent.density[Block::offset(at)]);
      }
      layers |= Layers(float(least) > surface_level + density_per_cell / 2) << x;
    }
    return layers;
  };

  if (axis == 0) {
    const Int3 extent = kind_.extent(key_);
    const Layers last = 1U << (high ? chunk_size : 1);
    for (int z = 2; z < 2 + extent.z; ++z) {
      for (int y = 1; y < 1 + extent.y; ++y) {
        const Layers hidden = solid(y, z) & last & (high ? solid(y, z) >> 1 : solid(y, z) << 1);
        if (hidden != 0 && (hidden & buried(y, z)) == 0) add_caps(stack_at(y, z), hidden, high);
      }
    }
    return;
  }

  for (int i = 1; i <= 1 + chunk_size; ++i) {
    const int y = axis == 1 ? plane : i;
    const int z = axis == 1 ? i : plane;
    const Layers cells = solid(y, z) & own_layers;
    if (cells == 0) continue;
    // A cell that is buried on the coarse side may still face a cave on this one.
    Layers enclosed = buried(y, z) & solid(y, z) >> 1 & solid(y, z) << 1;
    for (const auto& [dy, dz] : GeodesicGrid::offsets) enclosed &= solid(y + dy, z + dz);
    const Layers shown = cells & ~enclosed;
    if (shown == 0) continue;
    const Row& row = block_.row(y, z);
    Stack stack = {y, z, kind_.grid().outline(kind_.column({row.patch, {0, row.y, row.z}})), {}};
    stack.beside.count = stack.corners.count;
    add_caps(stack, shown & ~(cells >> 1), true);
    add_caps(stack, shown & ~(cells << 1), false);
    for (int side = 0; side < stack.corners.size(); ++side) add_walls(stack, side, shown);
  }
}

}  // namespace terrella
