// Neither kind's cells line up with a model's voxels, so each cell looks the model up at its own centre, and care is
// taken that what is one voxel thick cannot fall between cells.

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "exchange/models/model_materials.hpp"
#include "exchange/models/model_pose.hpp"
#include "exchange/models/voxel_bricks.hpp"
#include "world/world_state.hpp"

namespace terrella {
namespace {

// One edit to this many chunks always fits in the history.
constexpr std::size_t most_model_chunks = 12'000;

struct ModelSample {
  double depth;  // In cells; negative outside.
  std::uint8_t colour;
};

// Densities are shaped this many voxels from a model's surface, for the sake of normals.
constexpr int model_band = 2;

// How deep a point is among the voxels, within the band. A voxel with air on both sides is taken as `thinnest` thick.
ModelSample sample_voxels(const VoxelWindow& voxels, const Vec3& point, const Vec3& thinnest) {
  const Int3 middle(glm::floor(point));
  const std::uint8_t own = voxels[middle];
  int solid = 0;
  VoxelBricks::for_each_place(middle - model_band, middle + model_band,
                              [&](const Int3& at) { solid += int(voxels[at] != 0); });
  constexpr int side = 2 * model_band + 1;
  if (solid == 0 || solid == side * side * side) return {own != 0 ? 4.0 : -4.0, own};

  ModelSample nearest = {-4, 0};
  double to_air_squared = 9;
  VoxelBricks::for_each_place(middle - model_band, middle + model_band, [&](const Int3& at) {
    Vec3 beyond = glm::abs(point - Vec3(at) - 0.5) - 0.5;
    if (voxels[at] == 0) {
      const Vec3 gap = glm::max(beyond, 0.0);
      to_air_squared = std::min(to_air_squared, glm::dot(gap, gap));
      return;
    }
    // No thickening can bring it nearer than the nearest so far.
    if (0.4 - std::max({beyond.x, beyond.y, beyond.z}) < nearest.depth) return;
    for (int axis = 0; axis < 3; ++axis) {
      Int3 step(0);
      step[axis] = 1;
      if (voxels[at - step] == 0 && voxels[at + step] == 0) beyond[axis] -= (thinnest[axis] - 1) / 2;
    }
    const double depth = -glm::length(glm::max(beyond, 0.0)) - std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
    if (depth > nearest.depth) nearest = {depth, voxels[at]};
  });
  return own != 0 ? ModelSample{std::max(nearest.depth, std::sqrt(to_air_squared)), own} : nearest;
}

class ModelStamp {
 public:
  ModelStamp(Terrain& terrain, const VoxelModel& model, const ModelPose& pose, const ModelMaterials& materials)
      : terrain_(terrain), lattice_(terrain.lattice()), model_(model), pose_(pose), materials_(materials) {}

  Edit run() {
    find_chunks();
    absl::flat_hash_set<ChunkKey> reached;
    for (const auto& [key, hits] : hits_) {
      reached.insert(key);
      for (const Neighbour& next : lattice_.neighbours(key)) reached.insert(next.key);
    }
    std::vector<ChunkKey> keys(reached.begin(), reached.end());
    std::ranges::sort(keys);

    const VoxelBricks bricks(model_);
    Edit edit;
    for (const ChunkKey& key : keys) {
      ChunkWrites writes = stamp(bricks, key);
      if (!writes.cells.empty()) edit.chunks.push_back(std::move(writes));
      if (edit.chunks.size() > most_model_chunks) throw too_spread_out();
    }
    return edit;
  }

 private:
  static Error too_spread_out() {
    return Error(
        fmt::format("the model would change more than the limit of {} chunks; import it in parts", most_model_chunks));
  }

  void find_chunks() {
    for (const auto& [x, y, z, colour] : model_.voxels) {
      const Cell cell = lattice_.cell_at(pose_.to_world(Vec3(x, y, z) + 0.5));
      if (!lattice_.contains(cell.chunk())) {
        throw Error(
            "the model does not fit there: it would reach beyond the planet's cells; choose another height, or a "
            "larger planet");
      }
      std::vector<std::uint8_t>& hits = hits_[cell.chunk()];
      if (hits_.size() > most_model_chunks) throw too_spread_out();
      if (lattice_.has_partial_cells()) continue;
      hits.resize(chunk_cells);
      hits[std::size_t(cell.index())] = colour;
    }
  }

  ChunkWrites stamp(const VoxelBricks& bricks, const ChunkKey& key) {
    ChunkWrites writes = {key, {}};
    lattice_.lay_out({key.patch, 0, key.index() * chunk_size, chunk_size}, block_);
    const Int3 last = lattice_.extent(key) - 1;
    // Points far outside the model are drawn in, which bounds the window.
    constexpr double outside = model_band + 1.5;
    Vec3 low(HUGE_VAL);
    Vec3 high(-HUGE_VAL);
    VoxelBricks::for_each_place(Int3(0), last, [&](const Int3& at) {
      Vec3& point = points_[std::size_t(cell_index(at))];
      point = glm::clamp(pose_.to_model(block_.position(block_.row(at.y, at.z), at.x)), Vec3(-outside),
                         Vec3(model_.size) + outside);
      low = glm::min(low, point);
      high = glm::max(high, point);
    });
    const VoxelWindow voxels =
        bricks.window(Int3(glm::floor(low)) - model_band - 1, Int3(glm::floor(high)) + model_band + 1);
    if (std::ranges::all_of(voxels.colours, [](std::uint8_t colour) { return colour == 0; })) return writes;

    const auto hits = hits_.find(key);
    const Vec3 thinnest = pose_.thinnest_whole();
    const Chunk& cells = terrain_.chunk(key);
    VoxelBricks::for_each_place(Int3(0), last, [&](const Int3& at) {
      const int index = cell_index(at);
      const Vec3& point = points_[std::size_t(index)];
      const Voxel before = cells[index];
      const auto [depth, colour] = sample_voxels(voxels, point, thinnest);
      Voxel after = before;
      if (!lattice_.has_partial_cells()) {
        // A block that holds a voxel's centre is filled even if its own centre is in the air, so no voxel is lost.
        const std::uint8_t held = hits != hits_.end() ? hits->second[std::size_t(index)] : 0;
        if (depth >= 0 || held != 0) after = {255, materials_.of_colour[depth >= 0 ? colour : held]};
      } else {
        const std::uint8_t density = encode_density(float(depth));
        after.density = std::max(before.density, density);
        if (is_solid(density)) after.material = materials_.of_colour[colour];
      }
      if (after != before && before.material != Material::bedrock)
        writes.cells.push_back({std::uint16_t(index), before, after});
    });
    return writes;
  }

  Terrain& terrain_;
  const Lattice& lattice_;
  const VoxelModel& model_;
  const ModelPose& pose_;
  const ModelMaterials& materials_;
  // The chunks that hold the centre of a voxel and, for blocks, its colour by cell.
  absl::flat_hash_map<ChunkKey, std::vector<std::uint8_t>> hits_;
  Block block_;
  std::vector<Vec3> points_ = std::vector<Vec3>(chunk_cells);
};

}  // namespace

void validate_model(const VoxelModel& model) {
  for (int axis = 0; axis < 3; ++axis) require_range("a model's size", model.size[axis], 1, VoxelModel::max_size);
  require_range("a model's number of voxels", double(model.voxels.size()), 0, VoxelModel::max_voxels);
  for (const auto& [x, y, z, colour] : model.voxels) {
    if (x < model.size.x && y < model.size.y && z < model.size.z && colour != 0) continue;
    throw UsageError(fmt::format("a model's voxel at {}, {}, {} is outside its size, or has the colour 0", x, y, z));
  }
}

Tally place_model(World& world, const VoxelModel& model, const Vec3& foot, double heading) {
  validate_model(model);
  require_range("a model's distance from the centre", glm::length(foot), 0, 5e8);
  require_range("a model's heading", heading, -360, 360);
  WorldState& state = WorldState::of(world);
  const Lattice& lattice = state.lattice();
  const double widest = std::max(model.size.x, model.size.y) * lattice.cell_size();
  if (lattice.has_plumb_rows() && widest > 2 * lattice.radius()) {
    throw Error(fmt::format("the model is {:.0f} m wide, which is more than the planet; it needs a radius of {:.0f} m",
                            widest, std::ceil(widest / 2)));
  }

  const ModelMaterials materials = choose_materials(model, state.terrain().palette());
  const ModelPose pose(lattice, model.size, foot, heading);
  const Edit edit = ModelStamp(state.terrain(), model, pose, materials).run();
  // Only the edit can fail, so it goes first. Both are in the same save.
  state.ground().apply(edit);
  for (const auto& [material, info] : materials.added) state.materials().define(material, info);
  return edit.tally();
}

}  // namespace terrella
