#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>

namespace terrella {

/// Up to `MaxRows` rows of bytes, with each distinct row kept once. Air, strata and the inside of the ground repeat the
/// same few rows, so this takes a fraction of the space, and any byte is still two loads away. Immutable, and cheap to
/// copy.
template <std::size_t Width, std::size_t MaxRows>
class PackedRows {
 public:
  /// Every byte has this value. That takes no memory.
  explicit PackedRows(std::uint8_t value = 0) { only_.fill(value); }

  /// `row_at(i)` points to each of so many rows.
  template <typename RowAt>
  PackedRows(std::size_t count, RowAt&& row_at) : count_(std::uint16_t(count)) {
    std::array<Index, MaxRows> indices;
    std::array<Row, MaxRows> distinct;
    std::array<std::uint16_t, table_size> table{};  // Open addressing; each holds an index plus one.
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint8_t* row = row_at(i);
      std::memcpy(distinct[distinct_].data(), row, Width);
      std::size_t slot = hash(row);
      while (table[slot] != 0 && std::memcmp(distinct[table[slot] - 1U].data(), row, Width) != 0)
        slot = (slot + 1) % table_size;
      if (table[slot] == 0) table[slot] = ++distinct_;
      indices[i] = Index(table[slot] - 1);
    }
    std::memcpy(only_.data(), row_at(0), Width);
    if (distinct_ == 1) return;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): one allocation holds the counts and the bytes.
    auto bytes = std::make_shared_for_overwrite<std::uint8_t[]>(heap_bytes());
    std::memcpy(bytes.get(), indices.data(), count * sizeof(Index));
    std::memcpy(bytes.get() + count * sizeof(Index), distinct.data(), distinct_ * Width);
    bytes_ = std::move(bytes);
  }

  const std::uint8_t* row(std::size_t number) const {
    if (!bytes_) return only_.data();
    Index index = 0;
    std::memcpy(&index, bytes_.get() + number * sizeof(Index), sizeof index);
    return bytes_.get() + count_ * sizeof(Index) + index * Width;
  }

  std::size_t heap_bytes() const { return distinct_ > 1 ? count_ * sizeof(Index) + distinct_ * Width : 0; }

 private:
  static_assert(Width >= 16 && Width <= 24);
  static constexpr std::size_t table_size = 4 * std::bit_ceil(MaxRows);

  using Index = std::conditional_t<MaxRows <= 256, std::uint8_t, std::uint16_t>;
  using Row = std::array<std::uint8_t, Width>;

  static std::size_t hash(const std::uint8_t* row) {
    const auto word = [row](std::size_t offset) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, row + offset, sizeof bits);
      return bits;
    };
    const std::uint64_t sum =
        word(0) * 0x9e3779b97f4a7c15 + word(8) * 0xbf58476d1ce4e5b9 + word(Width - 8) * 0x94d049bb133111eb;
    return sum >> (64 - std::countr_zero(table_size));
  }

  std::shared_ptr<const std::uint8_t[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): the indices, then the rows.
  Row only_{};                                   ///< If there is just one.
  std::uint16_t count_ = 0;
  std::uint16_t distinct_ = 0;
};

}  // namespace terrella
