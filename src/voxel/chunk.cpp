#include "voxel/chunk.hpp"

#include <algorithm>

#include "base/hash.hpp"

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

Chunk Chunk::with(std::span<const CellWrite> writes) const {
  std::array<std::uint16_t, rows> numbers;
  std::array<RowCells, rows> changed;
  std::size_t count = 0;
  bool stays_binary = binary_;
  for (const auto& [index, before, after] : writes) {
    if (count == 0 || numbers[count - 1] != index / chunk_size) {
      numbers.at(count) = index / chunk_size;
      changed[count++] = row(index);
    }
    changed[count - 1].density[index % chunk_size] = after.density;
    changed[count - 1].material[index % chunk_size] = std::uint8_t(after.material);
    stays_binary = stays_binary && after.density == density_of_block(std::uint8_t(after.material));
  }

  const auto patched = [&](const Plane& plane, auto RowCells::* part) {
    std::optional<Plane> made =
        plane.with_rows(std::span(numbers).first(count), [&](std::size_t i) { return (changed[i].*part).data(); });
    if (made) return std::move(*made);
    std::array<const std::uint8_t*, rows> all;
    for (std::size_t i = 0; i < rows; ++i) all[i] = plane.row(i);
    for (std::size_t i = 0; i < count; ++i) all[numbers[i]] = (changed[i].*part).data();
    return Plane(rows, [&all](std::size_t i) { return all[i]; });
  };
  Chunk made;
  made.material_ = patched(material_, &RowCells::material);
  made.binary_ = stays_binary;
  if (!stays_binary) made.density_ = patched(binary_ ? pack(cells().density) : density_, &RowCells::density);
  return made;
}

std::vector<CellWrite> Chunk::writes_to(const Chunk& wanted) const {
  std::vector<CellWrite> writes;
  for (std::size_t number = 0; number < rows; ++number) {
    const auto is_same = [&](Plane Chunk::* plane) {
      return std::memcmp((this->*plane).row(number), (wanted.*plane).row(number), chunk_size) == 0;
    };
    if (binary_ == wanted.binary_ && is_same(&Chunk::material_) && is_same(&Chunk::density_)) continue;
    const RowCells before = row(int(number * chunk_size));
    const RowCells after = wanted.row(int(number * chunk_size));
    for (std::size_t x = 0; x < chunk_size; ++x) {
      if (before[x] != after[x]) writes.push_back({std::uint16_t(number * chunk_size + x), before[x], after[x]});
    }
  }
  return writes;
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
