#pragma once

#include "generate/geographic/ground/survey.hpp"
#include "generate/limb.hpp"
#include "voxel/generator.hpp"

namespace terrella::geographic {

/// Halls under the ground, with pools, dripstone and crystals, and passages from one to the next. Space is cut into
/// cubes, and each may hold one. Thread-safe.
class Caverns {
 public:
  /// They must outlive it.
  Caverns(const Plan& plan, const Columns& columns);

  /// None lies further below the ground, in metres. 0 if there are none.
  double deepest() const { return deepest_; }
  bool may_reach(const Sphere& sphere) const;
  bool may_have_pool(const Sphere& sphere, Generator::LiquidPart part) const;
  /// Sets the liquid of those points that are in a pool, or over or beside one.
  void find_pools(std::span<const Vec3> points, std::span<NaturalLiquid> liquids) const;
  void carve(const Lattice& lattice, const Survey& survey, Block& block) const;

 private:
  struct Hall {
    Sphere bounds;  ///< With a radius of 0 if the cube has none.
    std::vector<Limb> hollows;
    std::vector<Limb> growths;
    NaturalLiquid pool;

    /// Roughly how far outside it a point is.
    double distance_to(const Vec3& point) const;
  };
  struct Cube {
    Hall hall;
    std::vector<Limb> passages;
  };

  /// The middle of a cube's hall, and its depth.
  std::optional<std::pair<Vec3, double>> site_in(const Int3& cube) const;
  Cube make_cube(const Int3& cube) const;
  void furnish(Hall& hall, double depth, Dice dice) const;
  std::vector<std::shared_ptr<const Cube>> cubes_near(const Sphere& sphere, bool with_passages) const;

  const Plan& plan_;
  const Columns& columns_;
  double pitch_;
  double deepest_;
  Memo<std::array<int, 3>, Cube> cubes_{2048};
};

}  // namespace terrella::geographic
