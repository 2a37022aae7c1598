#include "mesh/surface/cube_tables.hpp"

#include <bit>

#include "base/bits.hpp"

namespace terrella::cubes {
namespace {

Bits box_of_samples(const Int3& size) {
  Bits bits{};
  for (int z = 1; z <= size.z; ++z) {
    for (int y = 1; y <= size.y; ++y) {
      for (int x = 1; x <= size.x; ++x) {
        const auto offset = std::size_t(Block::offset(x, y, z));
        bits[offset / 64] |= std::uint64_t{1} << offset % 64;
      }
    }
  }
  return bits;
}

void add_case(Tables& made, std::size_t number) {
  const CubeCase& cube = cube_cases()[number];
  made.index_counts[number] = std::uint8_t(cube.index_count);
  made.shuffles[number].fill(0x8080);
  for (std::size_t i = 0; i < cube.index_count; ++i) {
    const auto [from, to] = cube.edges[i];
    const int axis = std::countr_zero(unsigned(from ^ to));
    const Int3 corner(from & 1, from >> 1 & 1, from >> 2);
    made.slots[number][i] = std::uint16_t(3 * Block::offset(corner) + axis);
    // An edge keeps its lane within its own row, but for the x edges of the upper slice, which use the spare lane 3.
    const bool spare = axis == 0 && corner.z == 1;
    const bool far = spare ? corner.y == 1 : corner.y + corner.z > 0;
    const int lane = spare ? 3 : 3 * corner.x + axis;
    made.shuffles[number][(far ? 16 : 0) + i] = std::uint16_t(2 * lane | (2 * lane + 1) << 8);
  }
}

Tables derive_tables() {
  Tables made;
  made.cubes = box_of_samples(Int3(chunk_size));
  for (int axis = 0; axis < 3; ++axis) {
    Int3 size(chunk_size + 1);
    --size[axis];
    made.edges.at(std::size_t(axis)) = box_of_samples(size);
  }
  for (unsigned number = 0; number < 256; ++number) {
    add_case(made, number);
    std::size_t count = 0;
    for_each_bit(number, [&](int bit) { made.set_bits[number][count++] = std::uint16_t(bit); });
  }
  return made;
}

}  // namespace

const Tables& tables() {
  static const Tables made = derive_tables();
  return made;
}

}  // namespace terrella::cubes
