#include "generate/geographic/globe/rain.hpp"

namespace terrella::geographic {
namespace {

// Sines of latitudes: 30°, and 60°.
constexpr double horse_latitude = 0.5;
constexpr double polar_front = 0.87;

Node upwind_of(const NodeGrid& grid, Node node) {
  const Vec3& up = grid.directions()[node];
  const bool is_westerly = std::abs(up.y) > horse_latitude && std::abs(up.y) < polar_front;
  const Vec3 from = LocalFrame::at(up).east * (is_westerly ? -1.0 : 1.0);
  return std::ranges::max(grid.neighbours(node), {},
                          [&](Node next) { return glm::dot(up_at(grid.directions()[next] - up), from); });
}

}  // namespace

std::vector<float> find_rain(const NodeGrid& grid, std::span<const float> heights, float peak) {
  // Moisture halves over about a radian of flat land.
  const float kept = 1 - 1.25F / float(grid.side());
  std::vector<float> moisture(grid.size(), 1);
  std::vector<float> rain(grid.size(), 1);
  std::vector<Node> upwind(grid.size(), no_node);
  for (Node node = 0; node < grid.size(); ++node) {
    if (heights[node] > 0) upwind[node] = upwind_of(grid, node);
  }
  std::vector<bool> is_known(grid.size());
  std::vector<Node> trail;
  for (Node first = 0; first < grid.size(); ++first) {
    for (Node node = first; upwind[node] != no_node && !is_known[node]; node = upwind[node]) {
      is_known[node] = true;
      trail.push_back(node);
    }
    for (; !trail.empty(); trail.pop_back()) {
      const Node node = trail.back();
      const float climb = (heights[node] - std::max(heights[upwind[node]], 0.0F)) / peak;
      moisture[node] = moisture[upwind[node]] * kept / (1 + 1.1F * std::max(climb, 0.0F));
      rain[node] = moisture[node] * (1 + std::clamp(climb * 6, -0.3F, 0.5F));
    }
  }
  for (int pass = 0; pass < 2 + grid.side() / 16; ++pass) grid.smooth(rain, 1);
  for (Node node = 0; node < grid.size(); ++node) {
    const double sine = std::abs(grid.directions()[node].y);
    const double sinking = ramp(0.17, 0.36, sine) * ramp(0.66, 0.5, sine);
    rain[node] *= float(0.82 + 0.25 * ramp(0.3, 0.0, sine) - 0.46 * sinking);
  }
  return rain;
}

}  // namespace terrella::geographic
