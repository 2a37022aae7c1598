#include "terrain/chunk.hpp"

#include <algorithm>
#include <cassert>

#include "core/hash.hpp"

namespace terrella {
namespace {

std::uint8_t density_of_block(std::uint8_t material) { return material != 0 ? 255 : 0; }

}  // namespace

Chunk::Plane Chunk::pack(const Cells::Bytes& bytes) {
  return {rows, [&bytes](std::size_t row) { return &bytes[row * chunk_size]; }};
}

Chunk::Chunk(const Cells& cells) : material_(pack(cells.material)) {
  std::uint8_t differences = 0;
  for (std::size_t i = 0; i < chunk_cells; ++i)
    differences |= std::uint8_t(cells.density[i] ^ density_of_block(cells.material[i]));
  binary_ = differences == 0;
  if (!binary_) density_ = pack(cells.density);
}

void Chunk::copy_run(int first, std::span<std::uint8_t> density, std::span<std::uint8_t> material) const {
  const auto [row, x] = std::div(first, chunk_size);
  assert(std::size_t(x) + material.size() <= chunk_size);
  std::copy_n(material_.row(std::size_t(row)) + x, material.size(), material.begin());
  if (binary_) {
    std::ranges::transform(material, density.begin(), density_of_block);
  } else {
    std::copy_n(density_.row(std::size_t(row)) + x, density.size(), density.begin());
  }
}

Cells Chunk::cells() const {
  const auto unpack = [](const Plane& plane, Cells::Bytes& into) {
    plane.unpack(rows, [&into](std::size_t row) { return &into[row * chunk_size]; });
  };
  Cells made;
  unpack(material_, made.material);
  if (binary_) {
    std::ranges::transform(made.material, made.density.begin(), density_of_block);
  } else {
    unpack(density_, made.density);
  }
  return made;
}

std::uint64_t Chunk::hash() const {
  const Cells all = cells();
  return hash_bytes(hash_bytes(0, all.density), all.material);
}

}  // namespace terrella
