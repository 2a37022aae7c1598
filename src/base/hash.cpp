#include "base/hash.hpp"

#include <xxhash.h>

namespace terrella {

std::uint64_t hash_bytes(std::uint64_t seed, std::span<const std::uint8_t> bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace terrella
