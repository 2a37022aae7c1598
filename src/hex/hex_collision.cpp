// The faces of the prisms near a capsule, as triangles to walk on and cast rays at.

#include <absl/container/inlined_vector.h>

#include "hex/hex_kind.hpp"

namespace terrella {
namespace {

// In spacings: no corner is further from its column's centre, and no two corners of a column are nearer each other.
constexpr double furthest_corner = 0.75;
constexpr double shortest_side = 0.45;

struct Pile {
  Column column;
  Vec3 centre;
  int first_voxel = -1;  // Once they have been read: those of the layers in question, and one more below and above.
};

class FaceCollector {
 public:
  FaceCollector(const HexKind& kind, CellSource& cells, int lowest, int highest, std::vector<Triangle>& triangles)
      : kind_(kind), grid_(kind.grid()), cells_(cells), lowest_(lowest), highest_(highest), triangles_(triangles) {}

  // `reach` is an angle about `up`.
  void collect(const Vec3& up, double reach) {
    const Column middle = grid_.column_at(up);
    const double furthest = reach + furthest_corner * grid_.spacing();
    const auto try_column = [&](Column column) {
      const std::size_t pile = find(column);
      const Vec3 offset = piles_[pile].centre - up;
      if (glm::dot(offset, offset) <= furthest * furthest) add_faces(pile, up, reach);
    };
    if (reach < shortest_side * grid_.spacing()) {
      try_column(middle);
      std::ranges::for_each(grid_.neighbours(middle), try_column);
    } else {
      std::ranges::for_each(grid_.disk(middle, int(furthest / grid_.spacing() / HexKind::narrowest_ring) + 1), [&](Column column) {
        if (piles_.size() > most_piles - 7) forget();
        if (glm::distance(grid_.centre(column), up) <= furthest) try_column(column);
      });
    }
  }

 private:
  static constexpr std::size_t most_piles = 32;

  std::size_t find(Column column) {
    const auto found = std::size_t(std::ranges::find(piles_, column, &Pile::column) - piles_.begin());
    if (found == piles_.size()) piles_.push_back({column, grid_.centre(column)});
    return found;
  }

  const Pile& read(std::size_t index) {
    Pile& pile = piles_[index];
    if (pile.first_voxel >= 0) return pile;
    const std::size_t first = voxels_.size();
    pile.first_voxel = int(first);
    voxels_.resize(first + std::size_t(highest_ - lowest_) + 3);
    cells_.read(HexKind::cell(pile.column, lowest_ - 1), std::span(voxels_).subspan(first));
    if (lowest_ == 0) voxels_[first].material = Material::bedrock;
    return pile;
  }

  // Searching a long list would cost more than it saves.
  void forget() {
    piles_.clear();
    voxels_.clear();
  }

  Material material(const Pile& pile, int at) const { return voxels_.data()[pile.first_voxel + at].material; }
  bool is_air(const Pile& pile, int at) const { return material(pile, at) == Material::air; }

  void add_faces(std::size_t index, const Vec3& up, double reach) {
    const int layers = highest_ - lowest_ + 1;
    int first_solid = 1;
    while (first_solid <= layers && is_air(read(index), first_solid)) ++first_solid;
    if (first_solid > layers) return;
    std::array<std::size_t, 7> beside{};
    std::size_t sides = 0;
    for (const Column next : grid_.neighbours(piles_[index].column)) beside[sides++] = find(next);
    beside[sides] = beside[0];

    // Corner i lies between sides i and i + 1.
    const Pile& here = piles_[index];
    std::array<Vec3, 6> corners;
    for (std::size_t i = 0; i < sides; ++i)
      corners[i] = GeodesicGrid::corner(here.centre, piles_[beside[i]].centre, piles_[beside[i + 1]].centre);
    std::array<const Pile*, 6> facing{};
    for (std::size_t i = 0; i < sides; ++i) {
      const Vec3& from = corners[i == 0 ? sides - 1 : i - 1];
      const Vec3 inward = glm::cross(from, corners[i] - from);
      const double inside = glm::dot(inward, up - from);
      const bool is_far = inside * inside > reach * reach * glm::dot(inward, inward);
      if (is_far && inside < 0) return;
      if (!is_far) facing[i] = &read(beside[i]);
    }

    for (int at = first_solid; at <= layers; ++at) {
      if (is_air(here, at)) continue;
      const int layer = lowest_ + at - 1;
      const double low = kind_.layer_radius(layer);
      const double high = kind_.layer_radius(layer + 1);
      const auto add = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
        triangles_.push_back({{a, b, c}, HexKind::cell(here.column, layer), material(here, at)});
      };
      for (std::size_t i = 0; i < sides; ++i) {
        const Vec3& from = corners[i == 0 ? sides - 1 : i - 1];
        const Vec3& to = corners[i];
        if (i >= 2 && is_air(here, at + 1)) add(corners[0] * high, from * high, to * high);
        if (i >= 2 && is_air(here, at - 1)) add(corners[0] * low, to * low, from * low);
        if (facing[i] == nullptr || !is_air(*facing[i], at)) continue;
        add(from * low, to * low, to * high);
        add(from * low, to * high, from * high);
      }
    }
  }

  const HexKind& kind_;
  const GeodesicGrid& grid_;
  CellSource& cells_;
  int lowest_;
  int highest_;
  std::vector<Triangle>& triangles_;
  absl::InlinedVector<Pile, most_piles> piles_;
  absl::InlinedVector<Voxel, 128> voxels_;
};

}  // namespace

void HexKind::collect_triangles(CellSource& cells, const Capsule& around, std::vector<Triangle>& triangles) const {
  const Vec3 middle = around.base + around.axis / 2.0;
  const Vec3 up = up_at(middle);
  const double rise = std::abs(glm::dot(around.axis, up)) / 2 + around.radius;
  const double aside = glm::length(flatten(around.axis, up)) / 2 + around.radius;
  const double distance = glm::length(middle);
  const auto layer_at = [this](double radius) {
    return int(std::clamp(std::floor((radius - floor_) / cell_size()), -1.0, double(layer_count())));
  };
  // A face is flat, so it sags a little below its corners.
  const int lowest = std::max(layer_at(distance - rise - 0.01 * cell_size()), 0);
  const int highest = std::min(layer_at(distance + rise + 0.05 * cell_size() + aside * aside / floor_), layer_count() - 1);
  if (lowest <= highest) FaceCollector(*this, cells, lowest, highest, triangles).collect(up, 1.02 * aside / layer_radius(lowest));
}

}  // namespace terrella
