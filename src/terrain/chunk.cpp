#include "terrain/chunk.hpp"

#include <algorithm>
#include <cstring>

#include "core/hash.hpp"

namespace terrella {

Plane::Plane(const Bytes& bytes) : uniform_(bytes[0]) {
  if (std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) != 0) bytes_ = std::make_shared<const Bytes>(bytes);
}

void Plane::copy(int first, std::span<std::uint8_t> into) const {
  if (bytes_) {
    std::copy_n(bytes_->begin() + first, into.size(), into.begin());
  } else {
    std::ranges::fill(into, uniform_);
  }
}

Chunk::Chunk(const Plane::Bytes& density, const Plane::Bytes& material) : material_(material) {
  std::uint8_t differences = 0;
  for (std::size_t i = 0; i < density.size(); ++i)
    differences |= std::uint8_t(density[i] ^ (material[i] != 0 ? 255 : 0));
  binary_ = differences == 0;
  if (!binary_) density_ = Plane(density);
}

void Chunk::copy(int first, std::span<std::uint8_t> density, std::span<std::uint8_t> material) const {
  material_.copy(first, material);
  if (binary_) {
    std::ranges::transform(material, density.begin(), [](std::uint8_t m) { return std::uint8_t(m != 0 ? 255 : 0); });
  } else {
    density_.copy(first, density);
  }
}

std::uint64_t Chunk::hash() const {
  Plane::Bytes density;
  Plane::Bytes material;
  copy(0, density, material);
  return hash_bytes(hash_bytes(0, density), material);
}

}  // namespace terrella
