#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace terrella {

/// Mixes `value` into `seed`, the same on every platform. The finaliser is SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  std::uint64_t bits = seed + (value + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// A number in [0, 1) from the `index`th of a hash's four 16-bit fields.
constexpr double unit_interval(std::uint64_t hash, int index) {
  return static_cast<double>((hash >> (16 * index)) & 0xffff) / 65536;
}

/// XXH3 of some bytes, chained from `seed`.
std::uint64_t hash_bytes(std::uint64_t seed, std::span<const std::uint8_t> bytes);

}  // namespace terrella
