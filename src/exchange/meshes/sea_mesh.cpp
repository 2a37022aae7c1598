#include "exchange/meshes/sea_mesh.hpp"

namespace terrella {
namespace {

// Adds the wet squares of a grid. `point_at(u, v)` takes two numbers from -1 to 1, anticlockwise from outside, and
// gives a point on the sea's sphere, or nothing.
template <typename PointAt>
void add_sea_sheet(const PlanetParts& parts, const ExportPlan& plan, double width, JobPool& jobs, PointAt&& point_at,
                   SolidMesh& sea) {
  const Generator& generator = parts.generator();
  const double cell = parts.lattice().spacing(plan.level);
  const auto squares = std::size_t(std::clamp(width / cell / 2, 16.0, 256.0));
  const std::size_t side = squares + 1;
  std::vector<std::optional<Vec3>> points(side * side);
  std::vector<float> heights(points.size());
  jobs.for_each_index(side, [&](std::size_t y) {
    std::vector<Vec3> directions(side);
    for (std::size_t x = 0; x < side; ++x) {
      points[y * side + x] = point_at(2 * double(x) / double(squares) - 1, 2 * double(y) / double(squares) - 1);
      directions[x] = up_at(points[y * side + x].value_or(Vec3(0)));
    }
    generator.sample_heights(directions, cell, std::span(heights).subspan(y * side, side));
  });

  const FileFrame frame = plan.frame();
  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> numbers(points.size(), unused);
  const auto number = [&](std::size_t i) {
    if (numbers[i] == unused) {
      numbers[i] = std::uint32_t(sea.points.size());
      sea.points.push_back({frame.place(points[i].value_or(Vec3(0))), Material::air});
    }
    return numbers[i];
  };
  for (std::size_t y = 0; y < squares; ++y) {
    for (std::size_t x = 0; x < squares; ++x) {
      const std::size_t first = y * side + x;
      const std::array corners = {first, first + 1, first + side + 1, first + side};
      const bool whole = std::ranges::all_of(corners, [&](std::size_t i) { return points[i].has_value(); });
      if (!whole || std::ranges::none_of(corners, [&](std::size_t i) { return heights[i] < 0; })) continue;
      sea.triangles.push_back({number(corners[0]), number(corners[1]), number(corners[2])});
      sea.triangles.push_back({number(corners[0]), number(corners[2]), number(corners[3])});
    }
  }
}

}  // namespace

SolidMesh build_sea(const PlanetParts& parts, const ExportPlan& plan, JobPool& jobs) {
  SolidMesh sea;
  if (!parts.generator().has_sea()) return sea;
  const double radius = parts.planet().radius + parts.generator().sea_surface_altitude();
  const auto if_kept = [&plan](const Vec3& point) {
    const bool kept = !plan.cutout || plan.cutout->distance_to(point) < 1e-6 * plan.cutout->extent;
    return kept ? std::optional(point) : std::nullopt;
  };

  // A small cutout's square is projected straight down onto the sea, so that the sea ends at its walls.
  if (plan.cutout && plan.cutout->extent < radius) {
    const Cutout& cutout = *plan.cutout;
    const auto point_at = [&](double u, double v) {
      const Vec3 aside = (cutout.frame.east * u + cutout.frame.north * v) * (cutout.extent / 2);
      return if_kept(aside + cutout.frame.up * std::sqrt(radius * radius - glm::dot(aside, aside)));
    };
    add_sea_sheet(parts, plan, cutout.extent, jobs, point_at, sea);
    return sea;
  }
  for (int face = 0; face < 6; ++face) {
    const auto point_at = [&](double u, double v) {
      const double sign = face < 3 ? 1 : -1;
      Vec3 on_cube;
      on_cube[face % 3] = sign;
      on_cube[(face + 1) % 3] = u * sign;
      on_cube[(face + 2) % 3] = v;
      return if_kept(glm::normalize(on_cube) * radius);
    };
    add_sea_sheet(parts, plan, 2 * radius, jobs, point_at, sea);
  }
  return sea;
}

}  // namespace terrella
