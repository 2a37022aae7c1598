#pragma once

#include "kinds/hex/hex_lattice.hpp"
#include "voxel/mesher.hpp"

namespace terrella {

/// Level 0 is meshed as prisms. At coarser levels giant prisms would look like a different land, so those are meshed by
/// marching cubes.
class HexMesher final : public Mesher {
 public:
  /// The lattice must outlive it.
  explicit HexMesher(const HexLattice& lattice) : lattice_(lattice) {}

  ProtoMesh mesh(const ChunkKey& key, const Block& block, const Block* parent) const override;
  bool is_faceted(int level) const override { return level == 0; }

 private:
  const HexLattice& lattice_;
};

}  // namespace terrella
