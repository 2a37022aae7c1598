#include "store/codec.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/bits.hpp"
#include "base/hash.hpp"
#include "store/compression.hpp"

namespace terrella {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t mask_bytes = chunk_cells / 8;
constexpr std::size_t key_bytes = 13;
constexpr std::size_t largest_overlay = mask_bytes + std::size_t{3} * chunk_cells;

// A zstd frame that decompressors pass over, so that releases which know nothing of it can still read the stroke.
struct SkipFrame {
  std::uint32_t magic = ZSTD_MAGIC_SKIPPABLE_START;
  std::uint32_t size = sizeof(std::int64_t);
  std::int64_t skips_to = 0;
};

using Indices = std::vector<std::uint16_t>;

// A mask of the cells, and then a plane for each of their bytes: like bytes side by side compress best.
template <typename ByteOf>
void write_cells(const Indices& indices, std::size_t planes, Bytes& into, ByteOf&& byte_of) {
  const std::size_t start = into.size();
  into.resize(start + mask_bytes + planes * indices.size());
  for (const std::uint16_t index : indices) into[start + index / 8] |= std::uint8_t(1 << index % 8);
  std::uint8_t* next = into.data() + start + mask_bytes;
  for (std::size_t plane = 0; plane < planes; ++plane) {
    for (std::size_t i = 0; i < indices.size(); ++i) *next++ = byte_of(i, plane);
  }
}

// Calls `visit(index, bytes)` for each cell, and moves `from` past them. False if the bytes run out.
template <std::size_t Planes, typename Visit>
bool read_cells(std::span<const std::uint8_t>& from, Visit&& visit) {
  if (from.size() < mask_bytes) return false;
  Indices indices;
  for (std::size_t byte = 0; byte < mask_bytes; ++byte) {
    for_each_bit(from[byte], [&](unsigned bit) { indices.push_back(std::uint16_t(8 * byte + bit)); });
  }
  if (from.size() < mask_bytes + Planes * indices.size()) return false;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    std::array<std::uint8_t, Planes> bytes{};
    for (std::size_t plane = 0; plane < Planes; ++plane) bytes[plane] = from[mask_bytes + plane * indices.size() + i];
    visit(indices[i], bytes);
  }
  from = from.subspan(mask_bytes + Planes * indices.size());
  return true;
}

}  // namespace

Bytes encode(const Overlay& overlay) {
  Indices indices;
  static constexpr Overlay none;
  for (std::size_t row = 0; row < chunk_cells; row += chunk_size) {
    if (std::memcmp(&overlay.density[row], none.density.data(), chunk_size * sizeof(std::int16_t)) == 0 &&
        std::memcmp(&overlay.material[row], none.material.data(), chunk_size) == 0)
      continue;
    for (std::size_t i = row; i < row + chunk_size; ++i) {
      if (overlay.density[i] != 0 || overlay.material[i] != 0) indices.push_back(std::uint16_t(i));
    }
  }
  if (indices.empty()) return {};
  Bytes raw;
  write_cells(indices, 3, raw, [&](std::size_t i, std::size_t plane) {
    return plane == 2 ? overlay.material[indices[i]] : std::uint8_t(overlay.density[indices[i]] >> (8 * plane));
  });
  return compress(raw);
}

std::optional<Overlay> decode_overlay(std::span<const std::uint8_t> bytes) {
  Overlay overlay;
  if (bytes.empty()) return overlay;
  const std::optional<Bytes> raw = decompress(bytes, largest_overlay);
  if (!raw) return std::nullopt;
  std::span<const std::uint8_t> rest = *raw;
  const bool whole = read_cells<3>(rest, [&overlay](std::size_t index, const auto& cell) {
    overlay.density[index] = std::int16_t(cell[0] | cell[1] << 8);
    overlay.material[index] = cell[2];
  });
  if (!whole || !rest.empty()) return std::nullopt;
  return overlay;
}

ChunkRow encode(const EditRecord& record) {
  return {record.key, record.children, record.overlay ? encode(*record.overlay) : Bytes()};
}

std::optional<EditRecord> decode_chunk(const ChunkRow& row) {
  if (row.data.empty()) return EditRecord{row.key, nullptr, row.children};
  const std::optional<Overlay> overlay = decode_overlay(row.data);
  if (!overlay) return std::nullopt;
  return EditRecord{row.key, std::make_shared<Overlay>(*overlay), row.children};
}

Bytes encode(const Edit& edit) {
  Bytes raw;
  for (const ChunkWrites& chunk : edit.chunks) {
    const std::array index = {chunk.key.x, chunk.key.y, chunk.key.z};
    raw.push_back(chunk.key.patch);
    raw.resize(raw.size() + sizeof index);
    std::memcpy(&raw[raw.size() - sizeof index], index.data(), sizeof index);
    Indices indices(chunk.cells.size());
    std::ranges::transform(chunk.cells, indices.begin(), &CellWrite::index);
    write_cells(indices, 4, raw, [&chunk](std::size_t i, std::size_t plane) {
      const Voxel voxel = plane < 2 ? chunk.cells[i].before : chunk.cells[i].after;
      return plane % 2 == 0 ? voxel.density : std::uint8_t(voxel.material);
    });
  }
  return compress(raw);
}

std::optional<Edit> decode_edit(std::span<const std::uint8_t> bytes, std::size_t limit) {
  const std::optional<Bytes> raw = decompress(bytes, limit);
  if (!raw) return std::nullopt;
  Edit edit;
  for (std::span<const std::uint8_t> rest = *raw; !rest.empty();) {
    if (rest.size() < key_bytes) return std::nullopt;
    std::array<std::int32_t, 3> index{};
    std::memcpy(index.data(), &rest[1], sizeof index);
    ChunkWrites& chunk = edit.chunks.emplace_back(ChunkWrites{{rest[0], 0, index[0], index[1], index[2]}, {}});
    rest = rest.subspan(key_bytes);
    const bool whole = read_cells<4>(rest, [&chunk](std::uint16_t cell, const auto& v) {
      chunk.cells.push_back({cell, {v[0], Material(v[1])}, {v[2], Material(v[3])}});
    });
    if (!whole) return std::nullopt;
  }
  return edit;
}

Bytes encode(const Stroke& stroke) {
  Bytes bytes = encode(stroke.edit);
  if (!stroke.skips_to) return bytes;
  const auto frame =
      std::bit_cast<std::array<std::uint8_t, sizeof(SkipFrame)>>(SkipFrame{.skips_to = *stroke.skips_to});
  std::ranges::copy(frame, std::back_inserter(bytes));
  return bytes;
}

std::optional<Stroke> decode_stroke(std::span<const std::uint8_t> bytes) {
  std::optional<Edit> edit = decode_edit(bytes);
  if (!edit) return std::nullopt;
  Stroke stroke = {.edit = std::move(*edit)};
  const std::span rest =
      bytes.subspan(std::min(ZSTD_findFrameCompressedSize(bytes.data(), bytes.size()), bytes.size()));
  if (rest.size() == sizeof(SkipFrame))
    std::memcpy(&stroke.skips_to.emplace(), &rest[offsetof(SkipFrame, skips_to)], sizeof(std::int64_t));
  return stroke;
}

std::uint64_t hash_piece(const std::string& layer, const ChunkKey& key, std::span<const std::uint8_t> piece) {
  std::uint64_t seed = 0;
  for (const char letter : layer) seed = mix(seed, std::uint8_t(letter));
  for (const std::int64_t number : {int{key.patch}, key.x, key.y, key.z}) seed = mix(seed, std::uint64_t(number));
  return piece.empty() ? 0 : hash_bytes(seed, piece);
}

}  // namespace terrella
