#include "generate/geographic/globe/tectonics.hpp"

#include "generate/heightmap/heightmap.hpp"
#include "generate/noise.hpp"

namespace terrella::geographic {
namespace {

// Each plate holds the places nearest to its middle.
class Plates {
 public:
  Plates(int count, Dice dice) {
    for (int i = 0; i < count; ++i) middles_.push_back(dice[i].direction(0));
    for (int i = 0; i < count * count; ++i) {
      const Vec3 apart = middles_[std::size_t(i % count)] - middles_[std::size_t(i / count)];
      const double closing = glm::dot(dice[i / count].direction(1) - dice[i % count].direction(1), up_at(apart));
      borders_.push_back({up_at(apart), ramp(-0.55, 0.5, closing)});
    }
  }

  // From 0 to 1, as a place nears a border where they collide: over a width in radians, and over a wider one.
  std::pair<double, double> collision(const Vec3& place, double width) const {
    const auto own = std::size_t(
        std::ranges::max_element(middles_, {}, [&](const Vec3& middle) { return glm::dot(middle, place); }) -
        middles_.begin());
    std::pair<double, double> found = {0, 0};
    for (std::size_t other = 0; other < middles_.size(); ++other) {
      const auto& [across, force] = borders_[own * middles_.size() + other];
      const double distance = -glm::dot(across, place) / width;
      if (other == own || distance > 2.2) continue;
      found = {std::max(found.first, force * ramp(1.0, -0.1, distance)),
               std::max(found.second, force * ramp(2.2, 0.0, distance))};
    }
    return found;
  }

 private:
  struct Border {
    Vec3 across;
    double force;
  };

  std::vector<Vec3> middles_;
  std::vector<Border> borders_;
};

// Each is about 0.25 either way.
struct CrustNoise {
  NoiseValues continent{}, ridge{}, hills{}, upland{}, hollow{};
  std::array<NoiseValues, 3> warp{};
};

CrustNoise sample_crust_noise(const Plan& plan, std::span<const Vec3> directions) {
  const NoisePoints points(directions, 1);
  const int finest = std::max(2, halvings_to(plan.radius, 2.2 * plan.spacing));
  const auto octaves = [&](int number, int first, int last, double amplitude, double gain) {
    return make_octaves(plan.dice[number].seed, std::clamp(first, 0, finest), std::min(last, finest), amplitude, gain);
  };
  CrustNoise noise;
  std::vector continent = octaves(1, std::min(plan.style.continent_size, finest - 2), finest, 1.05, 0.55);
  continent.front().amplitude = 0.75F;
  continent[1].amplitude = 0.75F;
  add_gradient_noise(points, continent, noise.continent);
  add_ridged_noise(points, octaves(2, finest - 2, finest, 0.6, 0.55), noise.ridge);
  add_gradient_noise(points, octaves(3, finest - 2, finest, 1, 0.55), noise.hills);
  add_gradient_noise(points, octaves(4, 2, finest, 1, 0.5), noise.upland);
  add_gradient_noise(points, octaves(5, finest - 1, finest - 1, 1, 0), noise.hollow);
  for (std::size_t axis = 0; axis < 3; ++axis)
    add_gradient_noise(points, octaves(6 + int(axis), 1, 5, 0.28, 0.5), noise.warp[axis]);
  return noise;
}

// In mountains. A shelf runs out from the coast, and then falls to the deep.
double sea_floor(double continent) {
  return 0.22 * continent - 0.003 - 0.3 * ramp(-0.07, -0.2, continent) - 0.12 * ramp(-0.2, -0.6, continent);
}

void add_generated(const Plan& plan, const Plates& plates, std::span<const Vec3> directions, Crust& crust) {
  const CrustNoise noise = sample_crust_noise(plan, directions);
  const Style& style = plan.style;
  // A small planet's lowlands are higher for their mountains, or they would lie awash.
  const double lowland = 1 + 1.3 * ramp(3000.0, 300.0, plan.mountain);
  // On a large one, gullies make up the rest of a range's height.
  const double uplift = 1 - 0.52 * ramp(0.3, 5.0, plan.spacing / plan.mountain);
  const double width = std::max(0.07, 1.55 * plan.mountain / plan.radius);
  for (std::size_t i = 0; i < directions.size(); ++i) {
    const Vec3 warped = directions[i] + Vec3(noise.warp[0][i], noise.warp[1][i], noise.warp[2][i]);
    const auto [belt, foothills] = plates.collision(warped, width);
    const double continent = noise.continent[i] + style.land + 0.4 * plan.planet.land + 0.07 * foothills - 0.03;
    const double inland = ramp(0.0, 0.14, continent);
    const double plateau = ramp(0.2, 0.27, double(noise.upland[i])) * ramp(0.06, 0.12, continent);
    const double hilly = ramp(-0.12, 0.22, double(noise.upland[i]));
    const double range = (belt * (0.6 + 0.75 * noise.ridge[i]) + foothills * (0.14 + 0.2 * noise.ridge[i])) *
                         style.ranges * ramp(-0.04, 0.16, continent);
    const double table = style.tableland * (0.6 * ramp(0.0, 0.07, continent) + 0.4 * ramp(0.14, 0.3, continent));
    const double hills = (0.25 + noise.hills[i]) * (0.012 + 0.06 * hilly) * lowland * inland;
    double height =
        (continent > 0 ? (0.1 * continent + 0.004 * ramp(0.0, 0.03, continent)) * lowland : sea_floor(continent)) +
        (range * uplift + 0.15 * plateau + table + hills) * plan.planet.relief;
    const double arc = ramp(0.4, 0.95, belt * (0.9 + 0.9 * noise.hills[i])) * (1 - inland);
    height = std::max(height,
                      blend(height, (0.05 + 0.22 * noise.hills[i] + 0.1 * noise.ridge[i]) * plan.planet.relief, arc));
    crust.height.push_back(float(height * plan.mountain));
    crust.rugged.push_back(float(std::min(0.07 + 0.2 * hilly * (1 - 0.7 * plateau) + 2.2 * range + 0.5 * arc, 1.0)));
    crust.hollows.push_back(float(ramp(0.46 - 0.1 * style.lakes, 0.6 - 0.1 * style.lakes, double(noise.hollow[i])) *
                                  0.08 * plan.mountain * inland));
  }
}

// A river finds a gap that the node itself may miss, so each has the lowest land near it.
void add_mapped(const Plan& plan, const Vec3& direction, Crust& crust) {
  const Heightmap& map = *plan.planet.heightmap;
  const double angle = plan.spacing / plan.radius;
  const std::size_t level = map.level_for(angle / 2);
  const auto [height, roughness] = map.read(map.locate(direction), level);
  const LocalFrame frame = LocalFrame::at(direction);
  double lowest = height;
  for (const Vec3& step : {frame.east, -frame.east, frame.north, -frame.north}) {
    if (height > 0) lowest = std::min(lowest, map.read(map.locate(direction + step * (0.35 * angle)), level).height);
  }
  crust.height.push_back(float(height > 0 ? std::max(lowest, height / 4) : height));
  // Land is about twice as rough over four times the distance, so this gives much the same answer at every level.
  crust.rugged.push_back(float(std::min(0.04 + 1.3 * roughness / (plan.peak * std::sqrt(map.pitch(level))), 1.0)));
  crust.hollows.push_back(0);
}

}  // namespace

Crust raise_crust(const Plan& plan, const NodeGrid& grid) {
  Crust crust;
  const std::span directions(grid.directions());
  if (plan.planet.heightmap) {
    for (const Vec3& direction : directions) add_mapped(plan, direction, crust);
    return crust;
  }
  // A small planet has room for fewer ranges.
  const Plates plates(int(plan.style.plates * std::clamp(0.11 * plan.radius / plan.mountain, 0.4, 1.6)), plan.dice[0]);
  for (std::size_t first = 0; first < grid.size(); first += noise_batch)
    add_generated(plan, plates, directions.subspan(first, std::min(noise_batch, grid.size() - first)), crust);
  grid.smooth(crust.height, 0.4F);
  grid.smooth(crust.rugged, 0.8F);
  return crust;
}

std::vector<Volcano> place_volcanoes(const Plan& plan, const NodeGrid& grid, std::span<const float> heights) {
  std::vector<Volcano> volcanoes;
  if (plan.planet.heightmap || plan.planet.relief == 0) return volcanoes;
  const double breadth = plan.mountain * std::clamp(plan.mountain / 500, 2.0, 6.0);
  const double room = plan.radius * plan.radius / (breadth * breadth);
  const auto wanted = std::size_t(std::min(1.6 * room, 900.0) * plan.style.volcanoes);
  for (std::size_t tries = 0; tries < 40 * wanted && volcanoes.size() < wanted; ++tries) {
    const Dice dice = plan.dice[10][std::int64_t(tries)];
    const auto node = Node(dice.seed % grid.size());
    const double size = dice.between(1, 0.45, 1);
    Volcano made = {grid.directions()[node], breadth * size, plan.mountain * size * 0.8 * plan.planet.relief};
    made.rim = heights[node] + made.height;
    const auto crowds = [&](const Volcano& other) {
      return glm::distance(other.direction, made.direction) * plan.radius < 0.8 * (made.radius + other.radius);
    };
    if (heights[node] > -0.3 * made.height && heights[node] < 0.3 * plan.mountain && made.crater() > 4 * plan.cell &&
        made.rim > made.crater() && std::ranges::none_of(volcanoes, crowds) &&
        !plan.insets.are_near(made.direction, made.radius / plan.radius))
      volcanoes.push_back(made);
  }
  return volcanoes;
}

}  // namespace terrella::geographic
