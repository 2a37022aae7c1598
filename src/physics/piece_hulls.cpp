#include "physics/piece_hulls.hpp"

namespace terrella {
namespace {

// Some of a piece's cells, in cells from its centre, towards the east, the north and up.
struct Cluster {
  explicit Cluster(std::span<Vec3> cells) : points(cells) {
    for (const Vec3& point : cells) {
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
  }

  double volume() const {
    return points.empty() ? 0 : (high.x - low.x + 1) * (high.y - low.y + 1) * (high.z - low.z + 1);
  }
  // A long hull counts as wasteful too, since it may lie across the world's axes, and its bounds are searched for
  // ground.
  double waste() const {
    constexpr double longest = 32;
    const double length = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
    return volume() - 1.3 * double(points.size()) + (length > longest ? length * length * length : 0);
  }

  std::pair<Cluster, Cluster> split(int axis, double share) const {
    const double cut = std::lerp(low[axis], high[axis], share);
    const auto upper = std::ranges::partition(points, [&](const Vec3& point) { return point[axis] < cut; });
    return {Cluster(points.first(points.size() - upper.size())), Cluster(points.last(upper.size()))};
  }

  std::pair<Cluster, Cluster> best_split() const {
    std::tuple best(HUGE_VAL, 0, 0.5);
    for (int axis = 0; axis < 3; ++axis) {
      for (const double share : {0.5, 0.27, 0.73}) {
        const auto [lower, upper] = split(axis, share);
        // Of two that are as good, the cut across the longer side wins.
        const double cost =
            lower.volume() + upper.volume() - 0.01 * (high[axis] - low[axis]) + 1e-3 * std::abs(share - 0.5);
        if (!lower.points.empty()) best = std::min(best, std::tuple(cost, axis, share));
      }
    }
    return split(std::get<1>(best), std::get<2>(best));
  }

  std::span<Vec3> points;
  Vec3 low{HUGE_VAL};
  Vec3 high{-HUGE_VAL};
};

// Round its furthest cells towards each face and corner of a cube.
RigidPart hull_of(const Cluster& cluster, const glm::dmat3& to_own) {
  constexpr double padding = 0.35;
  const Vec3 middle = (cluster.low + cluster.high) / 2.0;
  RigidPart part = {.form = RigidPart::Form::hull, .centre = to_own * middle};
  for_each_point(Int3(-1), Int3(1), [&](const Int3& way) {
    if ((way.x + way.y + way.z) % 2 == 0) return;
    const Vec3 furthest =
        std::ranges::max(cluster.points, {}, [&](const Vec3& point) { return glm::dot(point, Vec3(way)); });
    part.points.emplace_back(to_own * (furthest + Vec3(way) * padding - middle));
  });
  return part;
}

}  // namespace

RigidBody body_of(const Lattice& lattice, const LoosePiece& piece) {
  constexpr std::size_t most_hulls = 24;
  constexpr double density = 2000;
  const double cell = lattice.cell_size();
  const LocalFrame frame = LocalFrame::at(piece.centre);
  const glm::dmat3 axes(frame.east, frame.north, frame.up);
  std::vector<Vec3> points(piece.cells.size());
  std::ranges::transform(piece.cells, points.begin(), [&](const PlacedCell& placed) {
    return (lattice.centre(placed.cell) - piece.centre) * axes / cell;
  });
  std::vector clusters = {Cluster(points)};
  while (clusters.size() < most_hulls) {
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::waste);
    if (worst.waste() < 6 + 0.03 * double(points.size())) break;
    const auto [lower, upper] = worst.best_split();
    worst = lower;
    clusters.push_back(upper);
  }
  std::ranges::sort(clusters, std::greater(), [](const Cluster& cluster) { return cluster.points.size(); });
  RigidBody body = {{}, std::min(density * cell * cell * cell * double(points.size()), 1e15), 0.8, 0.05};
  for (const Cluster& cluster : clusters) body.parts.push_back(hull_of(cluster, axes * cell));
  return body;
}

}  // namespace terrella
