#include "mesh/dressing/block_space.hpp"
#include "mesh/dressing/dressing.hpp"

namespace terrella {
namespace {

std::uint32_t packed_level(const glm::vec3& level) {
  const glm::uvec3 bytes(level + 0.5F);
  return bytes.r | bytes.g << 8 | bytes.b << 16;
}

// Reads the light just in front of a vertex of level 0, from the eight samples around there.
class NearLight {
 public:
  NearLight(const Block& block, const LightField::Snapshot& light) : block_(block), space_(block) {
    std::pair<ChunkKey, const ChunkLight*> last = {{.patch = UINT8_MAX}, nullptr};
    for_each_run(block, [&](const ChunkKey& key, int index, int offset, int count) {
      if (key != last.first) {
        const auto found = light.find(key);
        last = {key, found != light.end() ? found->second.get() : nullptr};
      }
      if (last.second == nullptr) return;
      for (int i = 0; i < count; ++i) {
        levels_[offset + i] = last.second->levels.data()[index + i];
        is_dark = is_dark && levels_[offset + i] == LightLevel(0);
      }
    });
  }

  bool is_dark = true;

  // Only samples that are joined to the nearest open one count, so none is behind a wall.
  std::uint32_t at(const Vec3& position, const Vec3& normal) {
    const Vec3 place = space_.locate(position + normal * (0.5 * block_.spacing));
    const Int3 first(place);
    const glm::vec3 rest(place - Vec3(first));
    std::array<float, 8> weights{};
    std::array<LightLevel, 8> levels{};
    unsigned open = 0;
    for (std::size_t i = 0; i < 8; ++i) {
      const Int3 sample = first + corner_of(int(i));
      const Vec3 centre = block_.position(block_.row(sample.y, sample.z), sample.x);
      if (is_solid(block_.density[Block::offset(sample)]) ||
          glm::dot(centre - position, normal) < -0.2 * block_.spacing ||
          // Beside a pentagon, rows that are next to each other in a block may lie far apart.
          glm::distance(centre, position) > 3 * block_.spacing)
        continue;
      const glm::vec3 share = glm::abs(1.0F - glm::vec3(corner_of(int(i))) - rest);
      weights[i] = share.x * share.y * share.z + 1e-4F;
      levels[i] = levels_[Block::offset(sample)];
      open |= 1U << i;
    }
    unsigned joined = open & 1U << (std::ranges::max_element(weights) - weights.begin());
    for (int step = 0; step < 3; ++step) {
      joined |= open & ((joined & 0x55) << 1 | (joined & 0xaa) >> 1 | (joined & 0x33) << 2 | (joined & 0xcc) >> 2 |
                        joined << 4 | joined >> 4);
    }
    glm::vec3 sum(0);
    float total = 1e-9F;
    for_each_bit(joined, [&](int i) {
      sum += glm::vec3(levels.data()[i]) * weights.data()[i];
      total += weights.data()[i];
    });
    return packed_level(sum / total);
  }

 private:
  const Block& block_;
  BlockSpace space_;
  Block::Samples<LightLevel> levels_{};
};

// A coarse surface may lie under the true one, or inside a roof, so it takes the light from some way out.
std::uint32_t far_light(const Lattice& lattice, const LightField::Snapshot& light, const Vec3& position,
                        const Vec3& step) {
  for (const double out : {1.0, 2.0}) {
    const Cell cell = lattice.cell_at(position + step * out);
    const auto found = light.find(cell.chunk());
    if (found == light.end()) break;
    if (found->second->open.has(cell.index())) return packed_level(found->second->levels.data()[cell.index()]);
  }
  return 0;
}

}  // namespace

void add_light(const Lattice& lattice, const Block& block, const LightField::Snapshot& light, ProtoMesh& mesh) {
  const auto near = block.region.level == 0 ? std::make_unique<NearLight>(block, light) : nullptr;
  if (near && near->is_dark) return;
  const double step = 0.5 * lattice.cell_size() + 0.3 * block.spacing;
  mesh.light.resize(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, mesh.light.begin(), [&](const Vertex& vertex) {
    const Vec3 normal = vertex.normal();
    return near ? near->at(mesh.position(vertex), normal)
                : far_light(lattice, light, mesh.position(vertex), normal * step);
  });
  if (std::ranges::count(mesh.light, 0U) == std::ssize(mesh.light)) mesh.light.clear();
}

}  // namespace terrella
