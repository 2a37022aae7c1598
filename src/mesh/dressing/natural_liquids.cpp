// The surfaces of rivers, lakes and pools, by marching cubes over each sample's depth under them. They run on a little
// into their banks.

#include "mesh/dressing/dressing.hpp"
#include "mesh/surface/contour.hpp"

namespace terrella {
namespace {

class SheetMaker {
 public:
  SheetMaker(const PlanetParts& parts, const Block& block)
      : generator_(parts.generator()), block_(block), cell_(parts.lattice().cell_size()) {
    positions_.reserve(std::size_t{side} * side * side);
    for_each_point(Int3(1), Int3(side),
                   [&](const Int3& at) { positions_.push_back(block.position(block.row(at.y, at.z), at.x)); });
    liquids_.resize(positions_.size());
    generator_.liquids_at(positions_, block.region.level, liquids_);
    sides_.resize(positions_.size());
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      if (liquids_[i].kind == LiquidKind::none) continue;
      const double depth = liquids_[i].level - altitude_of(i);
      // It is on both if the surface may pass between it and a neighbour that has no liquid.
      const double reach = liquids_[i].edge > -block.spacing ? 1.8 * block.spacing : 0.2 * cell_;
      sides_[i] = std::uint8_t((depth < reach ? above : 0) | (depth > -reach ? below : 0));
      all_sides_ |= sides_[i];
    }
  }

  void add_to(ProtoMesh& mesh) {
    if (all_sides_ != (above | below)) return;
    for_each_point(Int3(0), Int3(chunk_size - 1), [this](const Int3& cube) { march(cube); });
    if (indices_.empty()) return;
    for (std::size_t i = 0; i < indices_.size(); i += 3) {
      const auto position = [&](std::size_t corner) { return points_[indices_[i + corner]].position; };
      const Vec3 face = glm::cross(position(1) - position(0), position(2) - position(0));
      for (std::size_t corner = 0; corner < 3; ++corner)
        points_[indices_[i + corner]].normal += glm::dot(face, position(0)) < 0 ? -face : face;
    }
    if (mesh.empty()) {
      mesh = {.step = block_.spacing / steps_per_cell};
      mesh.origin = glm::i64vec3(positions_[positions_.size() / 2] / mesh.step) - std::int64_t{INT16_MAX};
    }
    mesh.pieces.push_back({0, std::uint32_t(mesh.vertices.size()), std::uint32_t(mesh.indices.size()),
                           std::uint32_t(indices_.size()), ProtoMesh::Layer::liquid});
    mesh.indices.insert(mesh.indices.end(), indices_.begin(), indices_.end());
    for (const Point& point : points_) {
      // Near terrain hides what is beyond the shore, and far terrain is too coarse to.
      const double beyond = point.edge / block_.spacing - (block_.region.level < 2 ? 2.5 : 0.1);
      Vertex& vertex = mesh.vertices.emplace_back(Vertex{{},
                                                         Material(point.kind),
                                                         std::int8_t(std::clamp(30 * beyond, -127.0, 127.0)),
                                                         pack_normal(normal_of(point))});
      vertex.move_to(
          Int3(glm::clamp(glm::round(point.position / mesh.step) - Vec3(mesh.origin), 0.0, double{UINT16_MAX})));
    }
    if (!mesh.light.empty()) mesh.light.resize(mesh.vertices.size());
  }

 private:
  static constexpr int side = chunk_size + 1;
  // Of a surface.
  static constexpr unsigned above = 1;
  static constexpr unsigned below = 2;
  struct Point {
    Vec3 position;
    double edge;
    LiquidKind kind;
    Vec3 normal{};
  };

  static std::size_t index_of(const Int3& at) { return unsigned(at.x + side * (at.y + side * at.z)); }

  double altitude_of(std::size_t sample) const { return glm::length(positions_[sample]) - generator_.radius(); }

  // The shader moves ripples down a surface's slope, so that is tilted to suit the current.
  glm::vec3 normal_of(const Point& point) const {
    const Vec3 current =
        block_.region.level < 2 && point.kind == LiquidKind::water ? generator_.current_at(point.position) : Vec3(0);
    const Vec3 normal = point.normal == Vec3(0) ? up_at(point.position) : up_at(point.normal);
    return normal + current * ((0.02 + glm::dot(current, current) / 144) / (glm::length(current) + 0.05));
  }

  void march(const Int3& cube) {
    unsigned sides = 0;
    for (int corner = 0; corner < 8; ++corner) sides |= sides_[index_of(cube + corner_of(corner))];
    if (sides != (above | below)) return;
    const NaturalLiquid* wet = nullptr;
    for (int corner = 0; corner < 8; ++corner) {
      const std::size_t at = index_of(cube + corner_of(corner));
      const bool is_open =
          block_.region.level > 0 || !is_solid(block_.density[Block::offset(cube + corner_of(corner) + 1)]);
      if (liquids_[at].kind != LiquidKind::none && (is_open || liquids_[at].edge < block_.spacing)) wet = &liquids_[at];
    }
    if (wet == nullptr) return;
    std::array<double, 8> depths{};
    std::array<double, 8> edges{};
    std::size_t number = 0;
    for (std::size_t corner = 0; corner < 8; ++corner) {
      const std::size_t at = index_of(cube + corner_of(int(corner)));
      const bool is_own = liquids_[at].kind != LiquidKind::none;
      const double level = is_own ? liquids_[at].level : wet->level;
      depths[corner] = level - generator_.sinking_at(level / cell_) * cell_ - altitude_of(at);
      edges[corner] = is_own ? liquids_[at].edge : 2.5 * block_.spacing;
      number |= std::size_t(depths[corner] > 0) << corner;
    }
    const auto& triangles = cube_cases()[number];
    for (std::size_t i = 0; i < triangles.index_count; ++i) {
      const auto [from, to] = triangles.edges[i];
      const std::size_t first = index_of(cube + corner_of(from));
      const auto [known, is_new] =
          numbers_.try_emplace(3 * first + std::size_t(from ^ to) / 2, std::uint16_t(points_.size()));
      const double share = depths[from] / (depths[from] - depths[to]);
      if (is_new)
        points_.push_back({glm::mix(positions_[first], positions_[index_of(cube + corner_of(to))], share),
                           std::lerp(edges[from], edges[to], share), wet->kind});
      indices_.push_back(known->second);
    }
  }

  const Generator& generator_;
  const Block& block_;
  double cell_;
  unsigned all_sides_ = 0;
  // For each sample.
  std::vector<Vec3> positions_;
  std::vector<std::uint8_t> sides_;
  std::vector<NaturalLiquid> liquids_;

  absl::flat_hash_map<std::size_t, std::uint16_t> numbers_;  // Of the points, by their edges.
  std::vector<Point> points_;
  std::vector<std::uint16_t> indices_;
};

}  // namespace

void add_natural_liquids(const PlanetParts& parts, const ChunkKey& key, const Block& block, ProtoMesh& mesh) {
  const Lattice& lattice = parts.lattice();
  if (lattice.extent(key) == Int3(chunk_size) &&
      parts.generator().may_have_liquids(lattice.bounds(key), key.level, Generator::LiquidPart::surface))
    SheetMaker(parts, block).add_to(mesh);
}

}  // namespace terrella
