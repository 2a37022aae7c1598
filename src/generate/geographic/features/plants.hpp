#pragma once

#include "generate/geographic/ground/survey.hpp"
#include "generate/limb.hpp"
#include "generate/tunnels.hpp"

namespace terrella::geographic {

/// Stands trees, rocks and prefabs on the ground. Each belongs to a square of a grid, and depends on nothing but the
/// land under it, so none is cut at a chunk's border. Thread-safe.
class Plants {
 public:
  /// They must outlive it.
  Plants(const Plan& plan, const Lattice& lattice, const Relief& relief, const Climate& climate,
         const Tunnels* tunnels);

  /// None stands further above the ground under it, in metres. 0 if there are none.
  double tallest() const { return tallest_; }
  /// None reaches further from its foot, sideways.
  double spread() const { return spread_; }
  /// Whether any would shape a sample of some spacing within a sphere.
  bool may_reach(const Sphere& sphere, double spacing) const;
  void add(const Survey& survey, Block& block) const;

 private:
  struct Standing {
    const Geography::Plant* plant;
    Sphere bounds;
    Vec3 foot;
    int turns;  ///< Of a prefab, in quarters.
    std::uint32_t first_limb;
    std::uint32_t limb_count;
  };
  struct Grove {
    std::vector<Standing> plants;
    std::vector<Limb> limbs;
  };
  struct Choice {
    const Geography::Plant* plant;
    double share;
  };

  Grove make_grove(int face, int i, int j) const;
  const Geography::Plant* choose(const Land& land, const Climate::Place& place, Dice dice) const;
  /// Until `visit(grove, standing)` returns true, and then so does this.
  template <typename Visit>
  bool any_near(const Sphere& sphere, double spacing, Visit&& visit) const;
  void stamp_prefab(const Standing& standing, const RowBundles& bundles, Block& block) const;

  const Plan& plan_;
  const Lattice& lattice_;
  const Relief& relief_;
  const Climate& climate_;
  const Tunnels* tunnels_;
  double scale_;
  double tallest_ = 0;
  double spread_ = 0;
  int side_;                                 ///< In groves.
  std::vector<std::vector<Choice>> stands_;  ///< By biome.
  Memo<std::uint64_t, Grove> groves_{2048};
};

}  // namespace terrella::geographic
