#pragma once

#include <bit>
#include <cstring>

#include "voxel/block.hpp"

namespace terrella {

/// Calls `visit(i)` for each of the first `count` samples of a slice for which `test(i)` gives 1 rather than 0. All are
/// tested first, in a loop that vectorises for the caller's instruction set.
template <typename Test, typename Visit>
[[gnu::always_inline]] inline void for_each_in_slice_if(int count, Test&& test, Visit&& visit) {
  std::array<std::uint8_t, Block::slice_stride + 8> passed{};
  for (int i = 0; i < count; ++i) passed.data()[i] = std::uint8_t(test(i));
  for (int group = 0; group < count; group += 8) {
    std::uint64_t flags = 0;
    std::memcpy(&flags, passed.data() + group, sizeof flags);
    for (; flags != 0; flags &= flags - 1) visit(group + std::countr_zero(flags) / 8);
  }
}

}  // namespace terrella
