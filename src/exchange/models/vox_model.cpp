// Flattens a .vox file's scene graph into one grid of voxels.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/os/files.hpp"
#include "exchange/models/vox_scene.hpp"

namespace terrella {
namespace {

constexpr std::size_t longest_vox_file = std::size_t{1} << 28;
// Groups may share their children, so a small file can describe any number of nodes, or a loop.
constexpr int deepest_vox_node = 256;
constexpr int most_vox_nodes = 1 << 20;

class VoxInstances {
 public:
  explicit VoxInstances(const VoxScene& scene) : scene_(scene) {
    if (!scene.nodes.empty()) {
      walk(0, {}, 0);
    } else {
      arrange();
    }
  }

  const std::string& warning() const { return warning_; }

  // Calls `visit(place, colour)` in the file's order.
  template <typename Visit>
  void for_each_voxel(Visit&& visit) const {
    for (const auto& [shape, transform] : instances_) {
      for (std::size_t i = 0; i < shape->voxels.size(); i += 4) {
        // A model turns about its middle, rounded down.
        VoxTransform::Point corner{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
          if (shape->voxels[i + axis] >= shape->size[axis])
            throw Error("is a damaged .vox file: a voxel lies outside its model");
          corner[axis] = shape->voxels[i + axis] - shape->size[axis] / 2;
        }
        if (shape->voxels[i + 3] != 0) visit(transform.move_voxel(corner), shape->voxels[i + 3]);
      }
    }
  }

 private:
  // A file with no scene graph does not say where its models stand.
  void arrange() {
    std::vector<std::size_t> filled;
    std::int64_t pitch = 0;
    for (std::size_t i = 0; i < scene_.shapes.size(); ++i) {
      const auto& [size, voxels] = scene_.shapes[i];
      if (voxels.empty()) continue;
      filled.push_back(i);
      pitch = std::max(pitch, std::int64_t{std::max(size[0], size[1])} + 1);
    }
    if (filled.size() > 1 && scene_.shapes_are_frames) {
      warning_ = fmt::format("it has {} frames of an animation, and only the first was taken", filled.size());
      filled = {filled.front()};
    } else if (filled.size() > 1) {
      warning_ = fmt::format("it has {} models and no scene to place them, so they stand side by side", filled.size());
    }
    const auto in_a_row = std::int64_t(std::ceil(std::sqrt(double(filled.size()))));
    for (std::int64_t i = 0; i < std::ssize(filled); ++i) {
      const std::size_t shape = filled[std::size_t(i)];
      add(shape, {.shift = {i % in_a_row * pitch, i / in_a_row * pitch, scene_.shapes[shape].size[2] / 2}});
    }
  }

  void walk(std::int32_t number, const VoxTransform& outer, int depth) {
    const auto found = scene_.nodes.find(number);
    if (found == scene_.nodes.end()) throw Error("is a damaged .vox file: a node is missing");
    if (depth > deepest_vox_node || ++visited_ > most_vox_nodes) {
      throw Error(fmt::format("has a scene that loops, or is over the limit of {} nodes, nested {} deep",
                              most_vox_nodes, deepest_vox_node));
    }
    const VoxScene::Node& node = found->second;
    if (node.hidden || scene_.hidden_layers.contains(node.layer)) return;
    const VoxTransform transform = outer.after(node.transform);
    if (node.shape >= 0) add(std::size_t(node.shape), transform);
    for (const std::int32_t child : node.children) walk(child, transform, depth + 1);
  }

  void add(std::size_t shape, const VoxTransform& transform) {
    if (shape >= scene_.shapes.size()) throw Error("is a damaged .vox file: a node names a model that is missing");
    voxels_ += scene_.shapes[shape].voxels.size() / 4;
    if (voxels_ > VoxelModel::max_voxels)
      throw Error(fmt::format("has more than the limit of {} voxels; import it in parts", VoxelModel::max_voxels));
    if (!scene_.shapes[shape].voxels.empty()) instances_.emplace_back(&scene_.shapes[shape], transform);
  }

  const VoxScene& scene_;
  std::vector<std::pair<const VoxScene::Shape*, VoxTransform>> instances_;
  std::string warning_;
  int visited_ = 0;
  std::size_t voxels_ = 0;
};

}  // namespace

VoxelModel parse_vox(std::span<const std::uint8_t> bytes) {
  const VoxScene scene = read_vox_scene(bytes);
  const VoxInstances instances(scene);
  VoxTransform::Point low = {INT64_MAX, INT64_MAX, INT64_MAX};
  VoxTransform::Point high = {INT64_MIN, INT64_MIN, INT64_MIN};
  instances.for_each_voxel([&](const VoxTransform::Point& at, std::uint8_t /*colour*/) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], at[axis]);
      high[axis] = std::max(high[axis], at[axis]);
    }
  });
  if (high[0] < low[0]) throw Error("has no visible voxels");
  const VoxTransform::Point size = {high[0] - low[0] + 1, high[1] - low[1] + 1, high[2] - low[2] + 1};
  if (std::ranges::max(size) > VoxelModel::max_size) {
    throw Error(fmt::format("is {}x{}x{} voxels, and the limit is {} a side; import it in parts", size[0], size[1],
                            size[2], VoxelModel::max_size));
  }

  // Sorted by place and then by turn, the last of each place is the instance that wins an overlap.
  constexpr int place_bits = 11;
  constexpr int turn_bits = 24;
  static_assert(VoxelModel::max_size == 1 << place_bits && VoxelModel::max_voxels == 1 << turn_bits);
  std::vector<std::uint64_t> keys;
  std::vector<std::uint8_t> colours;
  instances.for_each_voxel([&](const VoxTransform::Point& at, std::uint8_t colour) {
    const std::int64_t place = (at[2] - low[2]) << 2 * place_bits | (at[1] - low[1]) << place_bits | (at[0] - low[0]);
    keys.push_back(std::uint64_t(place) << turn_bits | colours.size());
    colours.push_back(colour);
  });
  std::ranges::sort(keys);

  VoxelModel model = {
      glm::ivec3(size[0], size[1], size[2]), {}, scene.palette, instances.warning(), scene.glow, scene.clarity};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::uint64_t place = keys[i] >> turn_bits;
    if (i + 1 < keys.size() && keys[i + 1] >> turn_bits == place) continue;
    const auto along = [place](int axis) { return std::uint16_t((place >> axis * place_bits) % VoxelModel::max_size); };
    model.voxels.push_back({along(0), along(1), along(2), colours[keys[i] % VoxelModel::max_voxels]});
  }
  return model;
}

VoxelModel read_vox(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, longest_vox_file);
  try {
    return parse_vox({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
  } catch (const Error& fault) {
    throw Error(fmt::format("{}: {}", path.string(), fault.what()));
  }
}

}  // namespace terrella
