// Terrella's terrain inside an engine of your own: a landscape, an edit and the meshes, with no window and no ECS.

#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <terrella/world/mesh_stream.hpp>

using namespace terrella;

namespace {

// Six snowy peaks, one on each axis, with meadows between them.
Surface six_peaks(const Vec3& direction) {
  const Vec3 squares = direction * direction;
  const double height = 60 * glm::dot(squares, squares) - 30;
  return {height, height > 22 ? Material::snow : Material::grass};
}

// Stands in for your engine's scene, which would put each mesh on the GPU.
class Scene {
 public:
  void apply(MeshStream::Changes changes, const char* cause) {
    for (const MeshStream::MeshId id : changes.removed) meshes_.erase(id);
    for (MeshStream::Mesh& mesh : changes.added) meshes_[mesh.id] = std::move(mesh);
    std::size_t triangles = 0;
    for (const auto& [id, mesh] : meshes_) triangles += mesh.indices.size() / 3;
    std::printf("%s: %zu meshes came and %zu went, leaving %zu with %zu triangles\n", cause, changes.added.size(),
                changes.removed.size(), meshes_.size(), triangles);
  }

  // How far a point is from the nearest vertex of a material.
  double distance_to(Material material, const Vec3& point) const {
    double nearest = HUGE_VAL;
    for (const auto& [id, mesh] : meshes_) {
      for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        if (mesh.materials[i] != material) continue;
        nearest = std::min(nearest, glm::distance(mesh.origin + Vec3(mesh.positions[i]), point));
      }
    }
    return nearest;
  }

 private:
  std::map<MeshStream::MeshId, MeshStream::Mesh> meshes_;
};

void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

void explore(TerrainType terrain) {
  const auto landscape = std::make_shared<const CustomLandscape>(
      CustomLandscape{.name = "six peaks", .lowest = -10, .highest = 30, .max_slope = 0.5, .surface = six_peaks});
  World world(Planet{.terrain = terrain, .radius = 425, .caves = 0, .landscape = landscape});

  const Vec3 up = direction_of({90, 0});
  const Hit summit = world.ground_at(up).value_or(Hit());
  const double height = glm::length(summit.position) - world.planet().radius;
  std::printf("the north pole is %s, %.1f m high\n", world.material(summit.material).name.c_str(), height);
  expect(summit.material == Material::snow && std::abs(height - 30) < 1, "the summit is not as the landscape has it");

  Scene scene;
  MeshStream stream(world);
  const Vec3 eye = summit.position + up * 10.0;
  stream.set_viewers({{eye, 24}});
  // A game would call `update` once a frame instead, which never waits.
  scene.apply(stream.finish(), "arriving");
  expect(scene.distance_to(Material::snow, summit.position) < 1, "the meshes lack the summit");

  const Material crystal = world.add_material({.name = "crystal", .colour = {120, 220, 255}});
  world.apply({.tool = Tool::build, .centre = summit.position, .radius = 4, .material = crystal});
  scene.apply(stream.finish(), "building");
  const Hit top = world.cast_ray(eye, -up, 20).value_or(Hit());
  std::printf("a ray meets %s after %.1f m\n", world.material(top.material).name.c_str(), top.distance);
  expect(top.material == crystal && std::abs(top.distance - 6) < 1, "a ray misses the dome");
  expect(scene.distance_to(crystal, top.position) < 1, "the meshes lack the dome");

  world.undo();
  scene.apply(stream.finish(), "undoing");
  expect(scene.distance_to(crystal, top.position) == HUGE_VAL, "the dome is still in the meshes");
}

}  // namespace

int main() {
  try {
    for (const TerrainType terrain : {TerrainType::hex, TerrainType::smooth}) {
      std::puts(terrain == TerrainType::hex ? "Hex terrain" : "Smooth terrain");
      explore(terrain);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "headless: %s\n", error.what());
    return 1;
  }
}
