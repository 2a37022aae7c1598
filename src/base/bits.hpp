#pragma once

#include <bit>
#include <cstdint>

namespace terrella {

/// Calls `visit(number)` for each bit that is set, lowest first.
template <typename Visit>
void for_each_bit(std::uint64_t bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// The top bit of each of eight bytes, gathered into one byte.
constexpr std::uint32_t top_bits(std::uint64_t bytes) {
  return std::uint32_t((bytes & 0x8080808080808080) * 0x0002040810204081 >> 56);
}

/// As std::popcount, which is a library call unless the build may assume an instruction for it.
constexpr std::size_t count_bits(std::uint64_t bits) {
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

}  // namespace terrella
