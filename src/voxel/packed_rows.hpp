#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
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

  /// `row_at(i)` points to each of so many rows, and is called once for each, in order.
  template <typename RowAt>
  PackedRows(std::size_t count, RowAt&& row_at) : count_(std::uint16_t(count)) {
    std::array<Index, MaxRows> indices;
    std::array<Words, MaxRows + 1> distinct;
    // The last row with each hash. A collision only costs a duplicate, and nothing here branches on the bytes.
    std::array<Index, table_size> table{};
    std::memcpy(only_.data(), row_at(0), Width);
    distinct[0] = words_of(only_.data());
    std::size_t found = 1;
    indices[0] = 0;
    for (std::size_t i = 1; i < count; ++i) {
      const Words row = words_of(row_at(i));
      Index& known = table[hash(row)];
      std::uint64_t differences = 0;
      for (std::size_t k = 0; k < row.size(); ++k) differences |= row[k] ^ distinct[known][k];
      distinct[found] = row;
      const std::size_t is_new = differences != 0 ? 1 : 0;
      indices[i] = known = Index(known + (found - known) * is_new);
      found += is_new;
    }
    distinct_ = std::uint16_t(found);
    if (distinct_ == 1) return;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): one allocation holds the counts and the bytes.
    auto bytes = std::make_shared_for_overwrite<std::uint8_t[]>(heap_bytes());
    std::memcpy(bytes.get(), indices.data(), count * sizeof(Index));
    for (std::size_t i = 0; i < found; ++i)
      std::memcpy(bytes.get() + count * sizeof(Index) + i * Width, &distinct[i], Width);
    bytes_ = std::move(bytes);
  }

  /// A copy with some rows changed, made without looking at the rest: `row_at(i)` points to row `numbers[i]`. Rows that
  /// it replaces still take space, so it gives nothing once enough have gathered that packing afresh is worth while.
  template <typename RowAt>
  std::optional<PackedRows> with_rows(std::span<const std::uint16_t> numbers, RowAt&& row_at) const {
    if (!bytes_ || distinct_ + numbers.size() > MaxRows || added_ + numbers.size() > MaxRows / 4) return std::nullopt;
    PackedRows made;
    made.count_ = count_;
    made.distinct_ = std::uint16_t(distinct_ + numbers.size());
    made.added_ = std::uint16_t(added_ + numbers.size());
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    auto bytes = std::make_shared_for_overwrite<std::uint8_t[]>(made.heap_bytes());
    std::memcpy(bytes.get(), bytes_.get(), heap_bytes());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const auto index = Index(distinct_ + i);
      std::memcpy(bytes.get() + numbers[i] * sizeof(Index), &index, sizeof index);
      std::memcpy(bytes.get() + heap_bytes() + i * Width, row_at(i), Width);
    }
    made.bytes_ = std::move(bytes);
    return made;
  }

  const std::uint8_t* row(std::size_t number) const {
    if (!bytes_) return only_.data();
    Index index = 0;
    std::memcpy(&index, bytes_.get() + number * sizeof(Index), sizeof index);
    return bytes_.get() + count_ * sizeof(Index) + index * Width;
  }

  /// Copies each of so many rows to `row_at(i)`, in order.
  template <typename RowAt>
  void unpack(std::size_t count, RowAt&& row_at) const {
    const std::uint8_t* const indices = bytes_.get();
    const std::uint8_t* const distinct = indices != nullptr ? indices + count_ * sizeof(Index) : only_.data();
    for (std::size_t i = 0; i < count; ++i) {
      Index index = 0;
      if (indices != nullptr) std::memcpy(&index, indices + i * sizeof(Index), sizeof index);
      std::memcpy(row_at(i), distinct + index * Width, Width);
    }
  }

  bool is_copy_of(const PackedRows& other) const { return bytes_ == other.bytes_ && only_ == other.only_; }
  std::size_t heap_bytes() const { return distinct_ > 1 ? count_ * sizeof(Index) + distinct_ * Width : 0; }

 private:
  static constexpr std::size_t table_size = 8 * std::bit_ceil(MaxRows);

  using Index = std::conditional_t<MaxRows <= 256, std::uint8_t, std::uint16_t>;
  using Words = std::array<std::uint64_t, (Width + 7) / 8>;

  static Words words_of(const std::uint8_t* row) {
    Words words{};
    for (std::size_t k = 0; k < words.size(); ++k)
      std::memcpy(&words[k], row + 8 * k, std::min<std::size_t>(8, Width - 8 * k));
    return words;
  }

  static std::size_t hash(const Words& words) {
    std::uint64_t sum = 0;
    for (const std::uint64_t word : words) sum = (std::rotl(sum, 29) ^ word) * 0x9e3779b97f4a7c15;
    return sum >> (64 - std::countr_zero(table_size));
  }

  std::shared_ptr<const std::uint8_t[]> bytes_;  // NOLINT(modernize-avoid-c-arrays): the indices, then the rows.
  std::array<std::uint8_t, Width> only_{};       ///< If there is just one.
  std::uint16_t count_ = 0;
  std::uint16_t distinct_ = 0;
  std::uint16_t added_ = 0;  ///< By `with_rows`.
};

}  // namespace terrella
