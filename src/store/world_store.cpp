#include "store/world_store.hpp"

#include <fmt/format.h>

namespace terrella {

std::string describe(const ChunkKey& key) {
  return fmt::format("the chunk at ({}, {}, {}) in patch {}, level {}", key.x, key.y, key.z, int{key.patch},
                     int{key.level});
}

std::string describe(const std::string& layer, const ChunkKey& key) {
  return fmt::format("the layer '{}' of {}", layer, describe(key));
}

}  // namespace terrella
