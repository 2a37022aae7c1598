#include "kinds/hex/prism_faces.hpp"

#include <cstring>

#include "base/bits.hpp"

namespace terrella {
namespace {

// Samples 1 to 16 of a row are the chunk's own.
constexpr Layers own_layers = 0x1fffe;

std::uint16_t own_part(Layers layers) { return std::uint16_t(layers >> 1); }

Layers solid_layers(const std::uint8_t* row) {
  Layers layers = 0;
  for (int first = 0; first < Block::max_size; first += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, row + first, sizeof bytes);
    layers |= top_bits(bytes) << first;
  }
  return layers & ((1U << Block::max_size) - 1);
}

// The layers at which a row is deep inside the coarse ground, whose density there is well past the surface level.
Layers buried_layers(const Block& parent, int y, int z, int first, int last) {
  const std::array rows = {&parent.density[Block::offset(0, (y + 1) / 2, (z + 1) / 2)],
                           &parent.density[Block::offset(0, (y + 2) / 2, (z + 1) / 2)],
                           &parent.density[Block::offset(0, (y + 1) / 2, (z + 2) / 2)],
                           &parent.density[Block::offset(0, (y + 2) / 2, (z + 2) / 2)]};
  const auto least = [&rows](int x) {
    return std::min(std::min(rows[0][x], rows[1][x]), std::min(rows[2][x], rows[3][x]));
  };
  constexpr auto deep = std::uint8_t(surface_level + density_per_cell / 2);
  Layers layers = 0;
  // Coarse samples x and x + 1 lie around layers 2x - 1 and 2x.
  for (int x = (first + 1) / 2; x <= (last + 1) / 2; ++x)
    layers |= (std::min(least(x), least(x + 1)) > deep ? 3U : 0U) << (2 * x - 1);
  return layers;
}

}  // namespace

PrismFaces::PrismFaces(const HexLattice& lattice, const ChunkKey& key, const Block& block)
    : lattice_(lattice), key_(key), block_(block), is_inland_(lattice.is_inland(key)) {
  for_each_row(Block::max_size, [&](int y, int z) {
    solid_.data()[y + z * Block::max_size] = solid_layers(&block.density[Block::offset(0, y, z)]);
  });
}

Layers PrismFaces::enclosed(int y, int z) const {
  Layers layers = solid(y, z) >> 1 & solid(y, z) << 1;
  for (const auto& [dy, dz] : GeodesicGrid::offsets) layers &= solid(y + dy, z + dz);
  return layers;
}

bool PrismFaces::is_pentagon(int y, int z) const {
  const Row& row = block_.row(y, z);
  return !is_inland_ && lattice_.grid().is_pentagon(lattice_.column({row.patch, {0, row.y, row.z}}));
}

inline Stack& PrismFaces::add_own(int y, int z, std::vector<Stack>& stacks) const {
  Stack& stack = stacks.emplace_back();
  stack.y = y;
  stack.z = z;
  stack.is_pentagon = is_pentagon(y, z);
  std::size_t sides = 0;
  for (const auto& [dy, dz] : GeodesicGrid::offsets) stack.beside[++sides] = solid(y + dy, z + dz);
  stack.beside.front() = stack.beside[sides];
  stack.beside.back() = stack.beside[1];
  if (stack.is_pentagon) std::shift_left(stack.beside.begin() + 3, stack.beside.end(), 1);
  return stack;
}

std::vector<Stack> PrismFaces::body() const {
  std::vector<Stack> stacks;
  const Int3 extent = lattice_.extent(key_);
  for (int z = 2; z < 2 + extent.z; ++z) {
    std::array<std::uint16_t, chunk_size> exposed;
    for (int y = 1; y <= chunk_size; ++y) exposed.data()[y - 1] = own_part(solid(y, z) & ~enclosed(y, z));
    for (int y = 1; y < 1 + extent.y; ++y) {
      if (exposed.data()[y - 1] == 0) continue;
      const Layers here = solid(y, z);
      if (stacks.empty()) stacks.reserve(chunk_cells / chunk_size);
      Stack& stack = add_own(y, z, stacks);
      for (std::size_t side = 0; side < 6; ++side) stack.faces[side] = own_part(here & ~stack.beside[side + 1]);
      if (stack.is_pentagon) stack.faces[5] = 0;
      stack.faces[Stack::top] = own_part(here & ~(here >> 1));
      stack.faces[Stack::bottom] = own_part(here & ~(here << 1));
    }
  }
  return stacks;
}

std::vector<Stack> PrismFaces::seam(int axis, const Block& parent) const {
  std::vector<Stack> stacks;
  const Int3 extent = lattice_.extent(key_);
  if (extent[axis] == 1) return stacks;
  const bool high = (key_.index()[axis] & 1) != 0;
  stacks.reserve(axis == 0 ? chunk_cells / chunk_size : chunk_size + 1);

  if (axis == 0) {
    const int x = high ? chunk_size : 1;
    for (int z = 2; z < 2 + extent.z; ++z) {
      for (int y = 1; y < 1 + extent.y; ++y) {
        const Layers hidden = solid(y, z) & 1U << x & (high ? solid(y, z) >> 1 : solid(y, z) << 1);
        if (hidden == 0 || (hidden & buried_layers(parent, y, z, x, x)) != 0) continue;
        add_own(y, z, stacks).faces[high ? Stack::top : Stack::bottom] = own_part(hidden);
      }
    }
    return stacks;
  }

  const int plane = high ? 1 + chunk_size : 1;
  for (int i = 1; i <= 1 + chunk_size; ++i) {
    const int y = axis == 1 ? plane : i;
    const int z = axis == 1 ? i : plane;
    const Layers cells = solid(y, z) & own_layers;
    // A cell that is buried on the coarse side may still face a cave on this one.
    const Layers shown = cells == 0 ? 0 : cells & ~(buried_layers(parent, y, z, 1, chunk_size) & enclosed(y, z));
    if (shown == 0) continue;
    Stack& stack = stacks.emplace_back(Stack{.y = y, .z = z, .is_pentagon = is_pentagon(y, z), .is_own = is_inland_});
    std::fill_n(stack.faces.begin(), stack.is_pentagon ? 5 : 6, own_part(shown));
    stack.faces[Stack::top] = own_part(shown & ~(cells >> 1));
    stack.faces[Stack::bottom] = own_part(shown & ~(cells << 1));
    if (!is_inland_ || stacks.size() < 2 || stack.y + stack.z != stacks.end()[-2].y + stacks.end()[-2].z + 1) continue;
    // No face is needed between two cells of the wall.
    const std::size_t onward = axis == 1 ? 1 : 0;
    std::uint16_t& from_last = stacks.end()[-2].faces[onward];
    const int inner = from_last & own_part(shown);
    from_last &= ~inner;
    stack.faces[onward + 3] &= ~inner;
  }
  return stacks;
}

}  // namespace terrella
