#pragma once

#include "kinds/smooth/cube_lattice.hpp"
#include "voxel/mesher.hpp"

namespace terrella {

/// Marching cubes at every level.
class SmoothMesher final : public Mesher {
 public:
  /// The lattice must outlive it.
  explicit SmoothMesher(const CubeLattice& lattice) : lattice_(lattice) {}

  ProtoMesh mesh(const ChunkKey& key, const Block& block, const Block* parent) const override;

 private:
  const CubeLattice& lattice_;
};

}  // namespace terrella
