#include <terrella/world/mesh_stream.hpp>

#include "support/each_kind.hpp"
#include "support/errors.hpp"
#include "support/surface_sums.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(MeshStreams);

// Knows only what the stream has handed out.
class StreamedScene {
 public:
  explicit StreamedScene(const World& world) : step_(world.cell_size() / steps_per_cell) {}

  void apply(MeshStream::Changes changes) {
    for (const MeshStream::MeshId id : changes.removed) ASSERT_EQ(meshes_.erase(id), 1U);
    for (MeshStream::Mesh& mesh : changes.added) {
      ASSERT_GT(mesh.id, std::exchange(last_id_, mesh.id));
      ASSERT_FALSE(mesh.indices.empty());
      ASSERT_EQ(mesh.normals.size(), mesh.positions.size());
      ASSERT_EQ(mesh.materials.size(), mesh.positions.size());
      const SurfaceSums sums = measure(mesh);
      meshes_[last_id_] = {std::move(mesh), sums};
    }
  }

  SurfaceSums sums() const {
    SurfaceSums total;
    for (const auto& [id, held] : meshes_) total += held.second;
    return total;
  }

  // The level of the vertex nearest to a point.
  int level_at(const Vec3& point) const {
    std::pair nearest = {HUGE_VAL, -1};
    for (const auto& [id, held] : meshes_) {
      for (const glm::vec3& position : held.first.positions)
        nearest = std::min(nearest, {glm::distance(held.first.origin + Vec3(position), point), held.first.level});
    }
    return nearest.second;
  }

 private:
  SurfaceSums measure(const MeshStream::Mesh& mesh) const {
    SurfaceSums sums;
    const auto at = [&](std::size_t i) { return mesh.origin + Vec3(mesh.positions.at(mesh.indices[i])); };
    const auto name = [&](std::size_t i) {
      const glm::i64vec3 steps(glm::round(at(i) / step_));
      return mix(mix(mix(0, std::uint64_t(steps.x)), std::uint64_t(steps.y)), std::uint64_t(steps.z));
    };
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const std::array names = {name(i), name(i + 1), name(i + 2), name(i)};
      for (std::size_t k = 0; k < 3; ++k) sums.open_edges += mix(names[k], names[k + 1]) - mix(names[k + 1], names[k]);
      sums.volume += glm::dot(at(i), glm::cross(at(i + 1) - at(i), at(i + 2) - at(i))) / 6;
      ++sums.triangles;
    }
    return sums;
  }

  double step_;
  MeshStream::MeshId last_id_ = 0;
  std::map<MeshStream::MeshId, std::pair<MeshStream::Mesh, SurfaceSums>> meshes_;
};

TEST_P(MeshStreams, AreClosedAfterEveryUpdateWhileTwoViewersMove) {
  World world(scenes::earthlike(GetParam(), 850));
  MeshStream stream(world, 2);
  StreamedScene scene(world);
  scene.apply(stream.finish());
  const std::size_t coarsest = scene.sums().triangles;
  // Prisms overlap their coarser neighbours rather than sharing edges, so on hex the viewers stay above them.
  const double distance = GetParam() == TerrainType::hex ? 1080 : 870;
  int changes = 0;
  for (int frame = 0; frame < 30 || !stream.is_complete(); ++frame) {
    const double turn = std::min(frame, 30) * 2.0;
    stream.set_viewers({{direction_of({90 - turn, 0}) * distance, 14}, {direction_of({-20, turn}) * distance, 8}});
    MeshStream::Changes next = stream.update();
    if (next.added.empty() && next.removed.empty()) continue;
    ++changes;
    scene.apply(std::move(next));
    ASSERT_EQ(scene.sums().open_edges, 0U) << frame;
    ASSERT_NEAR(scene.sums().volume / (4 * std::numbers::pi / 3 * std::pow(850, 3)), 1, 0.1);
  }
  EXPECT_GT(changes, 1);
  EXPECT_GT(scene.sums().triangles, 2 * coarsest);
  stream.set_viewers({});
  scene.apply(stream.finish());
  EXPECT_EQ(scene.sums().triangles, coarsest);
}

TEST_P(MeshStreams, AreFineAtEachViewerAndFollowEdits) {
  World world(scenes::ball(GetParam(), 3400));
  MeshStream stream(world);
  const Vec3 north(0, 3400, 0);
  stream.set_viewers({{north, 12}, {-north, 12}});
  EXPECT_FALSE(stream.is_complete());
  StreamedScene scene(world);
  scene.apply(stream.finish());
  EXPECT_TRUE(stream.is_complete());
  EXPECT_EQ(scene.level_at(north), 0);
  EXPECT_EQ(scene.level_at(-north), 0);
  EXPECT_GT(scene.level_at({3400, 0, 0}), 5);

  World moved = std::move(world);
  world = std::move(moved);
  const double before = scene.sums().volume;
  world.apply({Tool::dig, Shape::sphere, -north, 6});
  EXPECT_FALSE(stream.is_complete());
  MeshStream::Changes changes = stream.finish();
  EXPECT_LT(changes.added.size(), 30U);
  scene.apply(std::move(changes));
  EXPECT_NEAR(before - scene.sums().volume, 2 * std::numbers::pi / 3 * 216, 40);
  EXPECT_TRUE(stream.update().added.empty());
  EXPECT_TRUE(fails_with("a viewer's reach", [&] { stream.set_viewers({{north, 0}}); }));
  EXPECT_TRUE(fails_with("a viewer's distance", [&] { stream.set_viewers({{Vec3(NAN)}}); }));
}

}  // namespace
}  // namespace terrella
