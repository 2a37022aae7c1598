#pragma once

#include "generate/geographic/ground/survey.hpp"

namespace terrella::geographic {

/// Cuts columns into cells: cover, soil and strata, with ledges on cliffs. Strata are thin beds, within formations that
/// are thick enough to be seen from afar.
struct Bedding {
  static constexpr std::size_t stratum_count = 256;

  /// They must outlive it.
  Bedding(const Plan& of_plan, const Lattice& of_lattice, const Columns& of_columns, double lowest);

  /// A ledge lies no further than this above or under the ground that its column gives.
  double ledge_reach() const { return 8 * ledge; }
  void fill(Block& block, Survey& survey) const;

  const Plan& plan;
  const Lattice& lattice;
  const Columns& columns;
  // In metres.
  float abyss;  ///< Under this altitude the ground above makes no difference to a cell.
  float ledge;  ///< How far a hard bed stands out.
  float bed;
  int beds_to_a_formation;
  std::array<Material, stratum_count> formations{};
  std::array<Material, stratum_count> beds{};   ///< Air for one that is like its formation.
  std::array<float, stratum_count> hardness{};  ///< Of the beds, from -1 to 1.
};

}  // namespace terrella::geographic
