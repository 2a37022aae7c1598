// Any bytes must give either an Error or a model that keeps VoxelModel's promises.

#include <cstdlib>
#include <terrella/world/voxel_model.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  terrella::VoxelModel model;
  try {
    model = terrella::parse_vox({bytes, size});
  } catch (const terrella::Error&) {
    return 0;
  }
  glm::ivec3 low(terrella::VoxelModel::max_size);
  glm::ivec3 high(-1);
  for (const auto& [x, y, z, colour] : model.voxels) {
    low = glm::min(low, {x, y, z});
    high = glm::max(high, {x, y, z});
    if (colour == 0) std::abort();
  }
  if (low != glm::ivec3(0) || high + 1 != model.size) std::abort();
  return 0;
}
