#include <map>

#include "support/each_kind.hpp"
#include "support/memory_device.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(DressedMeshes);

struct DressedView {
  explicit DressedView(const Planet& planet) : terrain(make_parts(planet)) {}

  template <typename Visit>
  void for_each_mesh(Visit&& visit) const {
    for (const DrawItem& item : meshes.draw_list()) visit(device.mesh(item.mesh));
  }
  /// The most red on the vertices that lie between two distances from a point.
  unsigned brightest(const Vec3& point, double from, double to) const {
    unsigned most = 0;
    for_each_mesh([&](const ProtoMesh& mesh) {
      for (std::size_t i = 0; i < mesh.light.size(); ++i) {
        const double distance = glm::distance(mesh.position(mesh.vertices[i]), point);
        if (distance >= from && distance < to) most = std::max(most, mesh.light[i] & 255);
      }
    });
    return most;
  }
  int sprouts_within(const Vec3& point, double radius) const {
    int count = 0;
    for_each_mesh([&](const ProtoMesh& mesh) {
      for (const Sprout& sprout : mesh.sprouts) count += int(glm::distance(mesh.position(sprout.at), point) < radius);
    });
    return count;
  }

  Terrain terrain;
  MemoryDevice device{terrain.parts(), true};
  JobPool jobs{0};
  MeshScheduler meshes{terrain, jobs, device};
};

TEST_P(DressedMeshes, TakeTheirLightInTheUpdateThatShowsALampAndLoseItWithIt) {
  DressedView view(scenes::ball(GetParam(), 425));
  const Vec3 ground = scenes::ground_at(view.terrain.parts(), {0, 18});
  view.meshes.settle({ground, 24});
  for (const Tool tool : {Tool::build, Tool::dig}) {
    stamp(view.terrain,
          {tool, Shape::sphere, ground + up_at(ground) * 3.0, tool == Tool::dig ? 2.0 : 1, Material::lamp});
    for (const std::uint64_t before = view.meshes.statistics().edit_batches;
         view.meshes.statistics().edit_batches == before;) {
      EXPECT_EQ(view.brightest(ground, 5, 8) > 100, tool == Tool::dig);
      view.meshes.update({ground, 24}, 0.01, HUGE_VAL);
      view.jobs.run_one();
    }
    EXPECT_EQ(view.brightest(ground, 5, 8) > 100, tool == Tool::build);
    EXPECT_EQ(view.brightest(ground, 19, 1e9), 0U);
  }
}

TEST_P(DressedMeshes, LetNoLightOutOfAHutAndAgreeWhereChunksMeet) {
  DressedView view(scenes::ball(GetParam(), 425));
  for (const LatLon place : {LatLon{90, 0}, {scenes::pentagon_latitude, 0}, {0, 18}}) {
    const Vec3 ground = scenes::ground_at(view.terrain.parts(), place);
    stamp(view.terrain, {Tool::build, Shape::sphere, ground, 7, Material::brick});
    stamp(view.terrain, {Tool::dig, Shape::sphere, ground, 4.5});
    stamp(view.terrain, {Tool::build, Shape::sphere, ground, 1, Material::lamp});
    view.meshes.settle({ground, 40});
    EXPECT_GT(view.brightest(ground, 3, 5.5), 150U);
    EXPECT_EQ(view.brightest(ground, 7, 40), 0U);

    view.terrain.apply(resolve(view.terrain, {Tool::dig, Shape::cylinder, ground + up_at(ground) * 9.0, 9}));
    stamp(view.terrain, {Tool::build, Shape::sphere, ground + up_at(ground) * 4.0, 1, Material::lamp});
    view.meshes.settle({ground, 40});
    std::map<std::array<std::int64_t, 3>, std::pair<const ProtoMesh*, int>> first_seen;
    int shared = 0;
    view.for_each_mesh([&](const ProtoMesh& mesh) {
      for (std::size_t i = 0; i < mesh.light.size(); ++i) {
        const Vertex& vertex = mesh.vertices[i];
        const double distance = glm::distance(mesh.position(vertex), ground);
        if (distance < 9.5 || distance > 20 || glm::dot(Vec3(vertex.normal()), up_at(ground)) < 0.9) continue;
        const glm::i64vec3 at = mesh.steps(vertex);
        const int red = int(mesh.light[i] & 255);
        const auto [other, seen] = first_seen.try_emplace({at.x, at.y, at.z}, &mesh, red).first->second;
        shared += int(other != &mesh && red > 0);
        ASSERT_NEAR(red, seen, 6) << place.latitude;
      }
    });
    EXPECT_GT(shared, 5);
  }
}

TEST_P(DressedMeshes, ShowLampsFromAfarThatWereNeverSeenFromNear) {
  DressedView view(scenes::ball(GetParam(), 3400));
  const Vec3 town = scenes::ground_at(view.terrain.parts(), {10, 20});
  stamp(view.terrain, {Tool::build, Shape::sphere, town + up_at(town) * 2.0, 1, Material::lamp});
  view.meshes.settle({town + up_at(town) * 300.0, 60});
  EXPECT_GT(view.brightest(town, 0, 12), 100U);
  EXPECT_EQ(view.brightest(town, 40, 1e9), 0U);
}

TEST_P(DressedMeshes, KeepTheGroundWholeBehindGlass) {
  DressedView view(scenes::ball(GetParam(), 425));
  const Vec3 ground = scenes::ground_at(view.terrain.parts(), {10, 20});
  const auto indices = [&](bool clear) {
    view.meshes.settle({ground, 24});
    std::size_t count = 0;
    view.for_each_mesh([&](const ProtoMesh& mesh) {
      for (const ProtoMesh::Piece& piece : mesh.pieces)
        count += (piece.layer == ProtoMesh::Layer::clear) == clear && piece.part == 0 ? piece.index_count : 0;
    });
    return double(count);
  };
  stamp(view.terrain, {Tool::paint, Shape::sphere, ground, 6, Material::brick});
  const double bare = indices(false);
  EXPECT_EQ(indices(true), 0);
  stamp(view.terrain, {Tool::build, Shape::sphere, ground + up_at(ground), 4, Material::glass});
  EXPECT_GT(indices(true), 300);
  EXPECT_NEAR(indices(false), bare, 150);
}

TEST_P(DressedMeshes, HaveSproutsOnlyWhereTheGroundIsNotDugOrBuiltOn) {
  DressedView view(scenes::ball(GetParam(), 425));
  for (const Tool tool : {Tool::dig, Tool::build}) {
    const Vec3 ground = scenes::ground_at(view.terrain.parts(), {10, tool == Tool::dig ? 20.0 : 40.0});
    view.meshes.settle({ground, 24});
    const int around = view.sprouts_within(ground, 14) - view.sprouts_within(ground, 7);
    EXPECT_GT(view.sprouts_within(ground, 3.5), 20);
    stamp(view.terrain, {tool, Shape::sphere, ground, 4.5, Material::planks});
    view.meshes.settle({ground, 24});
    EXPECT_EQ(view.sprouts_within(ground, 3.5) + view.sprouts_within(ground - up_at(ground) * 4.0, 3), 0);
    EXPECT_EQ(view.sprouts_within(ground, 14) - view.sprouts_within(ground, 7), around);
  }
}

}  // namespace
}  // namespace terrella
