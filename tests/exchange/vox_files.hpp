#pragma once

// Writes .vox files chunk by chunk.

#include <map>
#include <string>
#include <terrella/world/voxel_model.hpp>

namespace terrella::vox {

using Attributes = std::map<std::string, std::string>;

inline std::string numbers(std::initializer_list<int> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(int)};
}

inline std::string chunk(const std::string& kind, const std::string& content, const std::string& children = "") {
  return kind + numbers({int(content.size()), int(children.size())}) + content + children;
}

inline std::string file(const std::string& chunks, int version = 150) {
  return "VOX " + numbers({version}) + chunk("MAIN", "", chunks);
}

inline std::string dictionary(const Attributes& attributes) {
  std::string bytes = numbers({int(attributes.size())});
  for (const auto& [key, value] : attributes)
    bytes.append(numbers({int(key.size())})).append(key).append(numbers({int(value.size())})).append(value);
  return bytes;
}

inline std::string model(const glm::ivec3& size, const std::vector<VoxelModel::Voxel>& voxels) {
  std::string bytes = numbers({int(voxels.size())});
  for (const auto& [x, y, z, colour] : voxels) bytes += {char(x), char(y), char(z), char(colour)};
  return chunk("SIZE", numbers({size.x, size.y, size.z})) + chunk("XYZI", bytes);
}

inline std::string transform(int id, int child, const std::vector<Attributes>& frames = {{}}, int layer = -1,
                             const Attributes& own = {}) {
  std::string bytes = numbers({id}) + dictionary(own) + numbers({child, -1, layer, int(frames.size())});
  for (const Attributes& frame : frames) bytes += dictionary(frame);
  return chunk("nTRN", bytes);
}

inline std::string group(int id, std::initializer_list<int> children) {
  return chunk("nGRP", numbers({id, 0, int(children.size())}) + numbers(children));
}

inline std::string shape(int id, int number) { return chunk("nSHP", numbers({id, 0, 1, number, 0})); }

inline VoxelModel parse(const std::string& bytes) {
  return parse_vox({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
}

}  // namespace terrella::vox
