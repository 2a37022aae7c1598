#include "generate/tunnels.hpp"

#include <cstring>

namespace terrella {

Tunnels::Tunnels(const Planet& planet, float width) : radius_(planet.radius), width_(width) {
  const int halvings = std::max(1, halvings_to(radius_, 56));
  wavelength_ = float(std::ldexp(radius_, -halvings));
  noises_ = {make_octaves(mix(planet.seed, 7), halvings, halvings + 1, 1, 0.25),
             make_octaves(mix(planet.seed, 8), halvings, halvings, 1, 0),
             make_octaves(mix(planet.seed, 9), halvings - 1, halvings - 1, 1, 0)};
}

void Tunnels::sample(std::span<const Vec3> points, std::span<float> distance) const {
  const auto widest = width_ * std::min(wavelength_ * 0.2F, 9.0F);
  for (std::size_t first = 0; first < points.size(); first += noise_batch) {
    const std::size_t count = std::min(noise_batch, points.size() - first);
    std::array<Vec3, noise_batch> near;
    const double reach = radius_ * 1.1;
    for (std::size_t i = 0; i < count; ++i) {
      // Samples far above the ground have no cave, and would leave the noise's range.
      const Vec3& point = points[first + i];
      near[i] = glm::dot(point, point) < 2.5 * reach * reach ? point : Vec3(0);
    }
    const NoisePoints batch({near.data(), count}, 1 / radius_);
    std::array<NoiseValues, 3> noise{};
    for (std::size_t i = 0; i < noise.size(); ++i) add_gradient_noise(batch, noises_[i], noise[i]);
    for (std::size_t i = 0; i < count; ++i) {
      const float off_axis = std::sqrt(noise[0][i] * noise[0][i] + noise[1][i] * noise[1][i]) * wavelength_ * 1.3F;
      const float openness = noise[2][i];
      distance[first + i] = off_axis + 2 - (widest * 0.6F + 1) * ramp(-0.04F, 0.08F, openness) -
                            widest * 0.8F * ramp(0.22F, 0.45F, openness);
    }
  }
}

void Tunnels::sample_rows(const Block& block, Block::Samples<float>& distance) const {
  constexpr int stride = 4;
  const int size = block.region.size;
  const int skipped = block.region.first.x & (stride - 1);
  const int per_row = (skipped + size + stride - 2) / stride + 1;
  std::vector<Vec3> points(std::size_t(size) * std::size_t(size) * std::size_t(per_row));
  Vec3* point = points.data();
  for_each_row(size, [&](int y, int z) {
    for (int i = 0; i < per_row; ++i) *point++ = block.position(block.row(y, z), i * stride - skipped);
  });
  std::vector<float> sparse(points.size() + Block::row_stride);
  sample(points, sparse);
  const float* along = sparse.data();
  for_each_row(size, [&](int y, int z) {
    std::array<float, Block::row_stride + stride> row;
    for (std::size_t i = 0; i < row.size() / stride; ++i) {
      for (std::size_t k = 0; k < stride; ++k)
        row[i * stride + k] = along[i] + (along[i + 1] - along[i]) * (float(k) / stride);
    }
    std::memcpy(&distance[Block::offset(0, y, z)], row.data() + skipped, Block::row_stride * sizeof(float));
    along += per_row;
  });
}

}  // namespace terrella
