#include "render/textures/fields.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>

#include "base/geometry.hpp"
#include "base/hash.hpp"

namespace terrella {

float random_for(int a, int b, int c) {
  return float(unit_interval(mix(mix(std::uint64_t(a), std::uint64_t(b)), std::uint64_t(c)), 0)) * 2 - 1;
}

Tile<float> noise_tile(int size, glm::ivec2 waves, int octaves, int seed, float gain) {
  Tile<float> sum(size);
  float amplitude = 1.6F;
  for (int octave = 0; octave < octaves && std::max(waves.x, waves.y) <= size / 2;
       ++octave, waves *= 2, amplitude *= gain) {
    std::vector<glm::vec2> slopes;
    for_each_point(Int3(0), {waves.x, waves.y, 0}, [&](const Int3& at) {
      const float angle = random_for(at.x % waves.x, at.y % waves.y, 16 * seed + octave) * std::numbers::pi_v<float>;
      slopes.emplace_back(std::cos(angle) * amplitude, std::sin(angle) * amplitude);
    });
    // Octaves are shifted, or all would be zero at the same places.
    const glm::ivec2 shift = glm::ivec2(37, 59) * octave * size / 256;
    for (int y = 0; y < size; ++y) {
      const float v = (float(y) + 0.5F) * float(waves.y) / float(size);
      const float down = v - std::floor(v);
      const float eased = ramp(0.0F, 1.0F, down);
      const glm::vec2* above = slopes.data() + std::ptrdiff_t(v) * (waves.x + 1);
      const glm::vec2* below = above + waves.x + 1;
      for (int x = 0; x < size; ++x) {
        const float u = (float(x) + 0.5F) * float(waves.x) / float(size);
        const auto column = int(u);
        const auto side = [&](int i) {
          const float across = u - float(i);
          return glm::mix(above[i].x * across + above[i].y * down, below[i].x * across + below[i].y * (down - 1),
                          eased);
        };
        sum.at(x + shift.x, y + shift.y) +=
            glm::mix(side(column), side(column + 1), ramp(0.0F, 1.0F, u - float(column)));
      }
    }
  }
  return sum;
}

Tile<Pane> pane_tile(int size, glm::ivec2 points, int seed) {
  struct Point {
    glm::vec2 place;
    glm::vec2 lean;
    float name;
  };
  std::vector<Point> scattered;
  for_each_point({-1, -1, 0}, {points.x, points.y, 0}, [&](const Int3& at) {
    const auto random = [&](int i) {
      return random_for((at.x + points.x) % points.x, (at.y + points.y) % points.y, 8 * seed + i);
    };
    scattered.push_back(
        {glm::vec2(at) + 0.5F + 0.45F * glm::vec2(random(0), random(1)), {random(2), random(3)}, random(4)});
  });
  Tile<Pane> panes(size);
  panes.for_each([&](glm::vec2 place, Pane& pane) {
    place *= glm::vec2(points);
    const Point* first = scattered.data() + std::ptrdiff_t(place.x) + std::ptrdiff_t(place.y) * (points.x + 2);
    const Point* nearest = first;
    glm::vec2 least(9);
    for (std::ptrdiff_t i = 0; i < 9; ++i) {
      const Point* point = first + i % 3 + i / 3 * (points.x + 2);
      const float squared = glm::dot(place - point->place, place - point->place);
      nearest = squared < least.x ? point : nearest;
      least = {std::min(least.x, squared), std::min(least.y, std::max(least.x, squared))};
    }
    const glm::vec2 offset = place - nearest->place;
    pane = {offset, std::sqrt(least.y) - std::sqrt(least.x), nearest->name, glm::dot(offset, nearest->lean)};
  });
  return panes;
}

}  // namespace terrella
