#pragma once

#include <glm/vec2.hpp>
#include <vector>

namespace terrella {

/// A square of values that repeats. Its side is a power of two, and places on it run from 0 to 1.
template <typename Value>
class Tile {
 public:
  explicit Tile(int size, const Value& value = {})
      : size_(size), values_(std::size_t(size) * std::size_t(size), value) {}

  int size() const { return size_; }
  Value& at(int x, int y) { return values_.data()[index(x, y)]; }
  const Value& at(int x, int y) const { return values_.data()[index(x, y)]; }
  /// The nearest to a place, which may be as low as -8.
  const Value& operator()(glm::vec2 place) const {
    return at(int((place.x + 8) * float(size_)), int((place.y + 8) * float(size_)));
  }

  /// Calls `visit(place, value)` for each.
  template <typename Visit>
  void for_each(Visit&& visit) {
    const float step = 1 / float(size_);
    for (int y = 0; y < size_; ++y) {
      for (int x = 0; x < size_; ++x) visit((glm::vec2(x, y) + 0.5F) * step, at(x, y));
    }
  }

 private:
  int index(int x, int y) const { return (x & (size_ - 1)) + (y & (size_ - 1)) * size_; }

  int size_;
  std::vector<Value> values_;
};

/// From -1 to 1.
float random_for(int a, int b = 0, int c = 0);

/// Octaves of gradient noise, from about -1 to 1. The first has so many waves across and down.
Tile<float> noise_tile(int size, glm::ivec2 waves, int octaves, int seed, float gain = 0.55F);

/// Where a place is among scattered points (Worley, "A cellular texture basis function", 1996), in their spacing.
struct Pane {
  glm::vec2 offset{};  ///< From the nearest.
  float gap = 0;       ///< How much further the next is, so 0 on a border.
  float name = 0;      ///< Of the nearest, from -1 to 1.
  float tilt = 0;      ///< The height of a plane through it that leans at random.
};
Tile<Pane> pane_tile(int size, glm::ivec2 points, int seed);

}  // namespace terrella
