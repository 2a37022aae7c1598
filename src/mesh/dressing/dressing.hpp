#pragma once

#include "mesh/dressing/material_traits.hpp"
#include "voxel/light/light_field.hpp"

namespace terrella {

/// What makes a chunk's mesh one for our own renderer: clear materials apart from the ground behind them, at most two
/// materials to a triangle, the light on each vertex, sprouts, and the surfaces of rivers, lakes and pools.
struct Dressing {
  /// Coarser levels have no light.
  static constexpr int coarsest_lit = 4;

  std::shared_ptr<const MaterialTraits> traits;
  LightField::Snapshot light;

  struct Samples {
    Block& block;  ///< These two are as for Mesher::mesh, and are left changed.
    Block* parent;
    const Block* natural;  ///< The first as it was before any edit, if any has reached it, at level 0.
  };

  ProtoMesh mesh(const PlanetParts& parts, const ChunkKey& key, const Samples& samples) const;
  bool glows(const Block& block) const;
};

bool has_lava(const ProtoMesh& mesh);

// Its steps.
void add_natural_liquids(const PlanetParts& parts, const ChunkKey& key, const Block& block, ProtoMesh& mesh);
void add_light(const Lattice& lattice, const Block& block, const LightField::Snapshot& light, ProtoMesh& mesh);
void add_sprouts(const MaterialTraits& traits, const Dressing::Samples& samples, ProtoMesh& mesh);

}  // namespace terrella
