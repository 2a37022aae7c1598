// Each sample is predicted from the three before it, and what is left over is small enough for zstd to do well on.

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>

#include "generate/heightmap/height_grid.hpp"

namespace terrella {
namespace {

struct PackedGridHeader {
  std::uint32_t width;
  std::uint32_t height;
  double base;
  double step;
};
static_assert(sizeof(PackedGridHeader) == 24);

constexpr int rows_per_band = 64;

}  // namespace

std::vector<std::uint8_t> pack_heights(const HeightGrid& grid) {
  const PackedGridHeader header = {std::uint32_t(grid.width), std::uint32_t(grid.height), grid.base, grid.step};
  std::vector<std::uint8_t> packed(sizeof header);
  std::memcpy(packed.data(), &header, sizeof header);
  const std::vector<std::uint16_t> zeros(std::size_t(grid.width));
  std::vector<std::uint8_t> planes;
  for (int first = 0; first < grid.height; first += rows_per_band) {
    const int rows = std::min(rows_per_band, grid.height - first);
    planes.resize(2 * std::size_t(rows) * zeros.size());
    std::uint8_t* low = planes.data();
    std::uint8_t* high = low + planes.size() / 2;
    for (int y = first; y < first + rows; ++y) {
      const std::span<const std::uint16_t> row = grid.row(y);
      const std::uint16_t* above = y == 0 ? zeros.data() : grid.row(y - 1).data();
      for (std::size_t x = 0; x < row.size(); ++x) {
        const auto left_over = std::int16_t(row[x] - above[x] - (x == 0 ? 0 : row[x - 1] - above[x - 1]));
        const int folded = (left_over * 2) ^ (left_over >> 15);
        *low++ = std::uint8_t(folded);
        *high++ = std::uint8_t(folded >> 8);
      }
    }
    const std::size_t start = packed.size();
    packed.resize(start + ZSTD_compressBound(planes.size()));
    const std::size_t size = ZSTD_compress(&packed[start], packed.size() - start, planes.data(), planes.size(), 1);
    if (ZSTD_isError(size) != 0) throw std::bad_alloc();
    packed.resize(start + size);
  }
  packed.shrink_to_fit();
  return packed;
}

std::optional<HeightGrid> unpack_heights(std::span<const std::uint8_t> bytes) {
  PackedGridHeader header{};
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes = bytes.subspan(sizeof header);
  const auto [shorter, longer] = std::minmax(header.width, header.height);
  const bool sensible = shorter >= 1 && longer <= HeightGrid::max_side &&
                        std::int64_t{shorter} * longer <= HeightGrid::max_samples && std::abs(header.base) <= 1e30 &&
                        header.step > 0 && header.step <= 1e30;
  if (!sensible) return std::nullopt;

  HeightGrid grid = {int(header.width), int(header.height), header.base, header.step, {}};
  const std::vector<std::uint16_t> zeros(header.width);
  std::vector<std::uint8_t> planes;
  for (int first = 0; first < grid.height; first += rows_per_band) {
    const int rows = std::min(rows_per_band, grid.height - first);
    planes.resize(2 * std::size_t(rows) * zeros.size());
    const std::size_t size = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0 || ZSTD_decompress(planes.data(), planes.size(), bytes.data(), size) != planes.size())
      return std::nullopt;
    bytes = bytes.subspan(size);
    grid.codes.resize(grid.codes.size() + planes.size() / 2);
    const std::uint8_t* low = planes.data();
    const std::uint8_t* high = low + planes.size() / 2;
    for (int y = first; y < first + rows; ++y) {
      const std::span<std::uint16_t> row = grid.row(y);
      const std::uint16_t* above = y == 0 ? zeros.data() : grid.row(y - 1).data();
      std::uint16_t rise = 0;
      for (std::size_t x = 0; x < row.size(); ++x) {
        const int folded = *low++ | *high++ << 8;
        rise = std::uint16_t(rise + ((folded >> 1) ^ -(folded & 1)));
        row[x] = std::uint16_t(above[x] + rise);
      }
    }
  }
  if (!bytes.empty()) return std::nullopt;
  return grid;
}

}  // namespace terrella
