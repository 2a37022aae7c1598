#include "generate/geographic/features/caverns.hpp"

namespace terrella::geographic {
namespace {

// In metres. Nothing is cut within so much of the surface, and a pool has a wall so thick.
constexpr double least_roof = 9;
constexpr double pool_wall = 4;

Dice dice_of(const Plan& plan, const Int3& cube) { return plan.dice[80][cube.x][cube.y][cube.z]; }

// The least of two distances, with the crease between them rounded.
double smooth_min(double first, double second, double width) {
  const double overlap = std::max(width - std::abs(first - second), 0.0) / width;
  return std::min(first, second) - overlap * overlap * width / 4;
}

void hollow_out(Block& block, int at, double outside) {
  block.density[at] = std::min(block.density[at], encode_density(float(outside / block.spacing)));
  if (!is_solid(block.density[at])) block.material[at] = std::uint8_t(Material::air);
}

}  // namespace

Caverns::Caverns(const Plan& plan, const Columns& columns)
    : plan_(plan),
      columns_(columns),
      pitch_(std::min(88.0, 0.12 * plan.radius)),
      deepest_(plan.planet.caves * plan.detail() > 0 && plan.cell <= 2 && pitch_ > 40
                   ? std::min(190.0, 0.19 * plan.radius)
                   : 0) {}

double Caverns::Hall::distance_to(const Vec3& point) const {
  double distance = 1e3;
  for (const Limb& hollow : hollows) {
    const Vec3 offset = point - hollow.from;
    const double squashed = glm::dot(offset, hollow.squash);
    distance =
        smooth_min(distance, 0.7 * (std::sqrt(glm::dot(offset, offset) + squashed * squashed) - hollow.from_radius), 2);
  }
  return distance;
}

std::optional<std::pair<Vec3, double>> Caverns::site_in(const Int3& cube) const {
  const Dice dice = dice_of(plan_, cube);
  if (dice(0) > 0.62 * plan_.planet.caves) return std::nullopt;
  const Vec3 middle = (Vec3(cube) + 0.5 + dice.offset(1) * 0.1) * pitch_;
  Column column;
  columns_.sample_sparsely({&middle, 1}, {&column, 1});
  const double depth = plan_.radius + column.height - glm::length(middle);
  if (column.height < 6 || depth < least_roof + 0.24 * pitch_ || depth > deepest_ - 0.4 * pitch_) return std::nullopt;
  return std::pair(middle, depth);
}

Caverns::Cube Caverns::make_cube(const Int3& cube) const {
  const std::optional site = site_in(cube);
  if (!site) return {};
  const Dice dice = dice_of(plan_, cube);
  const auto& [middle, depth] = *site;
  const Vec3 up = up_at(middle);
  const double size = pitch_ * dice.between(2, 0.2, 0.31);
  Cube made = {
      {{middle, 1.05 * size + pool_wall + 2}, {{middle, middle, 0.72 * size, 0, Material::air, up * 1.2}}, {}, {}}, {}};
  for (int lobe = 0; lobe < 6; ++lobe) {
    const Vec3 centre = middle + up_at(flatten(dice[3].offset(lobe), up)) * (0.55 * size) +
                        up * (size * dice[4].between(lobe, -0.12, 0.2));
    made.hall.hollows.push_back({centre, centre, size * dice[5].between(lobe, 0.3, 0.44), 0, Material::air,
                                 up * dice[6].between(lobe, 0.3, 1.3)});
  }
  furnish(made.hall, depth, dice[7]);

  for (int axis = 0; axis < 3; ++axis) {
    const std::optional next = site_in(cube + corner_of(1 << axis));
    if (!next) continue;
    constexpr int bends = 6;
    Vec3 from = middle + up * (0.1 * size);
    double radius = 2.6;
    for (int bend = 1; bend <= bends; ++bend) {
      const Dice own = dice[8 + axis][bend];
      const Vec3 to = blend(middle, next->first, double(bend) / bends) + up * (0.1 * size) +
                      own.offset(0) * (bend < bends ? 0.075 * pitch_ : 0);
      made.passages.push_back({from, to, radius, own.between(1, 1.9, 3.2)});
      from = to;
      radius = made.passages.back().to_radius;
    }
  }
  return made;
}

void Caverns::furnish(Hall& hall, double depth, Dice dice) const {
  const Vec3 middle = hall.bounds.centre;
  const Vec3 up = up_at(middle);
  const double size = hall.hollows.front().from_radius;
  const bool is_molten = depth > plan_.style.lava_depth * deepest_ / 150;
  if (dice(0) < 0.75)
    hall.pool = {is_molten ? LiquidKind::lava : LiquidKind::water,
                 float(glm::length(middle) - plan_.radius - 0.4 * size)};
  const auto wall_towards = [&](Vec3 point, const Vec3& way) {
    for (int step = 0; step < 8; ++step) point -= way * hall.distance_to(point);
    return point;
  };
  for (int i = 0; i < 14; ++i) {
    const Dice own = dice[1][i];
    const Vec3 way = i % 3 == 0 ? -up : up;
    const Vec3 root = wall_towards(middle + flatten(own.offset(0), up) * (0.6 * size), way);
    hall.growths.push_back({root + way, root - way * (size * own.between(1, 0.15, 0.45)), own.between(2, 1.2, 2), 0.5,
                            is_molten ? Material::obsidian : Material::limestone});
  }
  for (int cluster = 0; cluster < (is_molten ? 2 : 8); ++cluster) {
    const Dice own = dice[2][cluster];
    const Vec3 way = up_at(flatten(own.offset(0), up) + up * own.between(1, -0.45, 0.45));
    const Vec3 root = wall_towards(middle, way);
    for (int i = 0; i < 3; ++i)
      hall.growths.push_back(
          {root, root + up_at(own.offset(2 + i) * 0.9 - way) * own.between(5 + i, 2, 5), 1, 0.6, Material::crystal});
  }
}

std::vector<std::shared_ptr<const Caverns::Cube>> Caverns::cubes_near(const Sphere& sphere, bool with_passages) const {
  std::vector<std::shared_ptr<const Cube>> found;
  if (deepest_ == 0) return found;
  // A passage runs to the middle of the next cube.
  const Int3 low(glm::floor((sphere.centre - sphere.radius) / pitch_ - (with_passages ? 0.8 : 0.05)));
  const Int3 high(glm::floor((sphere.centre + sphere.radius) / pitch_ + 0.05));
  for_each_point(low, high, [&](const Int3& at) {
    auto cube = cubes_.get({at.x, at.y, at.z}, [&] { return std::make_shared<Cube>(make_cube(at)); });
    if (cube->hall.bounds.radius > 0) found.push_back(std::move(cube));
  });
  return found;
}

bool Caverns::may_reach(const Sphere& sphere) const {
  return std::ranges::any_of(cubes_near(sphere, true), [&](const auto& cube) {
    return (cube->hall.bounds.touches(sphere) &&
            cube->hall.distance_to(sphere.centre) < 1.2 * sphere.radius + pool_wall) ||
           std::ranges::any_of(cube->passages, [&](const Limb& passage) { return passage.bounds(0).touches(sphere); });
  });
}

bool Caverns::may_have_pool(const Sphere& sphere, Generator::LiquidPart part) const {
  return std::ranges::any_of(cubes_near(sphere, false), [&](const auto& cube) {
    const Hall& hall = cube->hall;
    const double above = glm::length(sphere.centre) - plan_.radius - hall.pool.level;
    return hall.pool.kind != LiquidKind::none && hall.bounds.touches(sphere) &&
           (part == Generator::LiquidPart::surface ? std::abs(above) : above) < sphere.radius;
  });
}

void Caverns::find_pools(std::span<const Vec3> points, std::span<NaturalLiquid> liquids) const {
  Sphere around = {points[points.size() / 2], 0};
  for (const Vec3& point : points) around.radius = std::max(around.radius, glm::distance(point, around.centre));
  for (const auto& cube : cubes_near(around, false)) {
    const Hall& hall = cube->hall;
    if (hall.pool.kind == LiquidKind::none || !hall.bounds.touches(around)) continue;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const bool is_low = glm::length(points[i]) < plan_.radius + hall.pool.level + 6;
      const double outside = is_low && hall.bounds.distance_to(points[i]) < 0 ? hall.distance_to(points[i]) : HUGE_VAL;
      if (outside < pool_wall / 2) liquids[i] = {hall.pool.kind, hall.pool.level, float(outside - 1)};
    }
  }
}

void Caverns::carve(const Lattice& lattice, const Survey& survey, Block& block) const {
  const double range = 4 * block.spacing;
  if (!survey.may_reach(least_roof - range, deepest_ + range)) return;
  const Sphere around = lattice.bounds(block.region);
  const std::vector cubes = cubes_near({around.centre, around.radius + range}, true);
  if (cubes.empty()) return;
  const RowBundles bundles(block);
  // The sea would fill any that lay under it.
  const auto cut = [&](int at, double outside) {
    const double depth = survey.depth[at];
    hollow_out(block, at, std::max({outside, least_roof - depth, depth - deepest_, 3.5 - depth - survey.altitude[at]}));
  };
  for (const auto& cube : cubes) {
    for (const Limb& passage : cube->passages) {
      if (passage.bounds(range).touches(around))
        for_each_sample_in(passage, 2, block, bundles, [&](int at, double depth) { cut(at, -depth * block.spacing); });
    }
  }
  for (const auto& cube : cubes) {
    const Hall& hall = cube->hall;
    if (!hall.bounds.touches(around)) continue;
    for_each_sample_in(
        {hall.bounds.centre, hall.bounds.centre, hall.bounds.radius, hall.bounds.radius}, 0, block, bundles,
        [&](int at, double) {
          const double outside = hall.distance_to(
              block.position(block.row(at % Block::slice_stride / Block::row_stride, at / Block::slice_stride),
                             at % Block::row_stride));
          // A pool's wall is made good, wherever a tunnel or a passage has broken it.
          const double in_wall =
              std::min({pool_wall - outside, hall.pool.level + 1.0 - survey.altitude[at], survey.depth[at] - 2.0});
          if (hall.pool.kind != LiquidKind::none && in_wall > -range)
            add_solid(block, at, in_wall / block.spacing, Material::basalt);
          cut(at, outside);
        });
    for (Limb growth : hall.growths) {
      growth.to_radius = std::max(growth.to_radius, 0.7 * block.spacing);
      if (!growth.bounds(range).touches(around)) continue;
      for_each_sample_in(growth, 1.4, block, bundles, [&](int at, double depth) {
        if (survey.depth[at] > least_roof) add_solid(block, at, depth, growth.material);
      });
    }
  }
}

}  // namespace terrella::geographic
