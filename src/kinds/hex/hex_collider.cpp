#include "kinds/hex/hex_collider.hpp"

#include <absl/container/inlined_vector.h>

#include <utility>

#include "kinds/hex/column_shapes.hpp"

namespace terrella {
namespace {

// The directions in which a capsule lies: those within an angle of an arc.
struct Shadow {
  Vec3 from;
  Vec3 to;
  double width;
};

struct Pile {
  Column column;
  std::uint32_t next = 0;  // The next pile in its hash bucket, as its index + 1, or 0.
  bool is_reached = false;
  int first_voxel = -1;  // Once they have been read: those of the layers in question, and one more below and above.
};

class FaceCollector {
 public:
  FaceCollector(const HexLattice& lattice, CellSource& cells, int lowest, int highest, std::vector<Triangle>& triangles)
      : lattice_(lattice),
        grid_(lattice.grid()),
        cells_(cells),
        lowest_(lowest),
        highest_(highest),
        triangles_(triangles) {}

  // Spreads out across each side that comes near the shadow.
  void collect(const Shadow& shadow) {
    piles_[find(grid_.column_at(shadow.from))].is_reached = true;
    for (reached_ = {0}; !reached_.empty();) {
      const std::size_t pile = reached_.back();
      reached_.pop_back();
      visit(pile, shadow);
    }
  }

 private:
  std::size_t find(Column column) {
    std::uint32_t& last = buckets_[std::size_t(column.x() % 8 + column.y() % 8 * 8)];
    std::uint32_t number = last;
    while (number != 0 && piles_[number - 1].column != column) number = piles_[number - 1].next;
    if (number != 0) return number - 1;
    piles_.push_back({column, std::exchange(last, std::uint32_t(piles_.size() + 1))});
    return last - 1;
  }

  const Pile& read(std::size_t index) {
    Pile& pile = piles_[index];
    if (pile.first_voxel >= 0) return pile;
    const std::size_t first = voxels_.size();
    pile.first_voxel = int(first);
    voxels_.resize(first + std::size_t(highest_ - lowest_) + 3);
    cells_.read(HexLattice::cell(pile.column, lowest_ - 1), std::span(voxels_).subspan(first));
    if (lowest_ == 0) voxels_[first].material = Material::bedrock;
    return pile;
  }

  Material material(int voxel) const { return voxels_.data()[voxel].material; }
  bool is_air(int voxel) const { return material(voxel) == Material::air; }

  void visit(std::size_t index, const Shadow& shadow) {
    const auto& [neighbours, corners] = shape_of(grid_, piles_[index].column);
    const auto sides = std::size_t(neighbours.size());
    unsigned near_sides = 0;
    for (std::size_t i = 0; i < sides; ++i) {
      const Vec3& from = corners[i == 0 ? sides - 1 : i - 1];
      const Vec3 inward = glm::cross(from, corners[i] - from);
      const auto [least, most] =
          std::minmax({glm::dot(inward, shadow.from - from), glm::dot(inward, shadow.to - from)});
      const double margin_squared = shadow.width * shadow.width * glm::dot(inward, inward);
      if (most * std::abs(most) < -margin_squared) return;
      near_sides |= unsigned(least * std::abs(least) <= margin_squared) << i;
    }
    std::array<int, 6> facing{};
    for (std::size_t i = 0; i < sides; ++i) {
      const bool is_near = (near_sides >> i & 1) != 0;
      const std::size_t next = is_near ? find(neighbours.values[i]) : 0;
      facing[i] = is_near ? read(next).first_voxel : -1;
      if (is_near && !std::exchange(piles_[next].is_reached, true)) reached_.push_back(next);
    }
    add_faces(read(index), std::span(corners).first(sides), facing);
  }

  // `facing` is the `first_voxel` of the pile across each side that is to get walls.
  void add_faces(const Pile& here, std::span<const Vec3> corners, const std::array<int, 6>& facing) {
    const std::size_t sides = corners.size();
    for (int at = 1; at <= highest_ - lowest_ + 1; ++at) {
      const int own = here.first_voxel + at;
      if (is_air(own)) continue;
      const int layer = lowest_ + at - 1;
      const double low = lattice_.layer_radius(layer);
      const double high = lattice_.layer_radius(layer + 1);
      const auto add = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        triangles_.push_back({{a, b, c}, HexLattice::cell(here.column, layer), material(own)});
      };
      for (std::size_t i = 0; i < sides; ++i) {
        const Vec3& from = corners[i == 0 ? sides - 1 : i - 1];
        const Vec3& to = corners[i];
        if (i >= 2 && is_air(own + 1)) add(corners[0] * high, from * high, to * high);
        if (i >= 2 && is_air(own - 1)) add(corners[0] * low, to * low, from * low);
        if (facing[i] < 0 || !is_air(facing[i] + at)) continue;
        add(from * low, to * low, to * high);
        add(from * low, to * high, from * high);
      }
    }
  }

  const HexLattice& lattice_;
  const GeodesicGrid& grid_;
  CellSource& cells_;
  int lowest_;
  int highest_;
  std::vector<Triangle>& triangles_;
  absl::InlinedVector<Pile, 32> piles_;
  std::array<std::uint32_t, 64> buckets_{};  // By the low bits of x and y.
  absl::InlinedVector<std::size_t, 16> reached_;
  absl::InlinedVector<Voxel, 128> voxels_;
};

}  // namespace

void HexCollider::collect_triangles(CellSource& cells, const Capsule& around, std::vector<Triangle>& triangles) const {
  const double floor = lattice_.layer_radius(0);
  const Vec3 middle = around.base + around.axis / 2.0;
  const Vec3 up = up_at(middle);
  const double rise = std::abs(glm::dot(around.axis, up)) / 2 + around.radius;
  const double aside = glm::length(flatten(around.axis, up)) / 2 + around.radius;
  const double distance = glm::length(middle);
  const auto layer_at = [&](double radius) {
    return int(std::clamp(std::floor((radius - floor) / lattice_.cell_size()), -1.0, double(lattice_.layer_count())));
  };
  // A face is flat, so it sags a little below its corners.
  const int lowest = std::max(layer_at(distance - rise - 0.01 * lattice_.cell_size()), 0);
  const int highest = std::min(layer_at(distance + rise + 0.05 * lattice_.cell_size() + aside * aside / floor),
                               lattice_.layer_count() - 1);
  if (lowest > highest) return;
  // Nothing under the floor matters, and there a direction may be far off, or none at all.
  const bool is_deep = distance - rise < floor / 2;
  const double per_metre = 1.02 / lattice_.layer_radius(lowest);
  const Shadow shadow = is_deep
                            ? Shadow{up, up, aside * per_metre}
                            : Shadow{up_at(around.base), up_at(around.base + around.axis), around.radius * per_metre};
  FaceCollector(lattice_, cells, lowest, highest, triangles).collect(shadow);
}

}  // namespace terrella
