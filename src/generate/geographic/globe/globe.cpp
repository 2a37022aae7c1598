#include "generate/geographic/globe/globe.hpp"

#include "generate/geographic/globe/rain.hpp"

namespace terrella::geographic {
namespace {

// Rivers keep away from insets, whose valleys are their own, and from craters.
std::vector<bool> find_shunned(const Plan& plan, const NodeGrid& grid) {
  std::vector<bool> shunned(grid.size());
  for (Node node = 0; node < grid.size() && !plan.insets.empty(); ++node)
    shunned[node] = plan.insets.are_near(grid.directions()[node], 1.5 * plan.spacing / plan.radius);
  return shunned;
}

// How much they add to each node.
std::vector<float> raise_cones(const Plan& plan, const NodeGrid& grid, std::span<const Volcano> volcanoes,
                               std::vector<bool>& shunned) {
  std::vector<float> cones(grid.size());
  std::vector<const Volcano*> last(grid.size());
  for (const Volcano& volcano : volcanoes) {
    spread_from(grid, grid.nearest(volcano.direction), [&](Node node) {
      const double distance = glm::distance(grid.directions()[node], volcano.direction) * plan.radius;
      if (distance >= volcano.radius || std::exchange(last[node], &volcano) == &volcano) return false;
      cones[node] += float(volcano.rise(distance));
      if (distance < 0.5 * volcano.radius) shunned[node] = true;
      return true;
    });
  }
  return cones;
}

void wear_down(const Plan& plan, const NodeGrid& grid, const std::vector<bool>& shunned, std::vector<float>& heights) {
  constexpr int rounds = 5;
  const std::vector<bool> seas = find_seas(grid, heights);
  const float rate = plan.style.terraces > 0 ? 0.55F : 0.085F;
  for (int round = 0; round < rounds; ++round) {
    const Drainage drainage(grid, heights, seas, shunned);
    drainage.erode(drainage.gather(std::vector<float>(grid.size(), 1)), rate, heights);
  }
}

}  // namespace

Globe::Globe(const Plan& plan) : grid_(plan.side, plan.dice[30]) {
  const Crust crust = raise_crust(plan, grid_);
  std::vector<bool> shunned = find_shunned(plan, grid_);
  std::vector<float> worn = crust.height;
  if (!plan.planet.heightmap) wear_down(plan, grid_, shunned, worn);
  std::vector<float> land(grid_.size());
  for (Node node = 0; node < grid_.size(); ++node) {
    // Low land keeps some of its height, or rivers would leave it awash.
    worn[node] = std::max(worn[node], std::min(crust.height[node] / 2, float(3 * plan.cell + 0.003 * plan.mountain)));
    worn[node] -= std::min(crust.hollows[node], std::max(0.8F * worn[node], 0.0F));
    land[node] = blend(crust.height[node], worn[node], float(plan.style.erosion));
  }

  volcanoes_ = place_volcanoes(plan, grid_, land);
  const std::vector<float> cones = raise_cones(plan, grid_, volcanoes_, shunned);
  for (Node node = 0; node < grid_.size(); ++node) worn[node] += cones[node];
  std::vector<float> rain = find_rain(grid_, plan.style.erosion < 1 ? land : worn, float(plan.peak));
  for (float& amount : rain) amount *= plan.style.rain;

  const std::vector<float> before_deltas = worn;
  waterways_ = std::make_unique<const Waterways>(plan, grid_, Watershed(plan, grid_, worn, rain, shunned));
  for (Node node = 0; node < grid_.size(); ++node) {
    if (worn[node] != before_deltas[node]) land[node] = worn[node] - cones[node];
  }

  // The spline rounds off ridges, so they are sharpened first.
  std::vector<float> sharp = land;
  grid_.smooth(sharp, -0.55F);
  fields_.resize(grid_.size());
  for (Node node = 0; node < grid_.size(); ++node) {
    const glm::vec3 slope(grid_.gradient(land, node) / plan.radius);
    const float height = land[node] > 0 ? std::max(sharp[node], land[node] / 2) : land[node];
    const bool is_delta = worn[node] != before_deltas[node];
    fields_[node] = {is_delta ? land[node] : height,
                     is_delta ? 0.02F : crust.rugged[node],
                     rain[node] + (is_delta ? 0.3F : 0),
                     0,
                     slope.x,
                     slope.y,
                     slope.z,
                     0};
    lowest_ = std::min<double>(lowest_, height);
    highest_ = std::max<double>(highest_, height);
  }
  grid_.level_corners(fields_);
}

}  // namespace terrella::geographic
