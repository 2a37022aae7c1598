#pragma once

#include "base/geometry.hpp"
#include "base/hash.hpp"

namespace terrella::geographic {

/// Random numbers by their index, so that none depends on the order in which they are asked for.
struct Dice {
  std::uint64_t seed = 0;

  Dice operator[](std::int64_t index) const { return {mix(seed, std::uint64_t(index))}; }
  /// From 0 to 1.
  double operator()(int index) const { return unit_interval(mix(seed, std::uint64_t(index)), 0); }
  double between(int index, double low, double high) const { return low + (high - low) * (*this)(index); }
  /// Each part runs from -1 to 1.
  Vec3 offset(int index) const {
    const std::uint64_t hash = mix(seed, std::uint64_t(index));
    return Vec3(unit_interval(hash, 1), unit_interval(hash, 2), unit_interval(hash, 3)) * 2.0 - 1.0;
  }
  Vec3 direction(int index) const { return up_at(offset(index)); }
};

}  // namespace terrella::geographic
