#include <fmt/format.h>

#include <terrella/world/export.hpp>

#include "base/os/files.hpp"
#include "base/text.hpp"
#include "exchange/models/model_materials.hpp"
#include "world/cells/piece_cells.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

// A voxel's coordinates are bytes.
constexpr int longest_vox_side = 256;

std::string vox_words(std::initializer_list<std::size_t> numbers) {
  std::string bytes;
  for (const std::size_t number : numbers) {
    for (int shift = 0; shift < 32; shift += 8) bytes += char(number >> shift);
  }
  return bytes;
}

std::string vox_chunk(const char* name, const std::string& content, const std::string& children = {}) {
  return name + vox_words({content.size(), children.size()}) + content + children;
}

std::string vox_materials(const VoxelModel& model) {
  std::string chunks;
  for (std::size_t i = 1; i < model.palette.size(); ++i) {
    const bool glows = model.glow[i] > 0;
    if (!glows && !(model.clarity[i] > 0)) continue;
    const std::string strength = fmt::format("{}", glows ? model.glow[i] : model.clarity[i]);
    std::string content = vox_words({i, 3});
    for (const std::string text : {"_type", glows ? "_emit" : "_glass", glows ? "_emit" : "_trans", strength.c_str(),
                                   "_weight", strength.c_str()})
      content += vox_words({text.size()}) + text;
    chunks += vox_chunk("MATL", content);
  }
  return chunks;
}

}  // namespace

void write_vox(const VoxelModel& model, const std::filesystem::path& path) {
  for (int axis = 0; axis < 3; ++axis) require_range("a .vox model's size", model.size[axis], 1, longest_vox_side);
  validate_model(model);
  if (model.voxels.empty()) throw UsageError("a .vox model needs at least one voxel");
  std::string voxels = vox_words({model.voxels.size()});
  for (const auto& [x, y, z, colour] : model.voxels) voxels += {char(x), char(y), char(z), char(colour)};
  std::string colours;
  for (std::size_t i = 1; i <= model.palette.size(); ++i) {
    const auto [red, green, blue] = model.palette[i % model.palette.size()];
    colours += {char(red), char(green), char(blue), char(255)};
  }
  const std::string size = vox_words({std::size_t(model.size.x), std::size_t(model.size.y), std::size_t(model.size.z)});
  OutputFile file(path);
  file.write("VOX " + vox_words({150}) +
             vox_chunk("MAIN", "",
                       vox_chunk("SIZE", size) + vox_chunk("XYZI", voxels) + vox_chunk("RGBA", colours) +
                           vox_materials(model)));
  file.commit();
}

std::uint64_t export_vox(World& world, const std::filesystem::path& path, const Vec3& centre, double extent) {
  WorldState& state = WorldState::of(world);
  require_range("the extent of a .vox model", extent, 0, as_printed(longest_vox_side * world.cell_size()));
  const Vec3 half(std::min(extent / world.cell_size(), double{longest_vox_side}) / 2);
  const VoxelModel model = PieceCells(state.terrain(), centre, half, 0).to_model(world);
  if (model.voxels.empty())
    throw Error("there is nothing solid there to export; choose another place, or a larger extent");
  write_vox(model, path);
  return model.voxels.size();
}

}  // namespace terrella
