#pragma once

#include "generate/geographic/globe/tectonics.hpp"
#include "generate/geographic/globe/waterways.hpp"

namespace terrella::geographic {

/// All that is worked out once for the whole planet, on a coarse grid. Immutable.
class Globe {
 public:
  /// The plan must outlive it.
  explicit Globe(const Plan& plan);
  Globe(const Globe&) = delete;
  Globe& operator=(const Globe&) = delete;
  ~Globe() = default;

  /// Smooth between the nodes.
  struct Region {
    float height = 0;  ///< In metres, without volcanoes.
    float rugged = 0;
    float rain = 0;
    glm::vec3 slope{};
  };
  Region at(const Vec3& direction) const {
    const Fields fields = grid_.spline(fields_, direction);
    return {fields[0], fields[1], fields[2], {fields[4], fields[5], fields[6]}};
  }

  /// Of the regions.
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }

  const Waterways& waterways() const { return *waterways_; }
  const std::vector<Volcano>& volcanoes() const { return volcanoes_; }

 private:
  using Fields = std::array<float, 8>;

  NodeGrid grid_;
  std::vector<Fields> fields_;
  double lowest_ = 0;
  double highest_ = 0;
  std::vector<Volcano> volcanoes_;
  std::unique_ptr<const Waterways> waterways_;
};

}  // namespace terrella::geographic
