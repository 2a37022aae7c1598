#include "terrain/chunk.hpp"

#include <algorithm>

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

Chunk::RowCells Chunk::row(int index) const {
  RowCells made;
  std::memcpy(made.material.data(), material_.row(std::size_t(index) / chunk_size), chunk_size);
  std::memcpy(made.density.data(), density_.row(std::size_t(index) / chunk_size), chunk_size);
  if (binary_) std::ranges::transform(made.material, made.density.begin(), density_of_block);
  return made;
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
