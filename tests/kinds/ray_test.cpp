#include "support/each_kind.hpp"
#include "voxel/terrain/ray_cast.hpp"

namespace terrella {
namespace {

TERRELLA_FOR_EACH_KIND(Rays);

// The render meshes near a point, as plain triangles: a source that the ray caster does not use.
std::vector<Triangle> triangles_near(Terrain& terrain, const Sphere& sphere) {
  const PlanetParts& parts = terrain.parts();
  std::vector<Triangle> triangles;
  Block block;
  for (const ChunkKey& key : parts.lattice().chunks_within(sphere)) {
    parts.lattice().lay_out(parts.lattice().mesh_region(key), block);
    terrain.gather(block);
    const ProtoMesh mesh = parts.mesher().mesh(key, block, nullptr);
    mesh.for_each_triangle(ProtoMesh::body, [&](const Vertex& a, const Vertex& b, const Vertex& c) {
      if (sphere.distance_to(mesh.position(a)) < 0)
        triangles.push_back({{mesh.position(a), mesh.position(b), mesh.position(c)}, {}, a.material});
    });
  }
  return triangles;
}

double brute_force(const std::vector<Triangle>& triangles, const Ray& ray, double limit) {
  for (const Triangle& triangle : triangles) {
    const auto hit = intersect(ray, triangle);
    if (hit && glm::dot(hit->normal, ray.direction) < 0) limit = std::min(limit, hit->distance);
  }
  return limit;
}

TEST_P(Rays, FromFacesEdgesAndCornersMatchBruteForce) {
  for (const double radius : {scenes::small_radius, scenes::earth_radius}) {
    Terrain terrain(make_parts(scenes::ball(GetParam(), radius)));
    const PlanetParts& parts = terrain.parts();
    int hits = 0;
    for (const LatLon place : scenes::awkward_places()) {
      const Vec3 middle = direction_of(place) * radius;
      for (int i = 0; i < 4; ++i) stamp(terrain, random_brush(middle, 5));
      std::vector<Triangle> all;
      parts.collider().collect_triangles(terrain, {middle, Vec3(0), 13}, all);
      for (int i = 0; i < 40; ++i) {
        const Cell cell = parts.lattice().cell_at(middle + random_direction() * 4.0);
        const auto edges = parts.lattice().edges(cell);
        // A lattice point, or a block's corner or the middle of one of its edges.
        const auto& edge = edges.empty() ? std::array{parts.lattice().centre(cell), parts.lattice().centre(cell)}
                                         : edges[std::size_t(i) % edges.size()];
        const Vec3 origin = glm::mix(edge[0], edge[1], i % 3 * 0.5);
        Vec3 direction(0);
        direction[i % 3] = i % 2 == 0 ? 1 : -1;
        const Ray ray = {origin, i % 4 == 0 ? -up_at(origin) : i % 4 == 1 ? random_direction() : direction};
        const auto hit = cast_ray(terrain, ray, 7);
        hits += int(hit.has_value());
        ASSERT_NEAR(hit ? hit->distance : 7, brute_force(all, ray, 7), 1e-5);
      }
    }
    EXPECT_GT(hits, 80);
  }
}

TEST_P(Rays, MeetTheSurfaceThatIsDrawn) {
  Terrain terrain(make_parts(scenes::earthlike(GetParam(), 3400)));
  for (const LatLon place : scenes::awkward_places()) {
    const Vec3 middle = scenes::ground_at(terrain.parts(), place);
    for (int i = 0; i < 3; ++i) stamp(terrain, random_brush(middle, 4));
    const std::vector<Triangle> drawn = triangles_near(terrain, {middle, 14});
    int agreeing = 0;
    for (int i = 0; i < 50; ++i) {
      const Ray ray = {middle + random_direction() * 3.0, random_direction()};
      const auto hit = cast_ray(terrain, ray, 8);
      // Drawn vertices are rounded, which a grazing ray magnifies.
      agreeing += int(std::abs((hit ? hit->distance : 8) - brute_force(drawn, ray, 8)) < 0.05);
      if (hit) {
        ASSERT_EQ(terrain.voxel(hit->cell).material, hit->material);
      }
    }
    EXPECT_GE(agreeing, 48);
  }
}

TEST_P(Rays, DownEveryPentagonAndAxisFindTheGround) {
  for (const double radius : {32.0, scenes::earth_radius}) {
    Terrain terrain(make_parts(scenes::ball(GetParam(), radius)));
    std::vector<LatLon> places = scenes::awkward_places();
    for (int i = 0; i < 10; ++i)
      places.push_back({i % 2 == 0 ? scenes::pentagon_latitude : -scenes::pentagon_latitude, 36.0 * i});
    for (const LatLon place : places) {
      const Vec3 up = direction_of(place);
      const RayHit ground = find_ground(terrain, up).value_or(RayHit());
      ASSERT_NEAR(glm::length(ground.position), radius, 0.04);
      ASSERT_EQ(ground.material, Material::grass);
      ASSERT_TRUE(is_inside(terrain, up * (radius - 0.1)));
      ASSERT_FALSE(is_inside(terrain, up * (radius + 0.1)));
    }
  }
}

TEST_P(Rays, FindALoneBlockInTheVoidOfAnEarth) {
  Terrain terrain(make_parts({.terrain = GetParam(), .preset = Preset::empty, .radius = scenes::earth_radius}));
  const Vec3 up = direction_of({12, 34});
  EXPECT_FALSE(find_ground(terrain, up));
  stamp(terrain, {Tool::build, Shape::box, up * (scenes::earth_radius + 5000), 3, Material::gold});
  EXPECT_NEAR(glm::length(find_ground(terrain, up).value_or(RayHit()).position), scenes::earth_radius + 5003, 0.6);
  EXPECT_LT(terrain.loaded().size(), 100U);
}

TEST_P(Rays, TreesAreNotGround) {
  Terrain terrain(make_parts(scenes::ball(GetParam())));
  const Vec3 up = direction_of({5, 5});
  stamp(terrain, {Tool::build, Shape::sphere, up * (scenes::small_radius + 9), 3, Material::leaves});
  stamp(terrain, {Tool::build, Shape::cylinder, up * (scenes::small_radius + 1), 2, Material::trunk});
  const RayHit ground = find_ground(terrain, up).value_or(RayHit());
  EXPECT_NEAR(glm::length(ground.position), scenes::small_radius, 1);
  EXPECT_EQ(ground.material, Material::grass);
}

}  // namespace
}  // namespace terrella
