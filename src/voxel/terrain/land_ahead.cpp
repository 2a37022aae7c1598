#include "voxel/terrain/land_ahead.hpp"

namespace terrella {

void LandAhead::expect(const Vec3& direction, std::optional<double> altitude, double radius) {
  while (const auto made = ready_.take()) terrain_.load(made->first, made->second);
  const double cell = terrain_.lattice().cell_size();
  // What larger brushes read would not stay in memory until their turn.
  if (radius > chunk_size * cell || (!altitude && !terrain_.generator().has_ground())) return;
  worker_.submit(0, [=, this, number = ++expected_] {
    if (expected_ - number >= most_ahead) return;
    const Generator& generator = terrain_.generator();
    const double distance = generator.radius() + (altitude ? *altitude : generator.height_at(direction));
    // The ground is found by a ray from above the trees.
    for (int step = 1; !altitude && (step - 2) * 8 * cell < generator.tallest(); ++step)
      generate({direction * (distance + step * 8 * cell), cell});
    generate({direction * distance, radius + 2.5 * cell});
  });
}

void LandAhead::generate(const Sphere& sphere) {
  constexpr std::size_t most_remembered = 1024;
  if (made_.size() > most_remembered) made_.clear();
  const std::optional<CellRange> range = terrain_.lattice().cells_within(sphere);
  if (!range) return;
  for_each_point(range->low >> 4, range->high >> 4, [&](const Int3& index) {
    const ChunkKey key = ChunkKey::of(range->patch, 0, index);
    if (terrain_.lattice().contains(key) && made_.insert(key).second)
      ready_.post({key, terrain_.generator().generate_chunk(key)});
  });
}

}  // namespace terrella
