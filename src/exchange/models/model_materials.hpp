#pragma once

#include <terrella/world/voxel_model.hpp>

#include "voxel/palette.hpp"

namespace terrella {

/// Throws a UsageError if it is too large, or has a voxel that it cannot.
void validate_model(const VoxelModel& model);

/// Which material each of a model's colours becomes.
struct ModelMaterials {
  std::array<Material, 256> of_colour{};
  std::map<Material, MaterialInfo> added;  ///< Those that the world must be given.
};

/// A plain material of the same colour is used again. New ones are numbered from 255 down, as games number theirs from
/// 32 up. If there are too many, the rarest colours take the nearest material.
ModelMaterials choose_materials(const VoxelModel& model, Palette palette);

}  // namespace terrella
