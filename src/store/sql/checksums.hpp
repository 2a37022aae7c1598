#pragma once

#include "base/hash.hpp"
#include "store/codec.hpp"

namespace terrella {

// A checksum covers a row's key too, so a sound row in the wrong place is caught.
inline std::int64_t checksum(std::initializer_list<std::int64_t> numbers, std::span<const std::uint8_t> data) {
  std::uint64_t seed = 0;
  for (const std::int64_t number : numbers) seed = mix(seed, std::uint64_t(number));
  return std::int64_t(hash_bytes(seed, data));
}

inline std::int64_t checksum(const ChunkKey& key, std::int64_t children, std::span<const std::uint8_t> data) {
  return checksum({key.level, key.patch, key.x, key.y, key.z, children}, data);
}

inline std::int64_t checksum(const EditTotals& totals) {
  return totals == EditTotals()
             ? 0
             : checksum({std::int64_t(totals.edit_hash), totals.edits, totals.cells, totals.redo_end, totals.roots},
                        {});
}

inline std::span<const std::uint8_t> bytes_of_name(std::string_view name) {
  return {reinterpret_cast<const std::uint8_t*>(name.data()), name.size()};
}

inline std::int64_t checksum(const LayerTotals& totals) {
  return checksum({totals.version, std::int64_t(totals.hash)}, bytes_of_name(totals.name));
}

inline std::int64_t record_checksum(std::string_view name, std::span<const std::uint8_t> data) {
  return std::int64_t(hash_bytes(hash_bytes(0, bytes_of_name(name)), data));
}

}  // namespace terrella
