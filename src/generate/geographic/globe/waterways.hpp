#pragma once

#include "generate/geographic/globe/reach.hpp"
#include "generate/geographic/globe/watershed.hpp"
#include "voxel/generator.hpp"

namespace terrella::geographic {

/// The river or lake that is nearest to a place. Every member changes smoothly from place to place.
struct NearWater {
  float edge = 0;   ///< How far away its water is, in metres: negative within it. No more than the width of a valley.
  float level = 0;  ///< Of its surface.
  glm::vec3 current{};
  glm::vec3 away{};  ///< From the water. It is shorter where two valleys meet.
  bool is_lake = false;
};

/// A planet's rivers and lakes, as reaches. Immutable.
class Waterways {
 public:
  /// The plan and the grid must outlive it.
  Waterways(const Plan& plan, const NodeGrid& grid, const Watershed& watershed);

  /// Water shapes the land for so many metres around it.
  double valley() const { return valley_; }

  /// Finds the water near one place after another. It is quickest if they lie together.
  class Finder {
   public:
    /// As terrain whose samples are so far apart shows it.
    Finder(const Waterways& waterways, double spacing)
        : ways_(waterways), finest_(2 * (spacing - waterways.plan_.cell)) {}
    /// `fray` moves the shores of lakes, in metres.
    NearWater near(const Vec3& direction, double fray);

   private:
    void gather(const GridPoint& square);

    const Waterways& ways_;
    double finest_;
    std::uint64_t square_ = UINT64_MAX;
    absl::InlinedVector<const Reach*, 32> reaches_;
  };

  /// By basin.
  std::vector<RiverCourse> largest(std::size_t count) const;
  const std::vector<Reach>& reaches() const { return reaches_; }
  /// As Generator::trace_rivers.
  void trace(const std::function<double(const Sphere&)>& step_in,
             const std::function<void(std::span<const RiverPoint>)>& visit) const;

 private:
  static constexpr std::uint32_t no_reach = UINT32_MAX;
  /// What a reach is to its river.
  struct Link {
    std::uint32_t upstream = no_reach;  ///< Along the stem with the largest basin.
    std::uint32_t downstream = no_reach;
    float basin = 0;  ///< In square kilometres.
    bool is_mouth = false;
  };
  class Builder;

  RiverCourse course_to(std::uint32_t mouth) const;

  const Plan& plan_;
  const NodeGrid& grid_;
  double valley_;
  std::vector<Reach> reaches_;        ///< By the node that they start from.
  std::vector<Link> links_;           ///< For each of those.
  std::vector<std::uint32_t> first_;  ///< For each node, and one more.
};

}  // namespace terrella::geographic
