#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "base/geometry.hpp"

namespace terrella {

/// Finds the values that were put near a point.
template <typename Value>
class PointGrid {
 public:
  /// Searches are quickest when they reach about half this far.
  explicit PointGrid(double spacing) : spacing_(spacing) {}

  void clear() { boxes_.clear(); }
  void add(const Vec3& point, const Value& value) { boxes_[key_of(box_at(point))].push_back(value); }

  /// Visits each that is within a sphere, and some more.
  template <typename Visit>
  void for_each_near(const Sphere& sphere, Visit&& visit) const {
    const Int3 low = box_at(sphere.centre - sphere.radius);
    const Int3 high = box_at(sphere.centre + sphere.radius);
    const Vec3 sides = Vec3(high) - Vec3(low) + 1.0;
    if (sides.x * sides.y * sides.z > double(boxes_.size())) {
      for (const auto& [key, values] : boxes_) {
        const Int3 box(key[0], key[1], key[2]);
        if (glm::clamp(box, low, high) == box) std::ranges::for_each(values, visit);
      }
      return;
    }
    for_each_point(low, high, [&](const Int3& box) {
      if (const auto found = boxes_.find(key_of(box)); found != boxes_.end())
        std::ranges::for_each(found->second, visit);
    });
  }

 private:
  Int3 box_at(const Vec3& point) const {
    const auto whole = [this](double x) {
      return !std::isnan(x) ? int(std::floor(glm::clamp(x / spacing_, -1e9, 1e9))) : 0;
    };
    return {whole(point.x), whole(point.y), whole(point.z)};
  }
  static std::array<int, 3> key_of(const Int3& box) { return {box.x, box.y, box.z}; }

  double spacing_;
  absl::flat_hash_map<std::array<int, 3>, absl::InlinedVector<Value, 4>> boxes_;
};

}  // namespace terrella
